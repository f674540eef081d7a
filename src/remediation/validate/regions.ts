// Checks that a plan's fixes still fit the files in the checkout.
import type { FileState, Fix, LineShifts, Plan, SkippedFix, StateChange } from '../../core/index.ts';
import { attempt, counted, FixError, grouped, numbersOf, sameState, some } from '../../core/index.ts';
import { type Drift, driftOf, type MovedFix, moveFix, UNCONFIRMED } from '../../plans/drift.ts';
import { Guard } from '../../plans/guard.ts';
import { reconcile } from '../../plans/reconcile.ts';
import { bind } from '../../plans/remainder.ts';
import { pathsOf } from '../../plans/render.ts';
import { readyFixes } from '../../plans/selection.ts';
import { orSkip } from '../../plans/skipped.ts';
import { WritableFiles } from '../../platform/files/tree.ts';
import { headCommit } from '../../platform/git/queries.ts';
import { readAtRest, record, type Step } from '../step.ts';
import { auditConfirms } from './docs.ts';
import { revise, without } from './revision.ts';

interface Survey {
  /** The bound files as they are now. */
  files: Map<string, FileState | null>;
  changed: string[];
  moved: Map<number, MovedFix>;
  skips: SkippedFix[];
}

/** Plans whose every region this process has checked against their bound bytes. */
const sound = new WeakSet<Plan>();

function survey({ ledger, home, campaign }: Step, plan: Plan): Survey {
  const disk = new WritableFiles(campaign.root);
  const files = new Map(plan.files);
  const drifts = new Map<string, Drift | undefined>();
  const guard = new Guard(campaign.root, home, plan.header.settings);
  let isUnchanged = true;
  for (const [path, bound] of plan.files) {
    const now = disk.read(path);
    if (now instanceof FixError || attempt(() => guard.permit(path)) instanceof FixError) isUnchanged = false;
    if (now instanceof FixError || sameState(bound, now)) continue;
    isUnchanged = false;
    files.set(path, now);
    drifts.set(path, driftOf({ ledger, ...campaign }, path, bound?.bytes ?? null, now?.bytes ?? null));
  }

  const moved = new Map<number, MovedFix>();
  const skips: SkippedFix[] = [];
  const placed: Fix[] = [];
  // Whether a region fits depends on the plan alone for as long as its files hold their bound bytes.
  if (isUnchanged && sound.has(plan)) return { files, changed: [], moved, skips };
  for (const fix of plan.fixes) {
    orSkip(fix.n, skips, () => {
      for (const path of pathsOf(fix)) disk.require(path);
      const move = drifts.size ? moveFix(fix, drifts) : undefined;
      guard.admit(move?.fix ?? fix, (path) => files.get(path));
      if (move && move.fix !== fix) moved.set(fix.n, move);
      if (move && !fix.round) placed.push(move.fix);
    });
  }
  for (const { n } of reconcile(placed).conflicts)
    skips.push({ n, outcome: 'stale', reason: 'in the changed file it overlaps another fix' });
  if (isUnchanged && !skips.length) sound.add(plan);
  return { files, changed: [...drifts.keys()], moved, skips };
}

/** Tells whether a fix is back as the plan first offered it, in the same bytes: an edit was undone, or a stash. */
function restoration({ ledger: { plans } }: Step, plan: Plan, files: Survey['files']): (fix: Fix) => boolean {
  if (!plan.fixes.some(({ held }) => held)) return () => false;
  const first = plans.load(plans.versions(plan.header.name)[0] ?? plan.digest);
  const isSame = (path: string): boolean => sameState(files.get(path) ?? null, first.files.get(path) ?? null);
  const same = new Set(files.keys().filter(isSame));
  const offered = new Map(first.fixes.flatMap((fix) => (fix.held ? [] : [[fix.n, fix] as const])));
  const placesOf = (fix?: Fix): string | undefined =>
    fix?.edits
      .map(({ path, start }) => `${start} ${path}`)
      .sort()
      .join();
  return (fix) => pathsOf(fix).every((path) => same.has(path)) && placesOf(fix) === placesOf(offered.get(fix.n));
}

function rebind(step: Step, plan: Plan, { files, changed, moved, skips: causes }: Survey): void {
  const { content, skips } = without(plan, causes);
  const { unsafe } = plan.header.settings;
  const isChanged = new Set(changed);
  const isConfirmed = auditConfirms(step, plan.header.settings);
  const isRestored = restoration(step, plan, files);
  const relocated: LineShifts = { members: [], shifts: [] };
  const fixes = content.fixes.map((fix): Fix => {
    const move = moved.get(fix.n);
    if (!move) return fix;
    relocated.members.push(fix.n);
    relocated.shifts.push(move.lineShift);
    const edits = move.fix.edits.filter(({ path }) => isChanged.has(path));
    edits.push(...fix.edits.filter(({ path }) => !isChanged.has(path)));
    if (isRestored({ ...fix, edits })) return { ...fix, edits, held: undefined };
    const isDoubtful = move.unconfirmed && !unsafe && !isConfirmed({ ...fix, edits });
    return { ...fix, edits, held: isDoubtful ? UNCONFIRMED : fix.held };
  });
  const wasReady = readyFixes(plan.fixes);
  const isReady = readyFixes(fixes);
  const held = numbersOf(fixes).filter((n) => wasReady.has(n) && !isReady.has(n));
  const released = [...isReady].filter((n) => !wasReady.has(n));
  const unsafeNow: StateChange = { members: held, outcome: 'unsafe', reason: UNCONFIRMED };
  revise(step, plan, {
    content: bind(fixes, files),
    cause: changed.length
      ? `${counted(changed.length, 'file')} changed (${some(changed)})`
      : 'Fixes can no longer be made',
    effects: [
      ...(relocated.members.length ? [`${grouped(relocated.members.length)} relocated`] : []),
      ...(held.length ? [`${grouped(held.length)} of them now unsafe`] : []),
      ...(released.length ? [`${grouped(released.length)} of them ready again`] : []),
    ],
    skips,
    stateChanges: [relocated, unsafeNow, { members: released, outcome: 'ready' }],
    files: changed,
  });
}

/** The commit is provenance, not binding: a new one is recorded and needs no new review. */
function recordCommit(step: Step, name: string): void {
  const { commit: from } = step.ledger.plans.head(name);
  const to = headCommit(step.campaign.root) ?? null;
  if (from === to) return;
  step.ledger.transaction(() => {
    step.ledger.plans.updateHead(name, { commit: to });
    if (!from || !to) return;
    const summary = `Revalidated from commit ${from.slice(0, 10)} to ${to.slice(0, 10)}`;
    record(step, { type: 'revalidated', summary, data: { fromRevision: from, toRevision: to } });
  });
}

/** Checks every region against the checkout. Where a file has changed, its fixes move or go stale. */
export async function checkRegions(step: Step, name: string): Promise<void> {
  const plan = step.ledger.plans.current(name);
  const found = await readAtRest(step, () => survey(step, plan));
  if (found.changed.length || found.skips.length) rebind(step, plan, found);
  recordCommit(step, name);
}
