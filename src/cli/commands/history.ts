import type { Command } from 'commander';
import { openReadingSession } from '../session.js';

export const position = 6;

export function register(program: Command): void {
  program
    .command('history')
    .description('show the timeline of a campaign, plan, finding or remediation')
    .argument('[id]')
    .action(async (id: string | undefined, _flags: unknown, command: Command) => {
      const [session, { history }, { timelineText }] = await Promise.all([
        openReadingSession(command),
        import('../../api/history.js'),
        import('../views/timeline.js'),
      ]);
      const events = await history(session.project, id);
      await session.print(events, () => timelineText(events));
    });
}
