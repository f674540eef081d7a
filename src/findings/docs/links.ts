// Finds broken links, and where their targets are now.
import { decode, folderOf, foldersAround } from '../../core/index.ts';
import { isTestData, type Snapshot } from '../../platform/files/snapshot.ts';
import { isMdx, type Link } from '../../platform/parsers/markdown/outline.ts';
import { isMarkdown } from '../../platform/parsers/markdown/parse.ts';
import type { AuditContext, Break } from './breaks.ts';
import {
  anchorOf,
  type Destination,
  destinationOf,
  escapeUrl,
  HEADINGS,
  hasAnchor,
  joined,
  pathLike,
  siteMayHaveAnchor,
  targetOf,
} from './destinations.ts';
import type { Document } from './documents.ts';
import type { History } from './history.ts';
import { Renames } from './renames.ts';

const TEMPLATED = /\{\{|\{%|\$\{|<%|^[$%{]\w*[A-Z_]{3}|^\{\w+\}/;
const ROUTES = 'links that a site generator resolves';
const IMAGE = /\.(png|jpe?g|gif|svg|webp)$/i;

class LinkAudit {
  private readonly context: AuditContext;
  private readonly isSitePage: (document: string) => boolean;
  private isAssembled?: boolean;

  constructor(context: AuditContext) {
    this.context = context;
    this.isSitePage = sitePages(context.snapshot);
  }

  private suspectOf(document: Document, link: Link): Suspect | undefined {
    const { snapshot, documents, gaps } = this.context;
    const skip = (reason: string): undefined => void gaps.add(document.path, reason, link.url);
    if (TEMPLATED.test(link.url)) return skip(ROUTES);
    const destination = destinationOf(link.url);
    const written = targetOf(document.path, destination);
    const target = written === undefined ? undefined : snapshot.follow(written);
    if (target === undefined) return skip('links that lead out of the repository');
    if (!snapshot.has(target)) return { document, link, destination, target };
    if (destination.fragment.length < 2) return undefined;
    const page = documents.pageAt(target);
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

  /** Why a link that does not resolve may still be right. `urls` is what recent history says became of it. */
  private excuseFor(suspect: Suspect, urls: string[] | undefined, ignored: ReadonlySet<string>): string | undefined {
    const { snapshot, documents, isGenerated } = this.context;
    const { target, destination } = suspect;
    if (snapshot.has(target)) {
      const { path, outline } = documents.pageAt(target) as Document;
      const mayHave =
        this.isSitePage(path) && (outline.hasIncludes || siteMayHaveAnchor(outline, anchorOf(destination)));
      return !urls && mayHave ? 'anchors that a site generator may add' : undefined;
    }
    if (!urls?.length && (ignored.has(target) || isGenerated(target))) return 'links to files that a build writes';
    return !urls && this.isRoute(suspect) ? ROUTES : undefined;
  }

  private breakOf({ document, link, destination, target: written }: Suspect, candidates: string[]): Break {
    const page = this.context.documents.pageAt(written);
    const target = page?.path ?? written;
    const claim = page ? `${target} has no heading or anchor #${anchorOf(destination)}` : `${target} does not exist`;
    const [text = ''] = candidates;
    const { start, end, label } = link;
    const edits = [...(label ? [{ ...label, text }] : []), { start, end, text }];
    return { document, kind: 'link', start, end, claim, target, candidates, edits };
  }

  /** Only single successors, so that a finding keeps its category and id however far the search went. */
  private followFar(unexplained: readonly Suspect[]): Map<Suspect, string[] | undefined> {
    const { context } = this;
    if (!unexplained.length || !context.history().isCut) return new Map();
    const history = context.farHistory();
    if (history)
      return new Map([...new Trails(context, history).follow(unexplained)].filter(([, urls]) => urls?.length === 1));
    for (const { link } of unexplained)
      context.gaps.add('.', 'successors in old commits, which `run --docs` seeks', link.url);
    return new Map();
  }

  run(documents: readonly Document[]): Break[] {
    const { context } = this;
    const { snapshot, gaps } = context;
    const suspects = documents.flatMap((page) =>
      page.outline.links.flatMap((link) => this.suspectOf(page, link) ?? []),
    );
    if (!suspects.length) return [];
    const targets = new Set(suspects.map(({ target }) => target));
    const ignored = snapshot.ignoredAmong([...targets].filter((target) => !snapshot.has(target)));
    const recent = new Trails(context, context.history()).follow(suspects);
    const broken = suspects.filter((suspect) => {
      const excuse = this.excuseFor(suspect, recent.get(suspect), ignored);
      if (excuse) gaps.add(suspect.document.path, excuse, suspect.link.url);
      return !excuse;
    });
    const older = this.followFar(broken.filter((suspect) => !recent.get(suspect)));
    return broken.map((suspect) => this.breakOf(suspect, recent.get(suspect) ?? older.get(suspect) ?? []));
  }
}

/** The links, images and definitions that have no target. */
export const brokenLinks = (context: AuditContext, documents: readonly Document[]): Break[] =>
  new LinkAudit(context).run(documents);

const GENERATOR_CONFIG =
  /(^|\/)((mkdocs|_config|docfx|antora|hugo)\.(ya?ml|toml|json)|(book|zensical)\.toml|(docs|mint)\.json|conf\.py|_sidebar\.md|(docusaurus|astro|eleventy|rspress)\.config\.\w+|(gatsby-config|\.eleventy|siteConfig)\.\w+|\.(vitepress|vuepress)\/config\.\w+)$/;
const PAGE_FOLDER = /^(docs?|documentation|content|pages|blog|site|website|_\w+|src\/(content|pages))\//;

/** Whether a script writes some of a MkDocs site's pages: its folder of pages is not in the repository, or a plugin adds to it. */
export function hasAssembledSite(snapshot: Snapshot): boolean {
  return [...snapshot.entries.keys()].some((file) => {
    if (!/(^|\/)mkdocs\.ya?ml$/.test(file) || isTestData(file)) return false;
    const config = snapshot.textOf(file);
    const pages = joined(folderOf(file), /^docs_dir: *['"]?([^'"\s#]+)/m.exec(config)?.[1] ?? 'docs');
    return pages === undefined || !snapshot.has(pages) || /^ *- *gen-files\b/m.test(config);
  });
}

/** Whether a document is a page of a generated site, or a template, whose links need not be paths. */
export function sitePages(snapshot: Snapshot): (document: string) => boolean {
  const sites = new Set<string>();
  for (const file of snapshot.entries.keys())
    if (GENERATOR_CONFIG.test(file) && !isTestData(file)) sites.add(folderOf(file.replace(/\.v\w+press\//, '')));
  return (document) =>
    isMdx(document) ||
    /(issue|pull_request)_template/i.test(document) ||
    // A generator's folder often stands beside the pages that it builds.
    (sites.size > 0 && PAGE_FOLDER.test(document)) ||
    [...foldersAround(document)].some((folder) => folder !== '' && sites.has(folder));
}

/** A link that does not resolve as GitHub would resolve it. */
export type Suspect = { document: Document; link: Link; destination: Destination; target: string };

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
