// The program of the background engine. Its output goes to engine.log.
import module from 'node:module';
import path from 'node:path';
import { messageOf } from '../core/index.ts';
import { CACHE_FOLDER, openHome } from '../platform/settings/home.ts';
import { ALREADY_RUNNING, tryEngineLock } from './control.ts';
import { runEngine } from './engine.ts';

const home = openHome(process.env);
// The lock is held until this process ends.
export const lock = tryEngineLock(home);
if (!lock) process.exit(ALREADY_RUNNING);
// Every start of the engine, and of each of its threads, would otherwise compile the same code again.
module.enableCompileCache(path.join(CACHE_FOLDER, 'compiled'));

const notify = (message: string): void => console.log(new Date().toISOString(), message);
runEngine({ home, env: process.env, foreground: false, notify }).then(
  () => process.exit(0),
  (error: unknown) => {
    console.error(messageOf(error));
    process.exit(1);
  },
);
