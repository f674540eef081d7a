import fs from 'node:fs';
import { fileURLToPath } from 'node:url';

const built = (file: string): string => fileURLToPath(new URL(`../../${file}`, import.meta.url));

export const WORKFLOW_BUNDLE = built('workflow-bundle.js');
export const ENGINE_PROGRAM = built('src/runtime/background.js');

/** `id` is a digest of the built code: an engine with another one is replaced. */
export function installedBuild(): { version: string; id: string } {
  return JSON.parse(fs.readFileSync(built('build.json'), 'utf8'));
}
