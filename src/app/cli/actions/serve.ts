// The commands that run and stop servers: `serve`, `stop`, `ui` and `mcp`.
import { type Config, InputError, messageOf } from '../../../core/index.ts';
import * as api from '../../api/commands/engine.ts';
import { EXIT } from '../exit.ts';
import type { Session } from '../session.ts';
import { printable } from '../terminal.ts';

/** The process ends with the engine, since stopping is the same as crashing. */
export async function engine(session: Session, { metrics, ...flags }: Config & { metrics?: string }): Promise<never> {
  if (metrics) process.env.REMEDY_METRICS = metrics;
  await api.serve(session.project, Object.keys(flags).length ? flags : undefined).catch((error: unknown) => {
    console.error(`remedy: ${printable(messageOf(error))}`);
    process.exit(error instanceof InputError ? EXIT.badInput : EXIT.halted);
  });
  process.exit(EXIT.done);
}

export async function stop(session: Session): Promise<void> {
  const stopped = await api.stop(session.reading());
  session.print({ stopped }, () => (stopped ? 'The engine has stopped.' : 'No engine was running.'));
}

export async function ui(session: Session, flags: { port?: number }): Promise<void> {
  // The browser is not started from here: other users could read the secret in its command line.
  const { url } = await (await import('../../web/server.ts')).serveReviewPage(session.project, flags);
  session.print({ url }, () => url);
  console.error('Whoever has this address can decide as you. Ctrl-C stops the page, but not a landing.');
}

export const mcp = async ({ project }: Session): Promise<void> =>
  (await import('../../mcp/server.ts')).serveMcp(project);
