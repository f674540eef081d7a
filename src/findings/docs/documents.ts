// Reads a snapshot's Markdown files. The ledger keeps one outline for each, so an unchanged file is parsed once.
import { isUtf8 } from 'node:buffer';
import { attempt, decode, FixError, sha256 } from '../../core/index.ts';
import { pathMatcher } from '../../plans/matching.ts';
import { isTestData, type Snapshot } from '../../platform/files/snapshot.ts';
import type { Cache } from '../../platform/ledger/database.ts';
import { type Outline, outlineOf } from '../../platform/parsers/markdown/outline.ts';
import { isMarkdown } from '../../platform/parsers/markdown/parse.ts';
import { installedBuild } from '../../platform/process/installation.ts';
import type { Gaps } from './breaks.ts';
import { joined } from './destinations.ts';

const DOCUMENT = /\.(mdx?|markdown|rst|adoc)$/i;
const READMES = ['README.md', 'readme.md', 'Readme.md', 'README.markdown', 'README.mdx'];
const CACHE_KIND = 'outline';

export type Document = { path: string; bytes: Buffer; text: string; outline: Outline };

interface Stored {
  /** Of the bytes, and of the program that read them. */
  digest: string;
  outline: Outline;
}

export class Documents {
  private readonly snapshot: Snapshot;
  private readonly cache: Cache;
  parsed = 0;
  private readonly documents = new Map<string, Document | FixError>();
  private readonly unsaved = new Map<string, Stored>();
  private readonly build = installedBuild().id;

  constructor(snapshot: Snapshot, cache: Cache) {
    this.snapshot = snapshot;
    this.cache = cache;
  }

  open(path: string): Document | FixError {
    return this.documents.getOrInsertComputed(path, () => {
      const bytes = this.snapshot.read(path);
      if (bytes instanceof FixError) return bytes;
      if (!isUtf8(bytes) || bytes.includes(0)) return new FixError('refused', 'it is not UTF-8 text');
      const text = decode(bytes);
      const key = `${this.snapshot.root}/${path}`;
      const digest = `${sha256(bytes)} ${this.build}`;
      const stored = this.cache.get<Stored>(CACHE_KIND, key);
      if (stored?.digest === digest) return { path, bytes, text, outline: stored.outline };
      const outline = attempt(() => outlineOf(path, text));
      if (outline instanceof FixError) return outline;
      this.parsed++;
      if (!this.snapshot.overlay.has(path)) this.unsaved.set(key, { digest, outline });
      return { path, bytes, text, outline };
    });
  }

  /** The Markdown file that GitHub shows for a file or folder. */
  pageAt(target: string): Document | undefined {
    const { snapshot } = this;
    const names = snapshot.folders.has(target) ? READMES.map((name) => joined(target, name) as string) : [target];
    const path = names.map((name) => snapshot.follow(name) ?? '').find(snapshot.isFile);
    const page = path && isMarkdown(path) ? this.open(path) : undefined;
    return page instanceof FixError ? undefined : page;
  }

  /** The documentation among them, in path order. What is passed over goes to `gaps`. */
  all(ignored: readonly string[], gaps: Gaps): Document[] {
    const isIgnored = pathMatcher(ignored);
    const documents: Document[] = [];
    for (const file of [...this.snapshot.entries.keys()].filter((name) => DOCUMENT.test(name)).sort()) {
      if (this.snapshot.entries.get(file) === 'link') continue;
      if (isIgnored(file)) gaps.add('.', 'documents that the settings ignore', file);
      else if (isTestData(file)) gaps.add('.', 'test data and vendored documents', file);
      else if (!isMarkdown(file)) gaps.add('.', 'documents that are not Markdown', file);
      else {
        const document = this.open(file);
        if (document instanceof FixError) gaps.add('.', `documents that cannot be read (${document.message})`, file);
        else documents.push(document);
      }
    }
    for (const { path, outline } of documents)
      if (outline.mdxError) gaps.add(path, 'read as Markdown, since it is not plain MDX', outline.mdxError);
    return documents;
  }

  save(): void {
    if (this.unsaved.size) this.cache.setAll(CACHE_KIND, this.unsaved);
  }
}
