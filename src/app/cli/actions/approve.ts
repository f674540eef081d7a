// The `approve` command, for a plan in the ledger or one in an exported file.
import { compact } from '../../../core/index.ts';
import type { ApprovalOptions, ApprovalSummary } from '../../api/commands/approve.ts';
import { approveAndReport } from '../deciding.ts';
import { exitOfApproval } from '../exit.ts';
import type { Session } from '../session.ts';
import { inline, printable } from '../terminal.ts';

const REMOTE_RESULTS: Partial<Record<ApprovalSummary['result'], string>> = {
  landed: 'The fixes have landed.',
  presented: 'The fixes are on their branch.',
  counted: 'The approval is counted. More approvers are needed.',
  cancelled: 'The campaign was cancelled.',
};

type Flags = ApprovalOptions & { from?: string };

export async function approve(session: Session, token: string, { from, ...options }: Flags): Promise<number> {
  if (!from) return approveAndReport(session, token, options);
  const { approveRemotely, readPlanFile } = await import('../../api/commands/plan-file.ts');
  const approval = await approveRemotely(session.project, readPlanFile(session.project, from, token), options);
  const { result, problems, plans } = approval;
  const next = plans.filter((plan) => plan !== token).map((plan) => `The plan's token is now ${inline(plan)}.`);
  session.print(approval, () => compact([REMOTE_RESULTS[result], ...problems.map(printable), ...next]).join('\n'));
  return exitOfApproval(approval);
}
