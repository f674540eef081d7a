import { folderOf, foldersAround } from '../../core/index.ts';
import { isMdx } from '../../platform/parsers/markdown/outline.ts';
import { isTestData } from '../../platform/snapshot/packages.ts';
import type { Snapshot } from '../../platform/snapshot/snapshot.ts';
import { joined } from './destinations.ts';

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
