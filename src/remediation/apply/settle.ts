// Records landed fixes, and binds the rest of their plan to the new bytes.
import type { FileChange, LineShifts, Plan, PlanContent, SkippedFix, StateChange } from '../../core/index.ts';
import { counted, Lines, numbersOf, versionOf } from '../../core/index.ts';
import { bind, remainder } from '../../plans/remainder.ts';
import { changesOf } from '../../plans/render.ts';
import { readyFixes, unpackSelection } from '../../plans/selection.ts';
import { withConsequences } from '../../plans/skipped.ts';
import { SuppressionSet } from '../../plans/suppression.ts';
import { foldersAbove, removeEmptyFolders } from '../../platform/files/replace.ts';
import type { Landing } from '../../platform/ledger/landings.ts';
import { record, type Step } from '../step.ts';
import { revise } from '../validate/revision.ts';

/** How many lines each remaining fix moved because others landed above it. */
function lineShifts(plan: Plan, rest: PlanContent, changes: readonly FileChange[]): StateChange {
  const staying = new Set(numbersOf(rest.fixes));
  const byPath = new Map(changes.map((change) => [change.path, change]));
  const lines = new WeakMap<Buffer, Lines>();
  const lineAt = (bytes: Buffer, offset: number): number =>
    lines.getOrInsertComputed(bytes, () => new Lines(bytes)).indexAt(offset);
  const moved: LineShifts = { members: [], shifts: [] };
  for (const { n, edits, round } of plan.fixes) {
    const edit = staying.has(n) && !round ? edits.at(-1) : undefined;
    const { before, after, map } = byPath.get(edit?.path ?? '') ?? {};
    const shift =
      edit && before && after && map && lineAt(after.bytes, map.follow(edit).start) - lineAt(before.bytes, edit.start);
    if (!shift) continue;
    moved.members.push(n);
    moved.shifts.push(shift);
  }
  return moved;
}

/** Makes the last trial final: its fixes are merged, and the rest of the plan is rebound to the new bytes. */
export function settle(
  step: Step,
  landing: Pick<Landing, 'id' | 'root' | 'unconfirmed'>,
  plan: Plan,
  selection: string | undefined,
  causes: readonly SkippedFix[],
): void {
  const { ledger, campaign } = step;
  const landed = selection ? unpackSelection(plan.fixes, selection) : new Set<number>();
  const skips = withConsequences(plan.fixes, causes);
  if (!landed.size && !skips.length) return;
  const changes = selection ? changesOf(plan, landed) : [];
  const left = remainder(plan, landed, new Set(numbersOf(skips)));
  const shared = left.fixes.filter(isSpent);
  const open = left.fixes.filter((fix) => !isSpent(fix));
  const content = bind(open, left.files);

  const suppressionSet = new SuppressionSet(ledger, campaign.repository);
  const members = [...landed, ...numbersOf(shared)];
  step.plugin.afterLanding(step, { landing: landing.id, plan, fixes: members, skips, suppressionSet });
  suppressionSet.follow(changes);
  suppressionSet.save();
  for (const { path, newPath = null, before, after, map } of changes) {
    const from = versionOf(before)?.digest ?? null;
    const to = versionOf(after)?.digest ?? null;
    const transition = { path, newPath, before: from, after: to, splices: map.splices };
    ledger.transitions.add(campaign.repository, landing.id, transition);
  }
  if (shared.length) {
    const summary = `${counted(shared.length, 'other finding')} had the same fix`;
    record(step, { type: 'shared', summary, stateChanges: [{ members: numbersOf(shared), status: 'in-review' }] });
  }
  if (landed.size) {
    const reported = landing.unconfirmed ? unpackSelection(plan.fixes, landing.unconfirmed) : new Set<number>();
    const unconfirmed = members.filter((n) => reported.has(n));
    const doubted = counted(unconfirmed.length, 'fix');
    const doubt = unconfirmed.length ? `; ${doubted} left a finding that is still reported` : '';
    record(step, {
      type: 'applied',
      summary: `Landed ${counted(landed.size, 'fix')} in ${counted(changes.length, 'file')}${doubt}`,
      data: { landing: landing.id },
      stateChanges: [
        { members: members.filter((n) => !reported.has(n)), outcome: 'applied', status: 'merged' },
        { members: unconfirmed, outcome: 'applied', status: 'in-review' },
      ],
    });
  }

  const { size: ready } = readyFixes(content.fixes);
  const cause = ready ? `The plan has ${counted(ready, 'ready fix')} left` : 'Nothing in the plan is left to approve';
  revise(step, plan, { content, cause, skips, stateChanges: [lineShifts(plan, content, changes)] });
  const vacated = changes.filter(({ after, newPath }) => !after || newPath).map(({ path }) => path);
  removeEmptyFolders(landing.root, foldersAbove(vacated));
}

/** A fix whose every edit was shared with one that landed, or whose finding the landed fixes resolved. */
const isSpent = ({ edits, operations, needs }: PlanContent['fixes'][number]): boolean =>
  !edits.length && !operations?.length && !needs?.length;
