// `remedy-engine/worker`: apart from the library's index, because it loads Temporal's SDK.
export type { Activities } from '../activities/index.ts';
export { type EmbeddedEngine, type EmbedOptions, embed } from './app/api/commands/embed.ts';
export type { CreateWorker, RemedyWorkerOptions } from './engine/worker.ts';
