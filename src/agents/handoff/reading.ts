// Chooses the documents that an agent should read about a file or folder.
import path from 'node:path';
import { folderOf, foldersAround } from '../../core/index.ts';
import { codeSpansOf } from '../../findings/docs/citations.ts';
import { destinationOf, joined, targetOf } from '../../findings/docs/destinations.ts';
import type { Document } from '../../findings/docs/documents.ts';
import { classify } from '../../findings/routing/classify.ts';
import { pathMatcher } from '../../plans/matching.ts';
import type { Snapshot } from '../../platform/files/snapshot.ts';

type Guide = { path: string; forAgents: boolean; covers: (file: string) => boolean };

export interface Reading {
  /** The most specific first. */
  documents: string[];
  humanDoc?: string;
  /** Whether a document links to the target or cites its path. */
  isCited: boolean;
}

/** The current documents of a repository, and what each is about. Archives and records guide nobody. */
export class Library {
  private readonly guides: Guide[] = [];
  private readonly byFolder: Map<string, Guide[]>;
  /** For each file and folder, how often each document refers to it or into it. */
  private readonly references = new Map<string, Map<string, number>>();

  constructor(snapshot: Snapshot, documents: readonly Document[]) {
    for (const document of documents) {
      const { lifecycle, forAgents, covers, frozenAt } = classify(document.path, document.outline.frontmatter);
      if (lifecycle !== 'active' || frozenAt) continue;
      this.guides.push({ path: document.path, forAgents, covers: pathMatcher(covers.filter(Boolean)) });
      const linked = document.outline.links.map(({ url }) => targetOf(document.path, destinationOf(url)));
      const cited = [...codeSpansOf(document)].flatMap(({ code }) =>
        /^\S+[/.]\S*$/.test(code) ? joined('', code) : [],
      );
      for (const target of [...linked, ...cited])
        if (target && target !== document.path && snapshot.has(target)) this.refer(document.path, target);
    }
    this.byFolder = Map.groupBy(this.guides, (guide) => folderOf(guide.path));
  }

  private refer(document: string, target: string): void {
    for (const name of [target, ...foldersAround(target)].filter(Boolean)) {
      const counts = this.references.getOrInsertComputed(name, () => new Map<string, number>());
      counts.set(document, (counts.get(document) ?? 0) + 1);
    }
  }

  about(target: string): Reading {
    const folders = [target, ...foldersAround(target), '.github'];
    const around = folders.flatMap((folder) => this.byFolder.get(folder) ?? []);
    const named = (name: RegExp): Guide[] => around.filter((guide) => name.test(path.posix.basename(guide.path)));
    const covering = this.guides.filter(({ covers }) => covers(target));
    const readmes = named(/^readme\./i);
    const citing = [...(this.references.get(target) ?? [])].sort((a, b) => b[1] - a[1]).map(([document]) => document);
    const agentGuides = [...covering.filter(({ forAgents }) => forAgents), ...named(/^(agents|claude)\./i)];
    const first = [...agentGuides, ...covering, ...readmes];
    const documents = [...first, ...named(/^contributing\./i)].map((guide) => guide.path);
    const humanDoc = [...covering, ...readmes].find(({ forAgents }) => !forAgents)?.path;
    return { documents: [...new Set([...documents, ...citing])], humanDoc, isCited: citing.length > 0 };
  }
}
