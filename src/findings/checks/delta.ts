// Compares a check's findings before and after a change, to tell new ones from old ones.
import { type Baseline, type FileChange, type FileState, PositionMap, type Range } from '../../core/index.ts';
import { narrow } from '../../core/text/narrow.ts';
import type { CheckFinding } from './check.ts';

/** `introduced` and `legacy` are findings after the change; `resolved` are those that it made go away. */
export type Delta = { introduced: CheckFinding[]; legacy: CheckFinding[]; resolved: CheckFinding[] };

/** Whether only the checking tool's own fixes edit these bytes of the old file. */
export type IsOwnWork = (path: string, range: Range) => boolean;

const UNCHANGED = new PositionMap([]);
const LINE_NUMBERS =
  /\bL\d+:\s*|\s*\(line \d+\)|(?<=\b(?:lines?|col|column)\s)\d+(?:[-:]\d+)?|:(?<=\.[a-z]\w{0,9}:)\d+(?::\d+)?/gi;

export const isError = ({ severity }: CheckFinding): boolean => severity === 'error';

const claimOf = ({ rule, message }: CheckFinding): string => `${rule}\0${message.replace(LINE_NUMBERS, '')}`;
const keyOf = (finding: CheckFinding): string => `${claimOf(finding)}\0${finding.text}`;

/** A span stays itself whatever else changes on its line. Without one, the whole line must stay. */
const placedKeyOf = (finding: CheckFinding, range: Range | undefined): string =>
  `${finding.hasSpan ? claimOf(finding) : keyOf(finding)}\0${range?.start}-${range?.end}`;

/** One file's findings while old ones are paired with new ones. Each old finding excuses one at most. */
class Pairing {
  public old: readonly CheckFinding[];
  public fresh: readonly CheckFinding[];
  readonly legacy: CheckFinding[] = [];

  constructor(old: readonly CheckFinding[], fresh: readonly CheckFinding[]) {
    this.old = old;
    this.fresh = fresh;
  }

  /** Pairs findings with equal keys. One with no key stays unpaired. */
  pair(oldKey: (finding: CheckFinding) => string | false, freshKey: (finding: CheckFinding) => string | false): void {
    if (!this.old.length || !this.fresh.length) return;
    const paired = new Set<CheckFinding>();
    // Errors first, and only with errors: a warning that became one is introduced.
    for (const isEligible of [isError, () => true]) {
      const waiting = Map.groupBy(this.old.filter((old) => isEligible(old) && !paired.has(old)).reverse(), oldKey);
      waiting.delete(false);
      for (const finding of this.fresh) {
        const old = isError(finding) === (isEligible === isError) && waiting.get(freshKey(finding))?.pop();
        if (old) paired.add(old).add(finding);
      }
    }
    this.settle(paired);
  }

  /** Pairs what is still the same bytes, or is said again about text that the change left alone. */
  follow(map: PositionMap): void {
    const back = map.invert();
    const isIntact = ({ range }: CheckFinding, by: PositionMap): boolean => !range || !by.changesInside(range);
    this.pair(
      (old) => isIntact(old, map) && placedKeyOf(old, old.range && map.follow(old.range)),
      (finding) => placedKeyOf(finding, finding.range),
    );
    this.pair(
      (old) => isIntact(old, map) && keyOf(old),
      (finding) => isIntact(finding, back) && keyOf(finding),
    );
  }

  /** Excuses errors that the tool's own fixes edited inside, for rules whose errors did not grow in number. */
  excuse(map: PositionMap, isOwnWork: (range: Range) => boolean, hasGrown: (rule: string) => boolean): void {
    const paired = new Set<CheckFinding>();
    const inOrder = (findings: readonly CheckFinding[]) =>
      findings
        .flatMap((finding) => (isError(finding) && finding.range ? [{ finding, ...finding.range }] : []))
        .sort((a, b) => a.start - b.start);
    const byRule = Map.groupBy(inOrder(this.fresh).reverse(), ({ finding }) => finding.rule);
    for (const old of inOrder(this.old)) {
      const waiting = byRule.get(old.finding.rule);
      if (!waiting?.length || hasGrown(old.finding.rule) || !isOwnWork(old)) continue;
      const now = map.follow(old);
      // One may have become several, as when a declaration is split.
      for (let next = waiting.at(-1); next && next.start <= now.end; next = waiting.at(-1)) {
        if (next.end >= now.start) paired.add(old.finding).add(next.finding);
        waiting.pop();
      }
    }
    this.settle(paired);
  }

  /** The same for errors that the tool's own fixes moved, as when it sorts imports or merges branches. */
  excuseMoved(change: FileChange, isOwnWork: (range: Range) => boolean, hasGrown: (rule: string) => boolean): void {
    const { map, before, after } = change;
    const back = map.invert();
    const isEdited = ({ rule, range }: CheckFinding): boolean =>
      !!range && map.changesInside(range) && !hasGrown(rule) && isOwnWork(range);
    const quoting = (finding: CheckFinding, file: FileState | null): string =>
      `${claimOf(finding)}\0${file?.bytes.toString('latin1', finding.range?.start, finding.range?.end)}`;
    this.pair(
      (old) => isEdited(old) && quoting(old, before),
      (finding) => !!finding.range && quoting(finding, after),
    );
    const replacementOf = (rule: string, range?: Range): string | false =>
      !!range && `${rule}\0${map.follow(range).start}`;
    this.pair(
      (old) => isEdited(old) && replacementOf(old.rule, old.range),
      ({ rule, range }) => replacementOf(rule, range && back.follow(range)),
    );
  }

  private settle(paired: ReadonlySet<CheckFinding>): void {
    for (const finding of this.fresh) if (paired.has(finding)) this.legacy.push(finding);
    this.old = this.old.filter((finding) => !paired.has(finding));
    this.fresh = this.fresh.filter((finding) => !paired.has(finding));
  }
}

function compareFile(old: CheckFinding[], fresh: CheckFinding[], change?: FileChange, isOwnWork?: IsOwnWork): Pairing {
  // Copies, since a check may hand back the very same findings for a file that did not change.
  const pairing = new Pairing(
    old.map((finding) => ({ ...finding })),
    fresh,
  );
  if (!old.length || !fresh.length) return pairing;
  pairing.follow(change?.map ?? UNCHANGED);
  if (!pairing.old.length || !pairing.fresh.length || !change?.before || !change.after) return pairing;

  const narrowed = narrow(change.map, change.before.bytes, change.after.bytes);
  if (narrowed) pairing.follow(narrowed);
  else pairing.pair(keyOf, keyOf);
  if (isOwnWork) {
    const [was, is] = [old, fresh].map((findings) => Map.groupBy(findings.filter(isError), ({ rule }) => rule));
    const hasGrown = (rule: string): boolean => (is?.get(rule)?.length ?? 0) > (was?.get(rule)?.length ?? 0);
    const intact = pairing.legacy.length;
    const isOwn = (range: Range): boolean => isOwnWork(change.path, range);
    pairing.excuse(narrowed ?? change.map, isOwn, hasGrown);
    pairing.excuseMoved(change, isOwn, hasGrown);
    for (const finding of pairing.legacy.splice(intact)) pairing.legacy.push({ ...finding, isRewritten: true });
  }
  return pairing;
}

/** Sorts one check's findings before and after a change into what the change introduced, left and resolved. */
export function compare(
  before: readonly CheckFinding[],
  after: readonly CheckFinding[],
  changes: readonly FileChange[],
  isOwnWork?: IsOwnWork,
): Delta {
  const byOldPath = new Map(changes.map((change) => [change.path, change]));
  const byNewPath = new Map(changes.map((change) => [change.newPath ?? change.path, change]));
  const old = Map.groupBy(before, ({ path }) => byOldPath.get(path)?.newPath ?? path);
  const fresh = Map.groupBy(after, ({ path }) => path);
  const files = [...new Set([...fresh.keys(), ...old.keys()])].map((path) =>
    compareFile(old.get(path) ?? [], fresh.get(path) ?? [], byNewPath.get(path), isOwnWork),
  );
  return {
    introduced: files.flatMap((file) => file.fresh),
    legacy: files.flatMap((file) => file.legacy),
    resolved: files.flatMap((file) => file.old),
  };
}

/** The errors that stop a change. */
export function vetoing({ introduced, legacy }: Delta, baseline: Baseline): CheckFinding[] {
  return (baseline === 'absolute' ? [...introduced, ...legacy] : introduced).filter(isError);
}
