import { attempt, FixError } from '../../core/errors.ts';
import type { Freshness } from '../../core/model/records.ts';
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
  constructor(
    path: string,
    bytes: Buffer | null,
    freshness: Freshness,
    isAt: (revision: string | undefined) => boolean,
    doubt?: FixError,
  ) {
    this.path = path;
    this.freshness = freshness;
    this.isAt = isAt;
    this.doubt = doubt;
    this.exists = bytes !== null;
    this.text = new SourceText(bytes ?? Buffer.alloc(0));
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
