// The commands that read findings and plans: `list`, `show`, `diff` and `groups`.
import type { FixSelector, Grouping, Outcome } from '../../../core/index.ts';
import type { Project } from '../../api/project.ts';
import * as findings from '../../api/queries/findings.ts';
import { status } from '../../api/queries/status.ts';
import type { Selection } from '../../api/selection.ts';
import type { Session } from '../session.ts';
import { inline, printable } from '../terminal.ts';
import { findingTable, findingText, patchText, planText } from '../views/records.ts';

type ListFlags = FixSelector & { outcome?: Outcome[] };
type DiffFlags = Selection & { since?: string; from?: string };

export function list(session: Session, campaign: string | undefined, flags: ListFlags): void {
  const rows = findings.list(session.reading(), { ...flags, campaign, outcomes: flags.outcome });
  session.print(rows, () => findingTable(rows));
}

export async function show(session: Session, id: string): Promise<void> {
  const shown = (await import('../../api/queries/show.ts')).show(session.reading(), id);
  if (shown.kind === 'bytes')
    process.stdout.write(process.stdout.isTTY ? printable(shown.record.toString()) : shown.record);
  else if (shown.kind === 'campaign') (await import('../views/campaign.ts')).printCampaign(session, shown.record);
  else if (shown.kind === 'plan') session.print(shown.record, () => planText(shown.record));
  else {
    const only = shown.kind === 'remediation' ? shown.record.id : undefined;
    session.print(shown.record, () => findingText(shown.detail, only));
  }
}

/** The commands that an approval lets run are told on standard error. */
async function exportedPatch(project: Project, file: string, token: string): Promise<string> {
  const { diffOfPlan, readPlanFile } = await import('../../api/commands/plan-file.ts');
  const plan = readPlanFile(project, file, token);
  const { setup, scanners, checks, gates } = plan.header.settings;
  for (const { run } of [...(setup ? [setup] : []), ...scanners, ...checks, ...gates])
    project.notify(`Approving runs \`${inline(run)}\``);
  return diffOfPlan(plan);
}

export async function diff(session: Session, plan: string, flags: DiffFlags): Promise<void> {
  const project = session.reading();
  if (flags.since) return (await import('../views/records.ts')).printChanges(session, plan, flags.since);
  const patch = flags.from
    ? await exportedPatch(project, flags.from, plan)
    : (await import('../../api/queries/changes.ts')).diff(project, plan, flags);
  // Only a terminal gets it changed: anywhere else it must apply byte for byte.
  if (!session.json && !process.stdout.isTTY) process.stdout.write(patch);
  else session.print({ plan, diff: patch }, () => patchText(patch));
}

export async function groups(session: Session, plan: string | undefined, { by }: { by: Grouping }): Promise<void> {
  const project = session.reading();
  const api = await import('../../api/queries/groups.ts');
  const { groupsText } = await import('../views/groups.ts');
  const plans = (plan ? [plan] : status(project).plans).map((token) => api.groups(project, token, by));
  const text = (): string => plans.map((each) => groupsText(session, each)).join('\n\n');
  session.print(plans, () => text() || 'No plan waits for a decision.');
}
