// Tells whether a text is from before a campaign's fixes or from after them.
import { NO_BYTES } from '../../core/index.ts';
import type { Blobs } from '../../platform/ledger/blobs.ts';
import type { LandedChange } from '../landed.ts';

// A shorter line, such as a closing brace, is in too many files to be evidence.
const TELLING_LENGTH = 8;
/** A shorter line is in the templates of unrelated files too. */
export const DISTINCTIVE_LENGTH = 30;
const COPIED_SHARE = 0.75;

export const trimmedLines = (text: string): string[] => text.split('\n').map((line) => line.trim());

/** What a campaign did to one file. Its bytes are loaded only when a question needs them. */
export class Rewrite implements LandedChange {
  private readonly blobs: Pick<Blobs, 'get'>;
  readonly path: string;
  readonly before: string | null;
  readonly after: string | null;
  private loaded?: Buffer;
  private compared?: { removed: string[]; added: string[] };

  constructor(blobs: Pick<Blobs, 'get'>, { path, before, after }: LandedChange) {
    this.blobs = blobs;
    [this.path, this.before, this.after] = [path, before, after];
  }

  private bytes(digest: string | null): Buffer {
    return digest ? this.blobs.get(digest) : NO_BYTES;
  }

  get old(): Buffer {
    this.loaded ??= this.bytes(this.before);
    return this.loaded;
  }

  get new(): Buffer {
    return this.bytes(this.after);
  }

  hadAny(lines: ReadonlySet<string>): boolean {
    return trimmedLines(this.old.toString()).some((line) => line.length >= DISTINCTIVE_LENGTH && lines.has(line));
  }

  /** Whether most of a text's lines are the old text's. */
  resembles(lines: readonly string[]): boolean {
    const was = new Set(trimmedLines(this.old.toString()));
    const telling = lines.filter((line) => line.length >= TELLING_LENGTH);
    return telling.filter((line) => was.has(line)).length >= telling.length * COPIED_SHARE;
  }

  /** The lines that only the old text has, and those that only the new one has. */
  get lines(): { removed: string[]; added: string[] } {
    if (this.compared) return this.compared;
    const [was, is] = [this.old, this.new].map((bytes) => new Set(trimmedLines(bytes.toString())));
    const onlyIn = (own?: Set<string>, other?: Set<string>): string[] =>
      [...(own ?? [])].filter((line) => line.length >= TELLING_LENGTH && !other?.has(line));
    this.compared = { removed: onlyIn(was, is), added: onlyIn(is, was) };
    return this.compared;
  }
}

/** A line that a fix took away, with the change that took it. */
export type OldLine = { line: number; source: Rewrite };

/** Tells whether a text is from before some rewrites or from after them. */
export class Traces {
  private readonly removed = new Map<string, Rewrite>();
  private readonly added = new Set<string>();

  constructor(rewrites: readonly Rewrite[]) {
    for (const rewrite of rewrites) {
      for (const line of rewrite.lines.removed) this.removed.set(line, rewrite);
      for (const line of rewrite.lines.added) this.added.add(line);
    }
  }

  oldLineIn(lines: readonly string[]): OldLine | undefined {
    const index = lines.findIndex((line) => this.removed.has(line));
    return index < 0 ? undefined : { line: index + 1, source: this.removed.get(lines[index] as string) as Rewrite };
  }

  hasNewLine(lines: readonly string[]): boolean {
    return lines.some((line) => this.added.has(line));
  }

  /** Whether the lines show all that the fixes added. */
  areAllIn(lines: readonly string[]): boolean {
    const present = new Set(lines);
    return [...this.added].every((line) => present.has(line));
  }
}
