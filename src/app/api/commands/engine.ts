// Stops the background engine, or runs one in the foreground.
import { type Config, InputError } from '../../../core/index.ts';
import { stopEngine, takeOver } from '../../../engine/launcher.ts';
import type { Project } from '../project.ts';

/** Stops the engine. Its campaigns resume at the next command that drives one. False if none was running. */
export const stop = (project: Project): Promise<boolean> => stopEngine(project.home);

/**
 * Runs the engine in this process, in place of a background one, until it is stopped. End the process afterwards.
 * @param order the options of a `runOver` on another worker of the cluster, whose repositories this one is to share
 */
export async function serve(project: Project, order?: Config): Promise<void> {
  const { home, env, notify, ledger } = project;
  if (order && !(order.repos && env.TEMPORAL_ADDRESS))
    throw new InputError(
      "The flags of `run` are for sharing a list's repositories, which needs --repos and TEMPORAL_ADDRESS",
    );
  const series = order && (await import('./series.ts')).orderOf(project, order);
  // Its schedule and its rounds belong to the worker that runs it.
  if (series && !ledger.series.find(series.id)) ledger.series.put({ ...series, schedule: undefined });
  if (series) notify(`Sharing the repositories of series ${series.id}`);
  using _lock = await takeOver(home);
  const { runEngine } = await import('../../../engine/engine.ts');
  await runEngine({ home, env, notify, foreground: true, joins: series?.id });
}
