import fs from 'node:fs';
import path from 'node:path';
import { getOrAdd } from '../contracts/collections.js';
import { attempt, FixError } from '../contracts/errors.js';
import { revisionOf } from '../contracts/file-state.js';
import { sha256 } from '../contracts/hash.js';
import type { Report } from '../reports/report.js';
import { SourceText } from '../reports/source-text.js';
import { fileAtCommit } from '../workspace/git.js';
import { isWithin } from '../workspace/tree.js';
import type { WritableFiles } from '../workspace/writable.js';

/** Where and when a report was made. */
export interface Origin {
  /** The folder that the command was given in. */
  directory: string;
  sourceRoot?: string;
  writtenAt?: number;
}

/** One file as its report saw it. */
export interface SeenFile {
  /** Its real path, relative to the repository's root. */
  path: string;
  exists: boolean;
  text: SourceText;
  /** `proved`: these are the bytes that the producer saw. Without proof, time can only show them to be `outdated`. */
  freshness: 'proved' | 'unproven' | 'outdated';
  /** Whether a commit, or the digest of this one file, is known to hold these same bytes. */
  isAt(revision: string | undefined): boolean;
}

/** Finds the files that one report names, and the bytes that its positions address. */
export class ReportFiles {
  private readonly byWrittenPath = new Map<string, SeenFile | FixError>();
  private readonly byRealPath = new Map<string, SeenFile>();

  constructor(
    private readonly report: Report,
    private readonly origin: Origin,
    private readonly disk: WritableFiles,
  ) {}

  see(written: string): SeenFile | FixError {
    return getOrAdd(this.byWrittenPath, written, () =>
      attempt(() => {
        const real = this.realPathOf(written);
        return getOrAdd(this.byRealPath, real, () => this.open(real, this.report.sources?.get(written)));
      }),
    );
  }

  require(written: string): SeenFile {
    const file = this.see(written);
    if (file instanceof FixError) throw file;
    return file;
  }

  /** For a file that cannot be fixed: its path in the repository if it has one. */
  displayPath(written: string): string {
    const real = attempt(() => this.realPathOf(written));
    return typeof real === 'string' ? real : written;
  }

  /** The bytes seen at a real path that `see` has returned. */
  bytesAt(real: string): Buffer | null {
    const file = this.byRealPath.get(real);
    return file?.exists ? file.text.bytes : null;
  }

  private realPathOf(written: string): string {
    if (!written || written.includes('\0')) throw new FixError('refused', 'the report names no file for it');
    const { tree } = this.disk;
    const { directory, sourceRoot } = this.origin;
    const madeIn = sourceRoot && path.resolve(directory, sourceRoot);
    const relative =
      madeIn && path.isAbsolute(written) && isWithin(madeIn, written) ? path.relative(madeIn, written) : written;
    const bases = madeIn && isWithin(tree.root, madeIn) && fs.existsSync(madeIn) ? [madeIn] : [directory, tree.root];
    const candidates = [...new Set(bases.map((base) => path.resolve(base, relative)))];
    const file =
      (candidates.length > 1 && candidates.find((candidate) => fs.existsSync(candidate))) || (candidates[0] as string);
    const real = attempt(() => tree.contain(file));
    if (typeof real === 'string') return real;
    const hint = isWithin(tree.root, file)
      ? ''
      : '; if the report was made elsewhere, name that folder with --source-root';
    throw new FixError('refused', `${written}: ${real.message}${hint}`);
  }

  private open(real: string, embedded: string | undefined): SeenFile {
    const file = this.disk.require(real);
    const onDisk = new SourceText(file?.bytes ?? Buffer.alloc(0));
    const verdicts = new Map<string, boolean>();
    const holds = (revision: string): boolean =>
      revision === revisionOf([[real, file && sha256(file.bytes)]]) ||
      (fileAtCommit(this.disk.tree.root, revision, real)?.equals(onDisk.bytes) ?? false);
    const isAt = (revision?: string): boolean => !!revision && getOrAdd(verdicts, revision, () => holds(revision));
    const seen = { path: real, exists: file !== null, isAt };
    if (file && embedded !== undefined && onDisk.isText) {
      const bytes = Buffer.from(embedded);
      return { ...seen, text: bytes.equals(file.bytes) ? onDisk : new SourceText(bytes), freshness: 'proved' };
    }
    const outdated = file && file.stats.mtimeMs > (this.origin.writtenAt ?? Number.POSITIVE_INFINITY);
    return { ...seen, text: onDisk, freshness: outdated ? 'outdated' : 'unproven' };
  }
}
