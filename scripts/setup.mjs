// Everything that `npm start` and `npm test` need on a fresh clone: dependencies, the build and the Temporal server.
import './prepare.mjs';

const { ensureServerBinary } = await import('../src/engine/server-binary.ts');
await ensureServerBinary(process.env, console.error);
