// The program that replaces an engine whose ledger has an older format, so that it is never migrated under its feet.
import { messageOf, SetupError } from '../core/index.ts';
import { openLedger } from '../platform/ledger/ledger.ts';
import { openHome } from '../platform/settings/home.ts';
import { targetOf } from './control.ts';
import { ensureEngine, runningEngine, takeOver } from './launcher.ts';

const home = openHome(process.env);
try {
  const old = await runningEngine(home);
  if (old?.foreground)
    throw new SetupError(`Process ${old.pid} serves ${home} with an older Remedy. End it, and start it again.`);
  {
    using _lock = await takeOver(home);
    openLedger(home).close();
  }
  // Its reviews and schedules are to go on, though the command that got here may only read.
  if (old?.target === targetOf(process.env)) await ensureEngine({ home, env: process.env, notify: () => {} });
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
