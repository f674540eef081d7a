import type { Memos } from '../ledger/memos.js';
import type { FileChange } from '../regions/diff.js';
import type { Check, CheckFinding, Overlay } from './check.js';
import { compare, type Delta, type IsOwnWork, isError } from './delta.js';

const KIND = 'baselines';

/** Of the tree before a change, and of the tree after it, which is the next change's baseline. */
type Cached = [contentKey: string, findings: CheckFinding[]][];

/** One check with its findings on the files before the change. */
export class BaselinedCheck {
  private before?: { findings: CheckFinding[]; isCached: boolean };
  readonly label: string;
  private readonly slot: string;

  /** @param base the files before the change */
  constructor(
    readonly check: Check,
    private readonly base: Overlay,
    private readonly memos: Memos,
    root: string,
  ) {
    this.label = `check ${check.name}`;
    this.slot = `${root}\n${check.name}`;
  }

  private cached(): Cached {
    return this.memos.get<Cached>(KIND, this.slot) ?? [];
  }

  private remember(overlay: Overlay, findings: CheckFinding[]): void {
    const [key, baseKey] = [overlay, this.base].map((files) => this.check.contentKey?.(files));
    if (!key) return;
    const others = this.cached().filter(([other]) => other !== key && other === baseKey);
    this.memos.set(KIND, this.slot, [[key, findings], ...others]);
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

  /** Runs the check on the files as the changes leave them. */
  async delta(overlay: Overlay, changes: readonly FileChange[], isOwnWork?: IsOwnWork): Promise<Delta> {
    const before = await this.baseline();
    const after = await this.check.findings(overlay);
    const delta = compare(before, after, changes, isOwnWork);
    if (!delta.introduced.some(isError)) this.remember(overlay, after);
    // The tool may have been upgraded since, so a cached baseline can clear a change but never convict one.
    else if (this.before?.isCached) return compare(await this.refresh(), after, changes, isOwnWork);
    return delta;
  }
}
