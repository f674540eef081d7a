// The `sdd` commands, for a spec-driven repository.
import type { Action, Amendment } from '../../../core/index.ts';
import type { SddFixOptions } from '../../api/commands/sdd-fix.ts';
import { sddCheck, sddStatus } from '../../api/queries/sdd.ts';
import { EXIT } from '../exit.ts';
import type { Session } from '../session.ts';
import { checkText, cycleText } from '../views/sdd.ts';

const loadFixing = () =>
  Promise.all([import('../../api/commands/sdd-fix.ts'), import('../sdd-deciding.ts'), import('../deciding.ts')]);

export function check(session: Session, paths: string[], { since }: { since?: string }): number {
  const result = sddCheck(session.reading(), { since, paths });
  session.print(session.json && result.records(), () => checkText(result, session.commandLine('sdd', 'fix')));
  return result.findings.some(({ severity }) => severity === 'error') ? EXIT.halted : EXIT.done;
}

type FixFlags = SddFixOptions & { test?: string };
export async function fix(session: Session, names: string[], { test, ...flags }: FixFlags): Promise<number> {
  const [{ sddFix }, { showCycle }, { cancellable, reportsNamed }] = await loadFixing();
  const options = { ...flags, regressionTest: test, findings: reportsNamed(names) };
  return showCycle(session, await cancellable(session, (onStart) => sddFix(session.project, { ...options, onStart })));
}

type EditFlags = Amendment & { as?: Action; campaign?: string };

export async function edit(session: Session, lines: string[], flags: EditFlags): Promise<number> {
  const { as: action, campaign, ...rest } = flags;
  const [{ sddEdit }, { showCycle }] = await loadFixing();
  const edits = Object.fromEntries(lines.map((line) => [line, { ...rest, ...(action && { action }) }]));
  return showCycle(session, await sddEdit(session.project, edits, campaign));
}

export function status(session: Session, campaign?: string): void {
  const summary = sddStatus(session.reading(), campaign);
  session.print(summary, () => cycleText(session, summary));
}
