// The program of the background engine. Its output goes to engine.log.
import { messageOf } from '../core/errors.ts';
import { openHome } from '../platform/settings/home.ts';
import { runEngine } from './engine.ts';
import { ALREADY_RUNNING, tryEngineLock } from './engine-lock.ts';

const home = openHome(process.env);
const release = tryEngineLock(home);
if (!release) process.exit(ALREADY_RUNNING);
process.once('exit', release);

const notify = (message: string): void => console.log(new Date().toISOString(), message);
runEngine({ home, env: process.env, foreground: false, notify }).then(
  () => process.exit(0),
  (error: unknown) => {
    console.error(messageOf(error));
    process.exit(1);
  },
);
