// `remedy-engine/worker`: apart from the library's index, because it loads Temporal's SDK.
export type { Activities } from '../activities/index.js';
export { type EmbeddedEngine, type EmbedOptions, embed } from './api/embed.js';
export type { CreateWorker, RemedyWorkerOptions } from './runtime/worker.js';
