// Asks the operator about the plans of a spec-driven cycle.
import { type Action, type Amendment, InputError } from '../../core/index.ts';
import { approve } from '../api/commands/approve.ts';
import { cancel, wait } from '../api/commands/follow.ts';
import { sddEdit } from '../api/commands/sdd-fix.ts';
import { diff } from '../api/queries/changes.ts';
import { type CycleSummary, sddStatus } from '../api/queries/sdd.ts';
import { cancellable } from './deciding.ts';
import { EXIT, exitOfCampaign } from './exit.ts';
import { askVerbatim, NO, YES } from './prompt.ts';
import type { Session } from './session.ts';
import { printable } from './terminal.ts';
import { patchText } from './views/records.ts';
import { cycleText } from './views/sdd.ts';

const EDITS: Record<string, (value: string) => Amendment> = {
  drop: () => ({ drop: true }),
  as: (action) => ({ action: action as Action }),
  task: (tasks) => ({ tasks: tasks.split(/[\s,]+/) }),
  cause: (cause) => ({ cause }),
  gap: (gap) => ({ gap }),
  spec: (spec) => ({ spec }),
  test: (test) => ({ test }),
  note: (note) => ({ note }),
};

function exitOfCycle(summary: CycleSummary): number {
  const onlyAsks = summary.state === 'done' && summary.lines.some(({ action }) => action === 'ask');
  return onlyAsks ? EXIT.waiting : exitOfCampaign(summary);
}

async function edited({ project }: Session, campaign: string, line: string): Promise<CycleSummary | undefined> {
  const answer = await askVerbatim(
    `${line}: drop / as direct|spec|reopen / task ID / cause, gap, spec, test or note TEXT: `,
  );
  const [, verb = '', value = ''] = /^(\w+)\s*(.*)$/.exec(answer ?? '') ?? [];
  const edit = Object.hasOwn(EDITS, verb) ? EDITS[verb]?.(value) : undefined;
  try {
    return edit && (await sddEdit(project, { [line]: edit }, campaign));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    console.error(printable(error.message));
    return undefined;
  }
}

/** Asks until the cycle has moved on. Undefined when the person leaves it for later. */
async function decide(session: Session, summary: CycleSummary, token: string): Promise<CycleSummary | undefined> {
  const { project } = session;
  const { campaign } = summary;
  for (;;) {
    const answer = (await askVerbatim('\nProceed? [yes / diff / edit N / cancel] '))?.toLowerCase();
    if (answer === undefined) return undefined;
    if (['d', 'diff'].includes(answer)) console.log(patchText(diff(project, token)));
    const line = /^e(?:dit)?\s+(?:line\s+)?(\S+)$/.exec(answer)?.[1];
    const next = line && (await edited(session, campaign, line));
    if (next) return next;
    if (NO.includes(answer)) return sddStatus(project, (await cancel(project, campaign)).campaign);
    if (!YES.includes(answer)) continue;
    const { problems, verifying } = await cancellable(session, (onStart) => {
      onStart(campaign);
      return approve(project, token);
    });
    if (verifying) await wait(project, campaign);
    return { ...sddStatus(project, campaign), problems };
  }
}

/** Shows a cycle. At a terminal it goes on to ask about its plan, and then about each executor's. */
export async function showCycle(session: Session, first: CycleSummary): Promise<number> {
  for (let summary = first; ; ) {
    const shown = summary;
    const token = !session.json && process.stdin.isTTY && process.stdout.isTTY && shown.plans[0];
    session.print(shown, () => cycleText(session, shown, !token));
    const next = token && (await decide(session, shown, token));
    if (!next) return exitOfCycle(shown);
    summary = next;
  }
}
