// Runs a check before and after a change, and caches what it found before.
import type { FileChange } from '../../core/index.ts';
import type { Cache } from '../../platform/ledger/database.ts';
import type { Check, CheckFinding, Overlay } from './check.ts';
import { compare, type Delta, type IsOwnWork, isError } from './delta.ts';

const KIND = 'baselines';

/** Of the tree before a change, and of the tree after it, which is the next change's baseline. */
type Cached = [contentKey: string, findings: CheckFinding[]][];

/** What a scanner lets its own fixes do. */
export interface Allowances {
  isOwnWork?: IsOwnWork;
  /** The introduced findings that count against the change. */
  unexcused?(delta: Delta): CheckFinding[];
}

/** What each check of a checkout last found, by the content that it read. */
export class Baselines {
  private readonly cache: Cache;
  private readonly root: string;

  constructor(cache: Cache, root: string) {
    this.cache = cache;
    this.root = root;
  }

  private cached(check: string): Cached {
    return this.cache.get<Cached>(KIND, `${this.root}\n${check}`) ?? [];
  }

  get(check: string, key: string): CheckFinding[] | undefined {
    return new Map(this.cached(check)).get(key);
  }

  /** @param keptKey the one other entry that stays */
  put(check: string, key: string, findings: CheckFinding[], keptKey = key): void {
    const others = keptKey === key ? [] : this.cached(check).filter(([other]) => other === keptKey);
    this.cache.set(KIND, `${this.root}\n${check}`, [[key, findings], ...others]);
  }
}

/** One check with its findings on the files before the change. */
export class BaselinedCheck {
  readonly check: Check;
  private readonly base: Overlay;
  private readonly baselines: Baselines;
  private before?: { findings: CheckFinding[]; isCached: boolean };
  readonly label: string;

  /** @param base the files before the change */
  constructor(check: Check, base: Overlay, baselines: Baselines) {
    this.check = check;
    this.base = base;
    this.baselines = baselines;
    this.label = `check ${check.name}`;
  }

  private remember(overlay: Overlay, findings: CheckFinding[]): void {
    const [key, baseKey] = [overlay, this.base].map((files) => this.check.contentKey?.(files));
    if (key) this.baselines.put(this.check.name, key, findings, baseKey);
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
    const findings = key === undefined ? undefined : this.baselines.get(this.check.name, key);
    if (!findings) return this.refresh();
    this.before = { findings, isCached: true };
    return findings;
  }

  /** Runs the check on the files as the changes leave them. */
  async delta(overlay: Overlay, changes: readonly FileChange[], allowances: Allowances = {}): Promise<Delta> {
    const { isOwnWork, unexcused = ({ introduced }) => introduced } = allowances;
    const before = await this.baseline();
    const after = await this.check.findings(overlay);
    const delta = compare(before, after, changes, isOwnWork);
    if (!unexcused(delta).some(isError)) this.remember(overlay, after);
    // The tool may have been upgraded since, so a cached baseline can clear a change but never convict one.
    else if (this.before?.isCached) return compare(await this.refresh(), after, changes, isOwnWork);
    return delta;
  }
}
