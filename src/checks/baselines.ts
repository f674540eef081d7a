import type { Memos } from '../ledger/memos.js';
import type { FileChange } from '../regions/diff.js';
import type { Check, CheckFinding, Overlay } from './check.js';
import { compare, type Delta, type IsOwnWork, isError } from './delta.js';

const KIND = 'baselines';
// The tree before a change and after it, which is the next change's baseline.
const KEPT = 3;

type Cached = [contentKey: string, findings: CheckFinding[]][];

/** One check with its findings on the files before the change. */
export class BaselinedCheck {
  private before?: { findings: CheckFinding[]; isCached: boolean };
  private readonly slot: string;

  /** @param base the files before the change */
  constructor(
    readonly check: Check,
    private readonly base: Overlay,
    private readonly memos: Memos,
    root: string,
  ) {
    this.slot = `${root}\n${check.name}`;
  }

  private cached(): Cached {
    return this.memos.get<Cached>(KIND, this.slot) ?? [];
  }

  remember(overlay: Overlay, findings: CheckFinding[]): void {
    const key = this.check.contentKey?.(overlay);
    if (!key) return;
    const others = this.cached().filter(([other]) => other !== key);
    this.memos.set(KIND, this.slot, [[key, findings], ...others].slice(0, KEPT));
  }

  /** Runs the check on the old files. */
  async refresh(): Promise<CheckFinding[]> {
    const findings = await this.check.findings(this.base);
    this.before = { findings, isCached: false };
    this.remember(this.base, findings);
    return findings;
  }

  async baseline(): Promise<CheckFinding[]> {
    if (this.before) return this.before.findings;
    const key = this.check.contentKey?.(this.base);
    const findings = key === undefined ? undefined : new Map(this.cached()).get(key);
    if (!findings) return this.refresh();
    this.before = { findings, isCached: true };
    return findings;
  }

  /** @param after the check's findings once the changes are made */
  async delta(after: CheckFinding[], changes: readonly FileChange[], isOwnWork?: IsOwnWork): Promise<Delta> {
    const delta = compare(await this.baseline(), after, changes, isOwnWork);
    // The tool may have been upgraded since, so a cached baseline can clear a change but never convict one.
    if (!this.before?.isCached || !delta.introduced.some(isError)) return delta;
    return compare(await this.refresh(), after, changes, isOwnWork);
  }
}
