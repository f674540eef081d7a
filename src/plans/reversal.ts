// Working out the one change that takes landed fixes back in the files as they are now.
import { isUtf8 } from 'node:buffer';
import { attempt, type FileChange, FixError, isExecutable, NO_BYTES, numbersOf } from '../core/index.ts';
import type { Change, FileOperation, FileState, Fix, FixSet, PlanContent, SkippedFix } from '../core/model/records.ts';
import { Drafts, type KnownChange, locatorOf, Ties } from './drafts.ts';
import { reconcile } from './reconcile.ts';
import { ownedEditsByFile, pathsOf, render } from './render.ts';
import { withDependants } from './selection.ts';
import { orSkip, withConsequences } from './skipped.ts';
import { type Hunk, type OwnedEdit, Weave } from './weave.ts';

/** What one landing wrote. */
export interface Landed {
  plan: PlanContent;
  /** Its fixes that have not been taken back. */
  applied: FixSet;
  /** The changes that Remedy has landed in a file since. */
  laterChanges(path: string): KnownChange[];
}

type Side = Pick<FileChange, 'path' | 'newPath' | 'after'>;
/** A part of the way back, with the fixes that it takes back. Working it out throws FixError where it is stale. */
type Part = { owners: number[]; change: () => Change };

const stale = (reason: string): FixError => new FixError('stale', reason);

/** Takes landings back, the latest first, and gives the result as a plan over the files on disk. */
export class Reversal {
  private readonly isApplied: (n: number) => boolean;
  readonly skips: SkippedFix[] = [];
  private readonly ties = new Ties();
  private readonly drafts: Drafts;

  constructor(read: (path: string) => FileState | null, isApplied: (n: number) => boolean) {
    this.isApplied = isApplied;
    this.drafts = new Drafts(read);
  }

  /** @param wanted fixes of this landing; those that need them go too */
  takeBack(landed: Landed, wanted: readonly number[]): void {
    const { plan, applied } = landed;
    const leaving = new Set([...withDependants(plan.fixes, wanted)].filter((n) => applied.has(n)));
    const fixes = plan.fixes.filter(({ n }) => leaving.has(n));
    for (const fix of fixes) this.ties.tie([fix.n, ...(fix.needs ?? []).filter((n) => leaving.has(n))]);
    for (const [group, members] of Map.groupBy(fixes, (fix) => fix.group))
      if (group !== undefined) this.ties.tie(numbersOf(members));

    const inverses = new Map(fixes.map(({ n }): [number, Required<Change>] => [n, { edits: [], operations: [] }]));
    const failures: SkippedFix[] = [];
    const written = new Map(render(plan, applied).map((change) => [change.path, change]));
    const kept = new Set([...applied].filter((n) => !leaving.has(n)));
    const remaining = new Map(render(plan, kept).map((change) => [change.path, change]));
    const ownedEdits = ownedEditsByFile(plan.fixes);
    const isWritten = ({ owners }: OwnedEdit): boolean => owners.some((n) => applied.has(n));
    // An edit, such as an import, stays while a fix that shared it does, even one that landed later.
    const stays = (n: number): boolean => this.isApplied(n) && !leaving.has(n) && !this.drafts.applied.has(n);
    const touching = Map.groupBy(
      fixes.flatMap((fix) => pathsOf(fix).map((path) => ({ path, fix }))),
      ({ path }) => path,
    );
    for (const [path, own] of touching) {
      const base = plan.files.get(path) ?? null;
      const untouched = { path, after: base };
      const from = written.get(path) ?? untouched;
      const to = remaining.get(path) ?? untouched;
      const weave = new Weave(base?.bytes.length ?? 0, ownedEdits.get(path) ?? []);
      const isStaying = (owned: OwnedEdit): boolean => isWritten(owned) && owned.owners.some(stays);
      const hunks = weave.between(base?.bytes ?? NO_BYTES, isWritten, isStaying);
      const operators = own.filter(({ fix }) => fix.operations?.some((each) => each.path === path));
      const owners = own.map(({ fix }) => fix.n);
      const operating = from.after && to.after ? operators.map(({ fix }) => fix.n) : owners;
      const parts = attempt(() => this.invert(landed, from, to, hunks, operating));
      if (parts instanceof FixError) {
        for (const n of owners) failures.push({ n, outcome: parts.outcome, reason: parts.message });
        continue;
      }
      for (const part of parts) {
        const members = part.owners.filter((n) => leaving.has(n));
        this.ties.tie(members);
        const [first] = members;
        if (first === undefined) continue;
        orSkip(first, failures, () => {
          const { edits, operations = [] } = part.change();
          inverses.get(first)?.edits.push(...edits);
          inverses.get(first)?.operations.push(...operations);
        });
      }
    }
    const inverse = [...inverses].map(([n, change]): Fix => ({ n, ...change, group: String(this.ties.leaderOf(n)) }));
    const causes = new Set(failures.map(({ n }) => this.ties.leaderOf(n)));
    for (const { n, edits, operations } of inverse)
      if (edits.length || operations?.length) causes.add(this.ties.leaderOf(n));
    for (const { n } of inverse)
      if (!causes.has(this.ties.leaderOf(n)))
        failures.push({ n, outcome: 'deferred', reason: 'another fix, which stays, made its change; undo that one' });
    const failed = new Set(numbersOf(withConsequences(inverse, failures)));
    for (const { n } of reconcile(inverse.filter((fix) => !failed.has(fix.n))).conflicts)
      failures.push({ n, outcome: 'stale', reason: 'in the changed file it overlaps another fix' });
    for (const skip of withConsequences(inverse, failures)) {
      this.skips.push(skip);
      failed.add(skip.n);
    }
    this.drafts.apply(inverse.filter(({ n }) => !failed.has(n)));
  }

  /** The parts of the change that turns one file as it landed into what is to remain of it. */
  private invert(landed: Landed, from: Side, to: Side, hunks: readonly Hunk[], operators: number[]): Part[] {
    const path = from.newPath ?? from.path;
    const name = to.newPath ?? to.path;
    if (!from.after && !to.after) return [];
    if (to.after && !isUtf8(to.after.bytes) && (!from.after || hunks.length))
      throw new FixError('refused', `${path} was not UTF-8 text; restore it with git`);
    const { state, changes } = this.drafts.at(path);
    const whole = (change: Change) => [{ owners: operators, change: () => change }];
    if (!from.after) {
      const { bytes } = to.after as FileState;
      if (state || this.drafts.vacated.has(path)) throw stale(`${path} exists again`);
      const operations: FileOperation[] = [{ kind: 'create', path, executable: isExecutable(to.after as FileState) }];
      return whole({ edits: [{ path, start: 0, end: 0, text: bytes.toString() }], operations });
    }
    if (!state) throw stale(`${path} no longer exists`);
    if (!to.after) {
      if (!state.bytes.equals(from.after.bytes)) throw stale(`${path} has changed since it was created`);
      return whole({ edits: [], operations: [{ kind: 'delete', path }] });
    }
    const operations: FileOperation[] = [];
    if (name !== path) operations.push({ kind: 'rename', path, to: name });
    if (from.after.mode !== to.after.mode) operations.push({ kind: 'mode', path, executable: isExecutable(to.after) });
    const move = locatorOf(from.after.bytes, [...landed.laterChanges(path), ...changes], state.bytes);
    return [
      ...hunks.map(({ owners, ...hunk }) => ({
        owners,
        change: () => ({ edits: [{ path, ...hunk, ...move(hunk) }] }),
      })),
      {
        owners: operators,
        change: () => {
          const rival = name === path ? undefined : this.drafts.at(name);
          if (rival && (rival.state || rival.onDisk || this.drafts.vacated.has(name)))
            throw stale(`${name} exists again`);
          return { edits: [], operations };
        },
      },
    ];
  }

  /** One fix for each that is taken back. */
  finish(): PlanContent {
    return this.drafts.asPlan(this.ties);
  }
}
