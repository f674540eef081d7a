import { approveRemotely, diffOfPlan, readPlanFile } from '../api/commands/plan-file.ts';
import { exitOfApproval } from './exit.ts';
import type { Session } from './session.ts';
import { inline } from './terminal.ts';

const RESULTS = {
  landed: 'The fixes have landed.',
  presented: 'The fixes are on their branch.',
  counted: 'The approval is counted. More approvers are needed.',
  cancelled: 'The campaign was cancelled.',
  incomplete: '',
  refused: '',
};

/** The patch of an exported plan. The commands that an approval lets run are told on standard error. */
export function exportedPatch({ project }: Session, file: string, token: string): string {
  const plan = readPlanFile(project, file, token);
  const { setup, scanners, checks, gates } = plan.header.settings;
  for (const { run } of [...(setup ? [setup] : []), ...scanners, ...checks, ...gates])
    project.notify(`Approving runs \`${inline(run)}\``);
  return diffOfPlan(plan);
}

/** Returns the exit status. */
export async function approveExported(
  session: Session,
  file: string,
  token: string,
  branch?: boolean,
): Promise<number> {
  const approval = await approveRemotely(session.project, readPlanFile(session.project, file, token), { branch });
  const { result, problems, plans } = approval;
  const next = plans.filter((plan) => plan !== token).map((plan) => `The plan's token is now ${inline(plan)}.`);
  await session.print(approval, () => [RESULTS[result], ...problems, ...next].filter(Boolean).join('\n'));
  return exitOfApproval(approval);
}
