import { type Command, Option } from 'commander';
import { OUTCOMES, type Outcome } from '../../../core/model/lifecycle.ts';
import { openReadingSession, type SelectionFlags, selectorOf, withSelection } from '../session.ts';
import { printable } from '../terminal.ts';
import { planFileOption } from './export.ts';
import { type ShapeFlag, shapeOption } from './groups.ts';

type DiffFlags = SelectionFlags & ShapeFlag & { unsafe?: boolean; since?: string; from?: string };

export function register(program: Command): void {
  withSelection(program.command('list'))
    .addOption(shapeOption())
    .description('list findings with their outcomes')
    .argument('[campaign]')
    .addOption(new Option('--outcome <outcome...>', 'only these outcomes').choices(OUTCOMES))
    .action(
      async (
        campaign: string | undefined,
        flags: SelectionFlags & ShapeFlag & { outcome?: Outcome[] },
        command: Command,
      ) => {
        const [session, { list }] = await Promise.all([
          openReadingSession(command),
          import('../../api/queries/findings.ts'),
        ]);
        const rows = list(session.project, {
          campaign,
          ...selectorOf(flags),
          shapes: flags.shape,
          outcomes: flags.outcome,
        });
        await session.print(rows, async () => (await import('../views/records.ts')).findingTable(rows));
      },
    );

  program
    .command('show')
    .description('show a campaign, plan, finding or remediation whole')
    .argument('<id>')
    .action(async (id: string, _flags: unknown, command: Command) => {
      const [session, { show }] = await Promise.all([openReadingSession(command), import('../../api/queries/show.ts')]);
      const shown = show(session.project, id);
      if (shown.kind === 'bytes')
        return void process.stdout.write(process.stdout.isTTY ? printable(shown.record.toString()) : shown.record);
      await session.print(shown.record, async () => {
        if (shown.kind === 'campaign')
          return (await import('../views/campaign.ts')).campaignText(session, shown.record);
        const { findingText, planText } = await import('../views/records.ts');
        if (shown.kind === 'plan') return planText(shown.record);
        return findingText(shown.detail, shown.kind === 'remediation' ? shown.record.id : undefined);
      });
    });

  withSelection(program.command('diff'))
    .addOption(shapeOption())
    .description('print the patch that approving the plan would apply')
    .argument('<plan>', "the plan's token")
    .option('--unsafe', 'include fixes that moved and were not confirmed')
    .addOption(
      new Option('--since <token>', 'only what differs from that version of the plan').conflicts([
        'rule',
        'path',
        'id',
        'shape',
      ]),
    )
    .addOption(planFileOption())
    .action(async (plan: string, flags: DiffFlags, command: Command) => {
      if (flags.since)
        return (await import('../views/changes.ts')).printChanges(await openReadingSession(command), plan, flags.since);
      const [session, { diff }] = await Promise.all([openReadingSession(command), import('../../api/queries/diff.ts')]);
      const patch = flags.from
        ? (await import('../remote.ts')).exportedPatch(session, flags.from, plan)
        : diff(session.project, plan, { ...selectorOf(flags), shapes: flags.shape, unsafe: flags.unsafe });
      // Only a terminal gets it changed: anywhere else it must apply byte for byte.
      if (!session.json && !process.stdout.isTTY) return void process.stdout.write(patch);
      await session.print({ plan, diff: patch }, async () => (await import('../views/patch.ts')).patchText(patch));
    });
}
