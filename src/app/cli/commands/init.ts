import type { Command } from 'commander';
import { openSession } from '../session.ts';
import { printable } from '../terminal.ts';

export function register(program: Command): void {
  program
    .command('init')
    .description("write remedy.config.json from the project's linters and test script")
    .action(async (_flags: unknown, command: Command) => {
      const [session, { init }] = await Promise.all([openSession(command), import('../../api/commands/init.ts')]);
      const written = init(session.project);
      await session.print(written, () => `Wrote ${printable(written.file)}`);
    });
}
