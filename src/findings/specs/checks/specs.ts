// Checks the specs: their portal, their links and their decisions.
import path from 'node:path';
import { foldersOf } from '../../../core/index.ts';
import { type Page, titleOf } from '../page.ts';
import { bare, fromRoot, isSpec, type Link, linksIn, PORTAL, type SpecTree } from '../tree.ts';
import { type Fault, fault } from './fault.ts';

const DECISION = /\bD-[A-Z-]*\d+\b/g;

const scopeSpec = (scope: string): string => `specs/${scope}/${scope}.spec.md`;
const scopeOf = (spec: string): string => spec.split('/')[1] as string;

/** The names of the nodes in a page's Mermaid graphs; undefined when it has none. */
function graphNodes({ lines }: Page): Set<string> | undefined {
  const text = lines.map((line) => line.text).join('\n');
  const graphs = [...text.matchAll(/```mermaid\s+(?:graph|flowchart)[^\n]*([^`]*)/g)].map(([, graph]) => graph);
  const edges = graphs.join('\n').replace(/^\s*(%%|subgraph|end\b|style|class|direction).*|:::\w+/gm, '');
  const names = edges.replace(/\[[^\]\n]*\]+|\([^)\n]*\)+|\|[^|\n]*\||\s--\s[^>\n]*>/g, ' ').match(/\w+(?:[-.]\w+)*/g);
  return graphs.length ? new Set(names) : undefined;
}

export function* portalFaults(tree: SpecTree): Generator<Fault> {
  const specified = tree.paths.filter((file) => isSpec(file) && file === scopeSpec(scopeOf(file))).map(scopeOf);
  const { portal } = tree;
  if (!portal) {
    if (specified.length) yield fault('error', 'portal', PORTAL, undefined, 'There is no table of scopes');
    return;
  }
  const rows = new Map(portal.rows.map((row) => [bare(portal.cell(row, 'scope')?.text), row]));
  const nodes = graphNodes(portal.page);
  for (const [scope, row] of rows) {
    if (portal.cell(row, 'spec')?.text.includes('✅') && !tree.has(scopeSpec(scope)))
      yield fault('error', 'portal', PORTAL, row.line, `${scope} is marked as specified, but has no spec`);
    if (nodes && !nodes.has(scope)) yield fault('error', 'portal', PORTAL, row.line, `${scope} is not in the graph`);
  }
  for (const scope of new Set([...specified, ...(nodes ?? [])])) {
    if (!rows.has(scope)) yield fault('error', 'portal', PORTAL, undefined, `${scope} is not in the table of scopes`);
  }
}

/** Mends a link that has only the wrong number of `../`. */
function relinked(tree: SpecTree, page: Page, { line, written }: Link): Fault['fix'] {
  const meant = fromRoot(written);
  if (!isSpec(meant) || !tree.has(meant)) return undefined;
  const text = path.posix.relative(path.posix.dirname(page.path), meant);
  const starts = [...line.text.matchAll(/(?<=\]\()[^()\s#]+/g)].filter(([target]) => target === written);
  const spans = starts.map(({ index }) => ({ start: line.start + index, end: line.start + index + written.length }));
  const edits = spans.map((span) => page.replace(span, text));
  return { title: `Link to ${text}`, edits };
}

/** The links of specs, and those of tickets to specs. */
export function* linkFaults(tree: SpecTree): Generator<Fault> {
  const folders = foldersOf(tree.paths).add('.');
  const specs = tree.pagesWhere((file) => isSpec(file) || file === PORTAL);
  const pages = [...specs, ...tree.tickets.map(({ page }) => page)];
  for (const page of pages) {
    const links = linksIn(page).filter(({ target }) => page.path.startsWith('specs/') || target.endsWith('.spec.md'));
    const broken = links.filter(({ target }) => !tree.has(target) && !folders.has(target));
    for (const link of new Map(broken.map((each) => [`${each.line.number} ${each.written}`, each])).values()) {
      const found = fault('error', 'link', page.path, link.line, `The link to ${link.written} leads nowhere`);
      yield { ...found, fix: relinked(tree, page, link) };
    }
    const parent = scopeSpec(scopeOf(page.path));
    const isAbove = (file: string): boolean =>
      file !== page.path && isSpec(file) && page.path.startsWith(`${path.posix.dirname(file)}/`);
    if (isSpec(page.path) && page.path !== parent && tree.has(parent) && !links.some(({ target }) => isAbove(target)))
      yield fault('error', 'parent-link', page.path, undefined, `It does not link to its parent ${parent}`);
  }
}

function decisionsIn(page: Page): { id: string; line: Page['lines'][number] }[] {
  return page.prose.flatMap((line) => {
    const id = line.level && titleOf(line).startsWith('D-') && titleOf(line).match(DECISION)?.[0];
    return id ? [{ id, line }] : [];
  });
}

/** Each spec numbers its own decisions, and may supersede another spec's. */
export function* decisionFaults(tree: SpecTree): Generator<Fault> {
  const specs = tree.pagesWhere(isSpec).map((page) => ({ page, decisions: decisionsIn(page) }));
  const known = new Set(specs.flatMap(({ page, decisions }) => decisions.map(({ id }) => scopeOf(page.path) + id)));
  const anywhere = new Set(specs.flatMap(({ decisions }) => decisions.map(({ id }) => id)));
  for (const { page, decisions } of specs) {
    const seen = new Set<string>();
    for (const { id, line } of decisions) {
      if (seen.has(id)) yield fault('error', 'decision-id', page.path, line, `${id} names two decisions`);
      seen.add(id);
    }
    for (const line of page.prose.filter(({ text }) => text.includes('**Supersedes:**'))) {
      for (const id of line.text.match(DECISION) ?? []) {
        if (line.text.includes('.spec.md') ? anywhere.has(id) : known.has(scopeOf(page.path) + id)) continue;
        yield fault('error', 'supersedes', page.path, line, `It supersedes ${id}, which is not a decision`);
      }
    }
  }
}
