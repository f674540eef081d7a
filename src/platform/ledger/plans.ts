// The tables of plans and their versions.
import type { Fix, Plan, PlanContent, PlanHeader, PlanPhase } from '../../core/index.ts';
import { compareText, planNameOf, required, sha256, tokenOf } from '../../core/index.ts';
import type { Blobs } from './blobs.ts';
import { type Database, Table } from './database.ts';

/** The current version of a plan. */
export interface Head {
  name: string;
  campaign: string;
  digest: string;
  phase: PlanPhase;
  /** The last version that passed the built-in checks and was shown. */
  checked: string | null;
  /** The commit that it was last validated on. */
  commit: string | null;
  /** Why it is parked, while it is. */
  problem: string | null;
  /** The owners, rule or folder that it is for, in a split campaign. */
  label: string;
}

export type PlanBinding = Omit<PlanHeader, 'files' | 'fixesDigest'>;

// Consecutive activities work on one plan, and a plan never changes.
const CACHED_PLANS = 2;

export class Plans extends Table {
  private readonly blobs: Blobs;
  private readonly recent = new Map<string, Plan>();

  constructor(database: Database, blobs: Blobs) {
    super(database);
    this.blobs = blobs;
  }

  private remember(plan: Plan): Plan {
    this.recent.delete(plan.digest);
    this.recent.set(plan.digest, plan);
    for (const digest of [...this.recent.keys()].slice(0, -CACHED_PLANS)) this.recent.delete(digest);
    return plan;
  }

  /** Stores the bytes of a version, which takes long for a large one. Nothing refers to them until `add`. */
  prepare(binding: PlanBinding, { files, fixes }: PlanContent): Plan {
    const header = this.blobs.batched(
      (): PlanHeader => ({
        ...binding,
        fixesDigest: this.blobs.putJson(fixes),
        files: [...files].sort(([a], [b]) => compareText(a, b)).map(([path, file]) => [path, this.blobs.putFile(file)]),
      }),
    );
    return { digest: sha256(JSON.stringify(header)), header, files, fixes };
  }

  /** Makes a prepared version the plan's current one. */
  add(plan: Plan): Plan {
    const { digest, header } = plan;
    const text = JSON.stringify(header);
    this.database.run('INSERT OR IGNORE INTO plans (digest, name, header) VALUES (?, ?, ?)', digest, header.name, text);
    const sql = `INSERT INTO heads (name, campaign, digest, phase) VALUES (?, ?, ?, 'planning')
      ON CONFLICT (name) DO UPDATE SET digest = excluded.digest, phase = iif(phase = 'waiting', 'planning', phase)`;
    this.database.run(sql, header.name, header.campaign, digest);
    return this.remember(plan);
  }

  markOffered(digest: string, ready: number): void {
    this.database.run('UPDATE plans SET ready = ? WHERE digest = ?', ready, digest);
  }

  /** How many ready fixes a version was offered with. Undefined if it has not been offered. */
  readyCount(digest: string): number | undefined {
    const sql = 'SELECT ready FROM plans WHERE digest = ?';
    return this.database.one<{ ready: number | null }>(sql, digest)?.ready ?? undefined;
  }

  header(digest: string): PlanHeader {
    const sql = 'SELECT header FROM plans WHERE digest = ?';
    const { header } = required(this.database.one<{ header: string }>(sql, digest), `Plan ${digest}`);
    if (sha256(header) !== digest) throw new Error(`The ledger is damaged: plan ${digest} has other content`);
    return JSON.parse(header) as PlanHeader;
  }

  fixes(digest: string): readonly Fix[] {
    return this.recent.get(digest)?.fixes ?? this.blobs.getJson<Fix[]>(this.header(digest).fixesDigest);
  }

  load(digest: string): Plan {
    const cached = this.recent.get(digest);
    if (cached) return this.remember(cached);
    const header = this.header(digest);
    const files = new Map(header.files.map(([path, version]) => [path, this.blobs.getFile(version)]));
    return this.remember({ digest, header, files, fixes: this.blobs.getJson<Fix[]>(header.fixesDigest) });
  }

  /** The digests of a plan's versions, the oldest first. */
  versions(name: string): string[] {
    return this.database.column('SELECT digest FROM plans WHERE name = ? ORDER BY rowid', name);
  }

  /** The digest of the version, current or not, that a token names. */
  digestOf(token: string): string | undefined {
    const name = planNameOf(token);
    return this.versions(name).find((digest) => tokenOf({ name, digest }) === token);
  }

  /** Whether any version of a plan had this finding's fix. */
  everHeld(name: string, n: number): boolean {
    return this.versions(name).some((digest) => this.fixes(digest).some((fix) => fix.n === n));
  }

  findHead(name: string): Head | undefined {
    return this.database.one<Head>('SELECT * FROM heads WHERE name = ?', name);
  }

  head(name: string): Head {
    return required(this.findHead(name), `Plan ${name}`);
  }

  current(name: string): Plan {
    return this.load(this.head(name).digest);
  }

  heads(campaign: string): Head[] {
    return this.database.all<Head>('SELECT * FROM heads WHERE campaign = ? ORDER BY rowid', campaign);
  }

  /** A closed plan stays closed. */
  updateHead(name: string, changes: Partial<Omit<Head, 'name' | 'campaign' | 'digest'>>): void {
    this.database.transaction(() => {
      const { phase, checked, commit, problem, label } = { ...this.head(name), ...changes };
      const sql = `UPDATE heads SET phase = ?, checked = ?, "commit" = ?, problem = ?, label = ?
        WHERE name = ? AND phase != 'closed'`;
      this.database.run(sql, phase, checked, commit, problem, label, name);
    });
  }
}
