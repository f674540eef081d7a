import type { Command } from 'commander';
import { exitOfApproval } from '../exit.ts';
import { cancellable, openSession, repeatable, type SelectionFlags, selectorOf, withSelection } from '../session.ts';

type Flags = SelectionFlags & { gate?: string[]; plan?: boolean };

export function register(program: Command): void {
  withSelection(program.command('undo'))
    .description('take back what a campaign landed, keeping later edits')
    .argument('[campaign]')
    .addOption(repeatable('--gate <command>', 'a command that must exit 0 afterwards (repeatable)'))
    .option('--plan', 'only plan it, to be reviewed and approved like any plan')
    .action(async (campaign: string | undefined, flags: Flags, command: Command) => {
      const [session, { planUndo, undo }, { showAndDecide }, { printCampaign }] = await Promise.all([
        openSession(command),
        import('../../api/commands/undo.ts'),
        import('../deciding.ts'),
        import('../views/campaign.ts'),
      ]);
      let started: string | undefined;
      const options = { campaign, ...selectorOf(flags), gates: flags.gate, onStart: (id: string) => (started = id) };
      if (flags.plan) {
        process.exitCode = await showAndDecide(session, await planUndo(session.project, options));
        return;
      }
      const summary = await cancellable(
        session,
        () => started,
        () => undo(session.project, options),
      );
      await printCampaign(session, summary, { details: false, next: summary.result !== 'landed' });
      process.exitCode = exitOfApproval(summary);
    });
}
