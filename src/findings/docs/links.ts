import type { Link } from '../../platform/parsers/markdown/outline.ts';
import { isMarkdown } from '../../platform/parsers/markdown/parse.ts';
import { hasAnchor, siteMayHaveAnchor } from './anchors.ts';
import type { AuditContext, Break } from './breaks.ts';
import { anchorOf, destinationOf, targetOf } from './destinations.ts';
import type { Document } from './documents.ts';
import { hasAssembledSite, sitePages } from './sites.ts';
import { type Suspect, Trails } from './trails.ts';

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
    const suspects = documents.flatMap((document) =>
      document.outline.links.flatMap((link) => this.suspectOf(document, link) ?? []),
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
