import { type Command, Option } from 'commander';
import type { BurnDownKey } from '../../api/queries/burn-down.ts';
import { exitOfCampaign } from '../exit.ts';
import { openReadingSession, openSession } from '../session.ts';
import { table } from '../terminal.ts';
import type { BurnDownFormat } from '../views/series.ts';

type StatusFlags = { all?: boolean; by?: BurnDownKey; format?: BurnDownFormat };

const loadSeries = () => Promise.all([import('../../api/commands/series.ts'), import('../views/series.ts')]);

export function register(program: Command): void {
  program
    .command('status')
    .description('show where a campaign stands')
    .argument('[campaign]')
    .option('--all', "list this repository's campaigns")
    .addOption(new Option('--by <key>', 'show the burn-down').choices(['rule', 'owner', 'repository']).conflicts('all'))
    .addOption(
      new Option('--format <format>', "the burn-down's format").choices(['table', 'csv', 'markdown']).conflicts('all'),
    )
    .action(async (campaign: string | undefined, flags: StatusFlags, command: Command) => {
      const [session, { campaigns }, { describeOutcomes }, { printBurnDown, printStatus }] = await Promise.all([
        openReadingSession(command),
        import('../../api/queries/status.ts'),
        import('../views/campaign.ts'),
        import('../views/status.ts'),
      ]);
      if (flags.by || flags.format) return printBurnDown(session, campaign, flags);
      if (!flags.all) return printStatus(session, campaign);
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
        import('../../api/commands/follow.ts'),
        import('../views/campaign.ts'),
      ]);
      const series = (await import('../../api/queries/series-status.ts')).seriesNamed(session.project, campaign);
      if (series) {
        const [{ waitForSeries }, { printSeries }] = await loadSeries();
        process.exitCode = await printSeries(session, await waitForSeries(session.project, series.id));
        return;
      }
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
        import('../../api/commands/follow.ts'),
        import('../views/campaign.ts'),
      ]);
      const { seriesAround, seriesNamed } = await import('../../api/queries/series-status.ts');
      const series = seriesAround(session.project, campaign);
      // One repository of a list can be cancelled alone, but a schedule would only start it again.
      const isNamed = !!seriesNamed(session.project, campaign);
      if (series && (isNamed || !series.isList)) {
        const [{ cancelSeries }, { printSeries }] = await loadSeries();
        const summary = await cancelSeries(session.project, series.id);
        if (isNamed) return void (await printSeries(session, summary));
      }
      await printCampaign(session, await cancel(session.project, campaign), { details: false, next: false });
    });
}
