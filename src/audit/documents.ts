import { isUtf8 } from 'node:buffer';
import { getOrAdd } from '../contracts/collections.js';
import { FixError } from '../contracts/errors.js';
import { sha256 } from '../contracts/hash.js';
import type { Ledger } from '../ledger/ledger.js';
import { type Outline, outlineOf } from '../markdown/outline.js';
import { installedBuild } from '../runtime/installation.js';
import { decode, type Snapshot } from '../snapshot/snapshot.js';

const MEMO = 'outline';

export interface Document {
  path: string;
  bytes: Buffer;
  text: string;
  outline: Outline;
}

interface Stored {
  /** Of the bytes, and of the program that read them. */
  digest: string;
  outline: Outline;
}

/** A snapshot's Markdown files. The ledger keeps one outline for each, so an unchanged file is parsed once. */
export class Documents {
  parsed = 0;
  private readonly documents = new Map<string, Document | FixError>();
  private readonly unsaved = new Map<string, Stored>();
  private readonly build = installedBuild().id;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly ledger: Ledger,
  ) {}

  open(path: string): Document | FixError {
    return getOrAdd(this.documents, path, () => {
      const bytes = this.snapshot.read(path);
      if (bytes instanceof FixError) return bytes;
      if (!isUtf8(bytes) || bytes.includes(0)) return new FixError('refused', 'it is not UTF-8 text');
      const text = decode(bytes);
      const key = `${this.snapshot.root}/${path}`;
      const digest = `${sha256(bytes)} ${this.build}`;
      const stored = this.ledger.memos.get<Stored>(MEMO, key);
      if (stored?.digest === digest) return { path, bytes, text, outline: stored.outline };
      const outline = outlineOf(path, text);
      this.parsed++;
      if (!this.snapshot.overlay.has(path)) this.unsaved.set(key, { digest, outline });
      return { path, bytes, text, outline };
    });
  }

  save(): void {
    if (!this.unsaved.size) return;
    this.ledger.transaction(() => {
      for (const [key, stored] of this.unsaved) this.ledger.memos.set(MEMO, key, stored);
    });
  }
}
