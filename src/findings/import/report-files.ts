// Finds the files that one report names, and the bytes that its positions address.
import { hash } from 'node:crypto';
import { attempt, FixError, InputError, orThrow, revisionOf, sha256, withLf } from '../../core/index.ts';
import type { DiskFile, WritableFiles } from '../../platform/files/tree.ts';
import * as git from '../../platform/git/queries.ts';
import { modifiedSince, uncommittedFiles } from '../../platform/git/queries.ts';
import type { FileDigest, Report } from '../reports/report.ts';
import { ReportPaths } from './report-paths.ts';
import { type ReportMemory, SeenFile, type Sight } from './seen-file.ts';

/** Where and when a report was made. */
export interface Origin {
  /** The folder that the command was given in. */
  directory: string;
  sourceRoot?: string;
  writtenAt?: number;
  /** The commit that the person says it was made on. */
  revision?: string;
  /** Set when Remedy has just run the producer on these very files. */
  justMade?: boolean;
  memory?: ReportMemory;
}

function hasDigest(bytes: Buffer, { algorithm, hex }: FileDigest): boolean {
  if (algorithm !== 'git-blob') return hash(algorithm, bytes) === hex.toLowerCase();
  const object = Buffer.concat([Buffer.from(`blob ${bytes.length}\0`), bytes]);
  return ['sha1', 'sha256'].some((name) => hash(name, object).startsWith(hex));
}

const withoutCr = (bytes: Buffer): string => withLf(bytes.toString('latin1'));

export class ReportFiles {
  private readonly report: Report;
  private readonly origin: Origin;
  private readonly disk: WritableFiles;
  private readonly paths: ReportPaths;
  private readonly realPaths = new Map<string, string | FixError>();
  private readonly byWrittenPath = new Map<string, SeenFile | FixError>();
  private readonly byRealPath = new Map<string, SeenFile>();
  private readonly root: string;
  private readonly commit?: string;
  private committed?: Map<string, Buffer>;
  private differing?: Set<string>;
  private edited?: Set<string>;

  constructor(report: Report, origin: Origin, disk: WritableFiles) {
    this.report = report;
    this.origin = origin;
    this.disk = disk;
    this.root = disk.tree.root;
    this.paths = new ReportPaths(report, origin, disk.tree);
    const revision = origin.justMade ? undefined : (origin.revision ?? report.revision);
    this.commit = revision && git.commitNamed(this.root, revision);
    if (origin.revision && revision && !this.commit)
      throw new InputError(`--report-revision: ${revision} is not a commit of this repository; fetch it first`);
  }

  see(written: string): SeenFile | FixError {
    return this.byWrittenPath.getOrInsertComputed(written, () => {
      const real = this.realPathOf(written);
      if (real instanceof FixError) return real;
      return attempt(() => this.byRealPath.getOrInsertComputed(real, () => this.open(real, written)));
    });
  }

  require(written: string): SeenFile {
    return orThrow(this.see(written));
  }

  /** Every file that `see` has returned. */
  seen(): Iterable<SeenFile> {
    return this.byRealPath.values();
  }

  seenAt(real: string): SeenFile | undefined {
    return this.byRealPath.get(real);
  }

  /** For a file that cannot be fixed: its path in the repository if it has one. */
  displayPath(written: string): string {
    const real = this.realPathOf(written);
    return typeof real === 'string' ? real : written;
  }

  /** The bytes seen at a real path that `see` has returned. */
  bytesAt(real: string): Buffer | null {
    const file = this.byRealPath.get(real);
    return file?.exists ? file.text.bytes : null;
  }

  /** Whether more than its date says that a file changed after the report was written. A checkout changes only dates. */
  wasEdited({ path, freshness }: SeenFile): boolean {
    if (freshness !== 'outdated') return freshness === 'changed';
    this.edited ??= new Set([...uncommittedFiles(this.root), ...modifiedSince(this.root, this.origin.writtenAt ?? 0)]);
    return this.edited.has(path);
  }

  private realPathOf(written: string): string | FixError {
    return this.realPaths.getOrInsertComputed(written, () => attempt(() => this.paths.resolve(written)));
  }

  private open(real: string, written: string): SeenFile {
    const file = this.disk.require(real);
    const { bytes = null, freshness = 'proved', doubt } = file ? this.sightOf(real, written, file) : {};
    const answers = new Map<string, boolean>();
    const holds = (revision: string): boolean =>
      revision === revisionOf([[real, bytes && sha256(bytes)]]) ||
      (!!bytes && !!git.fileAtCommit(this.root, revision, real)?.equals(bytes));
    const isAt = (revision?: string): boolean => !!revision && answers.getOrInsertComputed(revision, holds);
    return new SeenFile(real, bytes, freshness, isAt, doubt);
  }

  /** Which bytes the report saw, going by the strongest evidence that there is. */
  private sightOf(real: string, written: string, { bytes: now, stats }: DiskFile): Sight {
    const { justMade, memory, revision, writtenAt = Infinity } = this.origin;
    const source = this.report.sources?.get(written);
    if (source !== undefined) return { bytes: embeddedBytes(real, source, now), freshness: 'proved' };
    const digest = this.report.digests?.get(written);
    if (justMade || (digest && hasDigest(now, digest))) return { bytes: now, freshness: 'proved' };
    const committed = this.atCommit(real, now);
    const recalled = committed && revision ? undefined : memory?.recall(real, now);
    const hashed = digest && [committed, recalled?.bytes].find((bytes) => bytes && hasDigest(bytes, digest));
    const strongestFirst: (Sight | false | '' | undefined)[] = [
      hashed && { bytes: hashed, freshness: 'proved' },
      digest && { bytes: recalled?.bytes ?? now, freshness: 'changed' },
      revision && committed && { bytes: committed, freshness: 'vouched' },
      recalled,
      // The report's own commit and its date prove nothing, since it may have seen uncommitted work. They can disprove.
      committed && !committed.equals(now) && { bytes: now, freshness: 'changed', doubt: this.differs(real) },
      stats.mtimeMs > writtenAt && { bytes: now, freshness: 'outdated' },
    ];
    return strongestFirst.find(Boolean) || { bytes: now, freshness: 'unproven' };
  }

  private differs(real: string): FixError {
    const commit = this.commit?.slice(0, 12);
    const advice = `if the scan saw no uncommitted work, pass --report-revision ${commit}, and otherwise scan with --scan`;
    return new FixError('stale', `${real} differs from the commit that the report names; ${advice}`);
  }

  private atCommit(real: string, now: Buffer): Buffer | undefined {
    const { root, commit } = this;
    if (!commit) return undefined;
    this.committed ??= git.filesAtCommit(root, commit, this.namedFiles());
    const stored = this.committed.get(real);
    if (!stored || stored.includes('\r\n') || !now.includes('\r\n')) return stored;
    // Git may store LF for what it checks out as CRLF, and producers read checkouts.
    this.differing ??= git.differingFrom(root, commit);
    return this.differing.has(real) ? git.checkedOutAt(root, commit, real) : now;
  }

  private namedFiles(): string[] {
    const written = new Set<string>();
    for (const { path, fixes } of this.report.findings) {
      written.add(path);
      for (const { edits } of fixes) for (const edit of edits) written.add(edit.path ?? path);
    }
    return [...written].map((path) => this.realPathOf(path)).filter((real) => typeof real === 'string');
  }
}

function embeddedBytes(real: string, source: string, now: Buffer): Buffer {
  const bytes = Buffer.from(source);
  // What a producer embeds may have lost the file's BOM, and has U+FFFD for each byte that is not UTF-8.
  if (bytes.equals(now) || [source, `\ufeff${source}`].includes(now.toString())) return now;
  if (withoutCr(bytes) !== withoutCr(now)) return bytes;
  const advice = 'make a new report on this checkout';
  throw new FixError('stale', `${real} had other line ends where the report was made; ${advice}`);
}
