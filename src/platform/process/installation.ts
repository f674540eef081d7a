// Finds the files of Remedy's own build.
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';

/** A file of the build, which the source finds in the same place as the built code does. */
export const built = (file: string): string =>
  fileURLToPath(new URL(`dist/${file}`, import.meta.resolve('remedy-engine/package.json')));

export const WORKFLOW_BUNDLE = built('workflow-bundle.js');
export const STEP_THREAD = built('src/engine/step-thread.js');
export const UPGRADE_PROGRAM = built('src/engine/upgrade.js');
export const ENGINE_PROGRAM = built('src/engine/background.js');

/** `id` is a digest of the built code: an engine with another one is replaced. */
export const installedBuild = (): { version: string; id: string } =>
  JSON.parse(fs.readFileSync(built('build.json'), 'utf8'));
