// Joins the modules of the command and of the engine into a few files: loading hundreds took most of a short command's time.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

const PROGRAMS = ['dist/src/app/cli/main.js', 'dist/src/engine/background.js', 'dist/src/engine/step-thread.js'];

/** Modules find their neighbours by their own address, so each keeps the one that it has in dist/. */
const keepAddresses = (folder) => ({
  name: 'keep-addresses',
  setup({ onLoad }) {
    onLoad({ filter: /\.js$/ }, ({ path: file }) => {
      const address = `new URL(${JSON.stringify(`./${path.relative(folder, file)}`)}, import.meta.url).href`;
      return { contents: fs.readFileSync(file, 'utf8').replaceAll('import.meta.url', address) };
    });
  },
});

export async function buildPrograms() {
  for (const program of PROGRAMS) {
    const folder = path.dirname(program);
    await build({
      entryPoints: [program],
      outdir: folder,
      chunkNames: 'joined-[hash]',
      allowOverwrite: true,
      bundle: true,
      splitting: true,
      format: 'esm',
      platform: 'node',
      packages: 'external',
      // The compiler has already applied tsconfig.json.
      tsconfigRaw: {},
      plugins: [keepAddresses(folder)],
    });
  }
  fs.chmodSync(PROGRAMS[0], 0o755);
}
