import type { Command } from 'commander';
import { openSession } from '../session.ts';

const PAUSING = {
  pause: 'open, regenerate, remind and expire nothing, and skip scheduled scans',
  resume: 'go on after a pause',
};

export function register(program: Command): void {
  for (const name of ['pause', 'resume'] as const) {
    program
      .command(name)
      .description(PAUSING[name])
      .argument('[campaign]')
      .action(async (id: string | undefined, _flags: unknown, command: Command) => {
        const [session, api, { printStatus }] = await Promise.all([
          openSession(command),
          import('../../api/commands/pause.ts'),
          import('../views/status.ts'),
        ]);
        await api[name](session.project, id);
        await printStatus(session, id, { details: false, next: name === 'resume' });
      });
  }

  program
    .command('retry')
    .description('run the repositories of a series that failed again')
    .argument('[series]')
    .action(async (id: string | undefined, _flags: unknown, command: Command) => {
      const [session, { retry }, { printSeries }] = await Promise.all([
        openSession(command),
        import('../../api/commands/series.ts'),
        import('../views/series.ts'),
      ]);
      process.exitCode = await printSeries(session, await retry(session.project, id));
    });
}
