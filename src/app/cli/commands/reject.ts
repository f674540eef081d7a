import type { Command } from 'commander';
import type { RejectionReason } from '../../../core/model/decision.ts';
import { openSession, type SelectionFlags, selectorOf, withSelection } from '../session.ts';
import { type ShapeFlag, shapeOption } from './groups.ts';

export function register(program: Command): void {
  withSelection(program.command('reject'))
    .addOption(shapeOption())
    .summary('sign a rejection, which later campaigns remember')
    .description("Signs a rejection. A finding's id suppresses the finding; a remediation's id only that correction.")
    .argument('[id...]')
    .requiredOption('--reason <reason>', 'not-a-divergence, wrong-fix, code-should-change or out-of-scope')
    .option('--campaign <id>', 'the campaign to select from')
    .action(
      async (
        ids: string[],
        flags: SelectionFlags & ShapeFlag & { reason: RejectionReason; campaign?: string },
        command: Command,
      ) => {
        const [session, { reject }, { printCampaign }] = await Promise.all([
          openSession(command),
          import('../../api/commands/reject.ts'),
          import('../views/campaign.ts'),
        ]);
        const selector = selectorOf({ ...flags, id: [...ids, ...(flags.id ?? [])] });
        const summary = await reject(session.project, {
          ...selector,
          shapes: flags.shape,
          reason: flags.reason,
          campaign: flags.campaign,
        });
        await printCampaign(session, summary, { details: false, next: true });
      },
    );
}
