import type { Command } from 'commander';
import { exitOfCampaign } from '../exit.js';
import { openReadingSession, openSession } from '../session.js';
import { table } from '../terminal.js';

export const position = 5;

export function register(program: Command): void {
  program
    .command('status')
    .description('show where a campaign stands')
    .argument('[campaign]')
    .option('--all', "list this repository's campaigns")
    .action(async (campaign: string | undefined, flags: { all?: boolean }, command: Command) => {
      const [session, { campaigns, status }, { describeOutcomes, printCampaign }] = await Promise.all([
        openReadingSession(command),
        import('../../api/status.js'),
        import('../views/campaign.js'),
      ]);
      if (!flags.all) return printCampaign(session, status(session.project, campaign));
      const all = campaigns(session.project);
      const rows = all.map((each) => [each.campaign, each.startedAt, each.state, describeOutcomes(each.outcomes)]);
      await session.print(all, () =>
        table(
          ['campaign', 'started', 'state', 'findings'].map((heading) => ({ heading })),
          rows,
        ),
      );
    });

  program
    .command('wait')
    .description('follow a campaign until it ends or needs a person')
    .argument('[campaign]')
    .action(async (campaign: string | undefined, _flags: unknown, command: Command) => {
      const [session, { wait }, { printCampaign }] = await Promise.all([
        openSession(command),
        import('../../api/follow.js'),
        import('../views/campaign.js'),
      ]);
      const summary = await wait(session.project, campaign);
      await printCampaign(session, summary);
      process.exitCode = exitOfCampaign(summary);
    });

  program
    .command('cancel')
    .description('stop a campaign, and roll back a write in progress')
    .argument('[campaign]')
    .action(async (campaign: string | undefined, _flags: unknown, command: Command) => {
      const [session, { cancel }, { printCampaign }] = await Promise.all([
        openSession(command),
        import('../../api/follow.js'),
        import('../views/campaign.js'),
      ]);
      await printCampaign(session, await cancel(session.project, campaign), { details: false, next: false });
    });
}
