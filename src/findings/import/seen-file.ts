// A file as its report saw it, and the ledger's memory of that.
import { attempt, FixError, type Freshness, NO_BYTES, type ReportedFiles, sha256 } from '../../core/index.ts';
import type { Ledger } from '../../platform/ledger/ledger.ts';
import { findHunk, type Passage } from '../reports/passages.ts';
import type { Hunk } from '../reports/report.ts';
import { SourceText } from '../reports/source-text.ts';

const ADVICE = 'make a new report, or name the commit that it was made on with --report-revision';

/** One file as its report saw it. */
export class SeenFile {
  readonly path: string;
  public freshness: Freshness;
  readonly isAt: (revision: string | undefined) => boolean;
  public doubt?: FixError;
  readonly exists: boolean;
  readonly text: SourceText;
  private readonly hunks = new Map<Hunk, Passage | FixError>();

  /**
   * @param path its real path, relative to the repository's root
   * @param isAt whether a commit, or the digest of this one file, is known to hold these same bytes
   * @param doubt set when the report's positions cannot be believed: the outcome of each finding that has nothing else
   */
  constructor(path: string, bytes: Buffer | null, freshness: Freshness, isAt: SeenFile['isAt'], doubt?: FixError) {
    this.path = path;
    this.freshness = freshness;
    this.isAt = isAt;
    this.doubt = doubt;
    this.exists = bytes !== null;
    this.text = new SourceText(bytes ?? NO_BYTES);
    if (freshness === 'changed') this.condemn('its hash differs');
    if (freshness !== 'outdated') return;
    this.doubt = new FixError('stale', `${path} was modified after the report was written; ${ADVICE}`);
  }

  /** One statement of the report that is false of these bytes puts all its other positions in doubt. */
  condemn(cause: string): void {
    if (this.freshness === 'proved' || (this.freshness === 'changed' && this.doubt)) return;
    this.doubt ??= new FixError('stale', `${this.path} is not the file that the report saw (${cause}); ${ADVICE}`);
    this.freshness = 'changed';
  }

  /** Throws FixError. A hunk is sought once, however many edits it has. */
  passageOf(hunk: Hunk): Passage {
    const passage = this.hunks.getOrInsertComputed(hunk, () => attempt(() => findHunk(this.text, hunk, !this.doubt)));
    if (passage instanceof FixError) throw (!hunk.text && this.doubt) || passage;
    return passage;
  }
}

export type Sight = { bytes: Buffer; freshness: Freshness; doubt?: FixError };

/** The bytes that one report was read against before, so that it stays usable after Remedy has landed part of it. */
export class ReportMemory {
  private readonly ledger: Ledger;
  private readonly repository: string;
  private readonly key: string;
  private readonly sights: Map<string, ReportedFiles[number][1]>;

  constructor(ledger: Ledger, repository: string, report: Uint8Array) {
    this.ledger = ledger;
    this.repository = repository;
    this.key = `${repository} ${sha256(report)}`;
    this.sights = new Map(ledger.reportedFiles.get(this.key));
  }

  /** Undefined unless the file holds those bytes still, or only Remedy has changed it since. */
  recall(path: string, now: Buffer): Sight | undefined {
    const [digest, freshness] = this.sights.get(path) ?? [];
    if (!digest || !freshness) return undefined;
    const current = sha256(now);
    if (current === digest) return freshness === 'outdated' ? undefined : { bytes: now, freshness };
    const bytes =
      this.ledger.transitions.between(this.repository, path, digest, current) && this.ledger.blobs.find(digest);
    return bytes && { bytes, freshness };
  }

  /** The bytes themselves are stored with the findings. */
  keep(files: Iterable<SeenFile>): void {
    for (const { path, exists, text, freshness, doubt } of files) {
      // A commit that was named once, perhaps wrongly, must not speak for a later run that names none.
      if (exists && freshness !== 'vouched')
        this.sights.set(path, [sha256(text.bytes), doubt ? 'outdated' : freshness]);
    }
    this.ledger.reportedFiles.set(this.key, [...this.sights]);
  }
}
