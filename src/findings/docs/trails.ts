import { decode, folderOf } from '../../core/index.ts';
import type { Link } from '../../platform/parsers/markdown/outline.ts';
import { HEADINGS, hasAnchor } from './anchors.ts';
import type { AuditContext } from './breaks.ts';
import { anchorOf, type Destination, escapeUrl, pathLike, targetOf } from './destinations.ts';
import type { Document } from './documents.ts';
import type { History } from './history.ts';
import { Renames } from './renames.ts';

/** A link that does not resolve as GitHub would resolve it. */
export interface Suspect {
  document: Document;
  link: Link;
  destination: Destination;
  target: string;
}

/** Follows links through a history, to where their files and headings are now. */
export class Trails {
  private readonly context: AuditContext;
  private readonly history: History;
  private readonly headings: Renames;

  constructor(context: AuditContext, history: History) {
    this.context = context;
    this.history = history;
    this.headings = new Renames(history, HEADINGS);
  }

  /** Where the target is now, whether it moved, the document did, or both. */
  private placesOf({ document, link, destination, target }: Suspect): string[] | undefined {
    const { history } = this;
    const places = history.successorsOf(target);
    const move = history.versionsOf(document.path).find(({ path }) => folderOf(path) !== folderOf(document.path));
    const earlier = move && decode(history.bytesOf(move)).includes(document.text.slice(link.start, link.end));
    const oldTarget = earlier ? targetOf(move.path, destination) : undefined;
    const left = move && oldTarget !== undefined ? history.placesNow(oldTarget, move.step) : [];
    return left.length ? [...new Set([...left, ...(places ?? [])])] : places;
  }

  /** What became of a fragment that the page at `place` lacks. */
  private fragmentsAt(place: string, destination: Destination): string[] | undefined {
    const page = destination.fragment ? this.context.documents.pageAt(place) : undefined;
    const anchor = anchorOf(destination);
    if (!page || hasAnchor(page.outline, anchor)) return undefined;
    return this.headings.successorsOf(page.path, anchor.toLowerCase())?.map((name) => `#${escapeUrl(name)}`);
  }

  private urlsFor(suspect: Suspect): string[] | undefined {
    const { document, destination, target } = suspect;
    const { path, query, fragment } = destination;
    if (this.context.snapshot.has(target))
      return this.fragmentsAt(target, destination)?.map((each) => path + query + each);
    return this.placesOf(suspect)?.flatMap((place) => {
      const way = escapeUrl(pathLike(path, folderOf(document.path), place));
      const renamed = this.fragmentsAt(place, destination);
      // A lost heading must not keep the link from its page. It is a finding of its own afterwards.
      return (renamed?.length ? renamed : [fragment]).map((each) => way + query + each);
    });
  }

  /** The URLs that each link could now have. Undefined for one that never resolved in this history. */
  follow(suspects: readonly Suspect[]): Map<Suspect, string[] | undefined> {
    const { history } = this;
    const { snapshot, documents } = this.context;
    const citing = new Set(suspects.map(({ document }) => document.path));
    history.fetch([...citing].flatMap((file) => history.versionsOf(file).find(({ path }) => path !== file) ?? []));
    const targets = new Set(suspects.flatMap(({ target, destination }) => (destination.fragment ? target : [])));
    const present = [...targets].flatMap((each) => (snapshot.has(each) ? each : (history.successorsOf(each) ?? [])));
    this.headings.prepare(present.flatMap((target) => documents.pageAt(target)?.path ?? []));
    return new Map(suspects.map((suspect) => [suspect, this.urlsFor(suspect)]));
  }
}
