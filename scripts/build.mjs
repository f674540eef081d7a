// Compiles the source into dist/, with the page, the JSON Schemas and the bundled workflows.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { buildPage } from './build-page.mjs';
import { buildPrograms } from './build-programs.mjs';
import { buildSchemas } from './build-schemas.mjs';

const root = path.resolve(import.meta.dirname, '..');
process.chdir(root);

function digestOf(files) {
  const hash = createHash('sha256');
  for (const file of files.sort()) hash.update(file).update(fs.readFileSync(file));
  return hash.digest('hex').slice(0, 16);
}

const filesIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .map((file) => path.join(folder, file))
    .filter((file) => fs.statSync(file).isFile());

/** Bundling takes seconds, so it is repeated only when what it reads has changed. */
async function bundleWorkflows(previous) {
  const id = digestOf([...filesIn('workflows'), ...filesIn('src/core'), 'package-lock.json']);
  if (previous.workflows === id) return id;
  const { bundleWorkflowCode, DefaultLogger } = await import('@temporalio/worker');
  const { code } = await bundleWorkflowCode({
    workflowsPath: path.resolve('dist/workflows/index.js'),
    logger: new DefaultLogger('WARN'),
  });
  fs.writeFileSync('dist/workflow-bundle.js', code);
  return id;
}

const previous = fs.existsSync('dist/build.json') ? JSON.parse(fs.readFileSync('dist/build.json', 'utf8')) : {};
const id = digestOf([
  ...['src', 'workflows', 'activities', 'page', 'scripts'].flatMap(filesIn),
  'package.json',
  'package-lock.json',
  'tsconfig.json',
]);
if (previous.id !== id) {
  for (const stale of ['build.json', 'src', 'workflows', 'activities', 'page', 'schemas'])
    fs.rmSync(path.join('dist', stale), { recursive: true, force: true });
  try {
    execFileSync('node_modules/.bin/tsc', { stdio: 'inherit' });
  } catch {
    process.exit(1);
  }
  await Promise.all([buildPage(), buildSchemas(), buildPrograms()]);
  const { version } = JSON.parse(fs.readFileSync('package.json', 'utf8'));
  fs.writeFileSync('dist/build.json', JSON.stringify({ version, id, workflows: await bundleWorkflows(previous) }));
}
