import { SetupError } from '../contracts/errors.js';
import { tryEngineLock } from '../runtime/engine-lock.js';
import { runningEngine, stopEngine } from '../runtime/launcher.js';
import type { Project } from './project.js';

/** Stops the engine. Its campaigns resume at the next command that drives one. False if none was running. */
export function stop(project: Project): Promise<boolean> {
  return stopEngine(project.home);
}

/** Runs the engine in this process, in place of a background one, until it is stopped. End the process afterwards. */
export async function serve({ home, env, notify }: Project): Promise<void> {
  const running = await runningEngine(home);
  if (running?.foreground) throw new SetupError(`\`remedy serve\` is already running as process ${running.pid}`);
  let release = tryEngineLock(home);
  while (!release) {
    await stopEngine(home);
    release = tryEngineLock(home);
  }
  process.once('exit', release);
  const { runEngine } = await import('../runtime/engine.js');
  await runEngine({ home, env, notify, foreground: true });
}
