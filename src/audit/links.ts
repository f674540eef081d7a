import { FixError } from '../contracts/errors.js';
import type { Link, Outline } from '../markdown/outline.js';
import { isMarkdown } from '../markdown/parse.js';
import { decode, folderOf } from '../snapshot/snapshot.js';
import { HEADINGS, hasAnchor, siteMayHaveAnchor } from './anchors.js';
import type { AuditContext, Break } from './breaks.js';
import { anchorOf, type Destination, destinationOf, escapeUrl, joined, pathLike, targetOf } from './destinations.js';
import type { Document } from './documents.js';
import { Renames } from './renames.js';
import { hasAssembledSite, sitePages } from './sites.js';

const TEMPLATED = /\{\{|\{%|\$\{|<%|^[$%{]\w*[A-Z_]{3}|^\{\w+\}/;
const ROUTES = 'links that a site generator resolves';
const IMAGE = /\.(png|jpe?g|gif|svg|webp)$/i;
const READMES = ['README.md', 'readme.md', 'Readme.md', 'README.markdown', 'README.mdx'];

/** A link that does not resolve as GitHub would resolve it. */
interface Suspect {
  document: Document;
  link: Link;
  destination: Destination;
  target: string;
}

class LinkAudit {
  private readonly isSitePage: (document: string) => boolean;
  private isAssembled?: boolean;
  private renames?: Renames;

  constructor(private readonly context: AuditContext) {
    this.isSitePage = sitePages(context.snapshot);
  }

  private get headings(): Renames {
    this.renames ??= new Renames(this.context.history(), HEADINGS);
    return this.renames;
  }

  /** The Markdown file that GitHub shows for a file or folder. */
  private pageAt(target: string): { path: string; outline: Outline } | undefined {
    const { snapshot, documents } = this.context;
    const names = snapshot.folders.has(target) ? READMES.map((name) => joined(target, name) as string) : [target];
    const path = names.map((name) => snapshot.follow(name) ?? '').find(snapshot.isFile);
    const page = path && isMarkdown(path) ? documents.open(path) : undefined;
    return page instanceof FixError ? undefined : page;
  }

  private suspectOf(document: Document, link: Link): Suspect | undefined {
    const { snapshot, gaps } = this.context;
    const skip = (reason: string): undefined => void gaps.add(document.path, reason, link.url);
    if (TEMPLATED.test(link.url)) return skip(ROUTES);
    const destination = destinationOf(link.url);
    const written = targetOf(document.path, destination);
    const target = written === undefined ? undefined : snapshot.follow(written);
    if (target === undefined) return skip('links that lead out of the repository');
    if (!snapshot.has(target)) return { document, link, destination, target };
    if (destination.fragment.length < 2) return undefined;
    const page = this.pageAt(target);
    if (page)
      return hasAnchor(page.outline, anchorOf(destination)) ? undefined : { document, link, destination, target };
    return /^#L\d/.test(destination.fragment) ? undefined : skip('fragments of files that are not read as Markdown');
  }

  /** For a target that history never held. */
  private isRoute({ document, destination, target }: Suspect): boolean {
    const { snapshot } = this.context;
    const stem = target.replace(/\.html?$/, '');
    if (['.md', '.mdx', '/index.md', '/index.mdx'].some((ending) => snapshot.has(stem + ending))) return true;
    this.isAssembled ??= hasAssembledSite(snapshot);
    if (this.isAssembled && document.path.includes('/') && (isMarkdown(target) || IMAGE.test(target))) return true;
    const isFileName = /\.(?!html?$)[a-z]\w*$/i.test(destination.path);
    const isRooted = destination.path.startsWith('/');
    if (this.isSitePage(document.path)) return isRooted || !isFileName || /^[@~]/.test(destination.path);
    // The generator may live in another repository, and then only the link's own form gives it away.
    const isForeign = !snapshot.folders.has(target.split('/')[0] as string);
    if (isFileName) return isRooted && isForeign && IMAGE.test(target);
    return isRooted && (isForeign || document.outline.frontmatter !== undefined);
  }

  /** Where the target is now, whether it moved, the document did, or both. Undefined if it never resolved. */
  private placesOf({ document, link, destination, target }: Suspect): string[] | undefined {
    const history = this.context.history();
    const places = history.successorsOf(target);
    const move = history.versionsOf(document.path).find(({ path }) => folderOf(path) !== folderOf(document.path));
    const earlier = move && decode(history.bytesOf(move)).includes(document.text.slice(link.start, link.end));
    const oldTarget = earlier ? targetOf(move.path, destination) : undefined;
    const left = move && oldTarget !== undefined ? history.placesNow(oldTarget, move.step) : [];
    return left.length ? [...new Set([...left, ...(places ?? [])])] : places;
  }

  private missingFile(suspect: Suspect, ignored: ReadonlySet<string>): Break | undefined {
    const { document, link, destination, target } = suspect;
    const { gaps, isGenerated } = this.context;
    const places = this.placesOf(suspect);
    if (!places?.length && (ignored.has(target) || isGenerated(target)))
      return void gaps.add(document.path, 'links to files that a build writes', link.url);
    if (!places && this.isRoute(suspect)) return void gaps.add(document.path, ROUTES, link.url);
    const urls = (places ?? []).flatMap((place) => {
      const path = escapeUrl(pathLike(destination.path, folderOf(document.path), place));
      const page = destination.fragment ? this.pageAt(place) : undefined;
      const isGone = page && !hasAnchor(page.outline, anchorOf(destination));
      const renamed = isGone ? this.fragmentsFor(page.path, destination) : undefined;
      // A lost heading must not keep the link from its page. It is a finding of its own afterwards.
      return (renamed?.length ? renamed : [destination.fragment]).map((each) => path + destination.query + each);
    });
    return breakOf(suspect, `${target} does not exist`, urls);
  }

  private fragmentsFor(page: string, destination: Destination): string[] | undefined {
    return this.headings.successorsOf(page, anchorOf(destination).toLowerCase())?.map((name) => `#${escapeUrl(name)}`);
  }

  private missingAnchor(suspect: Suspect): Break | undefined {
    const { document, link, destination, target } = suspect;
    const { path, outline } = this.pageAt(target) as Document;
    const anchor = anchorOf(destination);
    const fragments = this.fragmentsFor(path, destination);
    if (!fragments && this.isSitePage(path) && (outline.hasIncludes || siteMayHaveAnchor(outline, anchor)))
      return void this.context.gaps.add(document.path, 'anchors that a site generator may add', link.url);
    const urls = (fragments ?? []).map((fragment) => destination.path + destination.query + fragment);
    return breakOf({ ...suspect, target: path }, `${path} has no heading or anchor #${anchor}`, urls);
  }

  run(documents: readonly Document[]): Break[] {
    const { snapshot } = this.context;
    const suspects = documents.flatMap((document) =>
      document.outline.links.flatMap((link) => this.suspectOf(document, link) ?? []),
    );
    if (!suspects.length) return [];
    const targets = [...new Set(suspects.map(({ target }) => target))];
    const missing = targets.filter((target) => !snapshot.has(target));
    const ignored = snapshot.ignoredAmong(missing);
    const history = this.context.history();
    const citing = new Set(suspects.map(({ document }) => document.path));
    history.fetch([...citing].flatMap((file) => history.versionsOf(file).find(({ path }) => path !== file) ?? []));
    const present = targets.flatMap((target) => (snapshot.has(target) ? target : (history.successorsOf(target) ?? [])));
    this.headings.prepare(present.flatMap((target) => this.pageAt(target)?.path ?? []));
    return suspects.flatMap(
      (suspect) =>
        (snapshot.has(suspect.target) ? this.missingAnchor(suspect) : this.missingFile(suspect, ignored)) ?? [],
    );
  }
}

function breakOf({ document, link, target }: Suspect, claim: string, candidates: string[]): Break {
  const [text = ''] = candidates;
  const { start, end, label } = link;
  const edits = [...(label ? [{ ...label, text }] : []), { start, end, text }];
  return { document, kind: 'link', start, end, claim, target, candidates, edits };
}

/** The links, images and definitions that have no target. */
export const brokenLinks = (context: AuditContext, documents: readonly Document[]): Break[] =>
  new LinkAudit(context).run(documents);
