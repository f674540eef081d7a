// Bundles the review page, and the code that writes the HTML report from the same components.
import fs from 'node:fs';
import { build } from 'esbuild';

/** The licences of bundled code ask that their notices travel with it. */
const notices = (...names) =>
  names.map((name) => `/*! Includes ${name}.\n${fs.readFileSync(`node_modules/${name}/LICENSE`, 'utf8')}*/`).join('\n');

function bundle(out, source, platform, bundled) {
  return build({
    entryPoints: [
      { in: `page/${source}`, out },
      { in: `page/styles/${out}.css`, out },
    ],
    outdir: 'dist/page',
    tsconfig: 'page/tsconfig.json',
    // esbuild does not know the compiler's target yet, and does not use it.
    logOverride: { 'tsconfig.json': 'silent' },
    bundle: true,
    minify: true,
    format: 'esm',
    platform,
    banner: { js: notices(...bundled) },
  });
}

export async function buildPage() {
  await Promise.all([
    bundle('page', 'main.tsx', 'browser', ['preact']),
    bundle('report', 'report.tsx', 'node', ['preact', 'preact-render-to-string']),
  ]);
  for (const file of ['index.html', 'icon.svg']) fs.copyFileSync(`page/${file}`, `dist/page/${file}`);
}
