// Cuts a share's plan out of the plan with all of a campaign's fixes, bound to the bytes that earlier shares have left.
import { type Fix, type FixSet, indexBy, numbersOf, type PlanContent } from '../../core/index.ts';
import { remainder } from '../../plans/remainder.ts';
import { pathsOf } from '../../plans/render.ts';
import { withDependants } from '../../plans/selection.ts';

export class PlanExtractor {
  private readonly whole: PlanContent;
  private readonly landed: FixSet;
  private readonly byNumber: Map<number, Fix>;
  private readonly byFile = new Map<string, Fix[]>();
  private readonly followUps: Map<string | undefined, Fix[]>;

  constructor(whole: PlanContent, landed: FixSet) {
    this.whole = whole;
    this.landed = landed;
    this.byNumber = indexBy(whole.fixes, ({ n }) => n);
    this.followUps = Map.groupBy(whole.fixes, ({ followsUp }) => followsUp?.[0]);
    for (const fix of whole.fixes) for (const file of pathsOf(fix)) this.byFile.getOrInsert(file, []).push(fix);
  }

  /** Those of the fixes that need nothing but each other and what has landed. */
  standingAlone(members: readonly number[]): Fix[] {
    const among = new Set(members);
    const fixes = members.flatMap((n) => this.byNumber.get(n) ?? []);
    const waiting = fixes.filter(({ needs }) => needs?.some((n) => !among.has(n) && !this.landed.has(n)));
    const out = withDependants(fixes, numbersOf(waiting));
    return fixes.filter(({ n }) => !out.has(n));
  }

  /** The fixes, with those that mend what they bring about in their own files, as `const` follows `let`. */
  withFollowUps(fixes: readonly Fix[], waiting: FixSet): Fix[] {
    const files = new Set(fixes.flatMap(pathsOf));
    const own = new Set(numbersOf(fixes));
    const candidates = [...files]
      .flatMap((file) => this.followUps.get(file) ?? [])
      .filter((fix) => waiting.has(fix.n) && !fix.group && pathsOf(fix).every((file) => files.has(file)));
    const possible = this.standingAlone([...new Set([...own, ...numbersOf(candidates)])]);
    const caused = withDependants(possible, own);
    return this.standingAlone([...caused].sort((a, b) => a - b));
  }

  /** The cost is that of the fixes' own files, however large the campaign. */
  extract(fixes: readonly Fix[]): PlanContent {
    const files = new Set(fixes.flatMap(pathsOf));
    const kept = new Set(numbersOf(fixes));
    const near = [...new Set([...fixes, ...[...files].flatMap((file) => this.byFile.get(file) ?? [])])]
      .sort((a, b) => a.n - b.n)
      .map((fix) => ({
        ...fix,
        edits: fix.edits.filter(({ path }) => files.has(path)),
        operations: fix.operations?.filter(({ path }) => files.has(path)),
      }));
    const others = numbersOf(near).filter((n) => !kept.has(n));
    const bases = new Map([...files].map((file) => [file, this.whole.files.get(file) ?? null]));
    const left = new Set(others);
    const part = { files: bases, fixes: near };
    const content = remainder(part, left.intersection(this.landed), left.difference(this.landed));
    const withOwnNeeds = (fix: Fix): Fix => {
      const needs = fix.needs?.filter((n) => kept.has(n));
      return { ...fix, needs: needs?.length ? needs : undefined };
    };
    return { files: content.files, fixes: content.fixes.map(withOwnNeeds) };
  }
}
