import { isMdx } from '../markdown/outline.js';
import { folderOf, foldersAround, type Snapshot } from '../snapshot/snapshot.js';

const GENERATOR_CONFIG =
  /(^|\/)((mkdocs|_config|docfx|antora|hugo)\.(ya?ml|toml|json)|(book|zensical)\.toml|(docs|mint)\.json|conf\.py|_sidebar\.md|(docusaurus|astro|eleventy|rspress)\.config\.\w+|(gatsby-config|\.eleventy|siteConfig)\.\w+|\.(vitepress|vuepress)\/config\.\w+)$/;
const PAGE_FOLDER = /^(docs?|documentation|content|pages|blog|site|website|_\w+|src\/(content|pages))\//;

/** Whether a document is a page of a generated site, or a template, whose links need not be paths. */
export function sitePages(snapshot: Snapshot): (document: string) => boolean {
  const sites = new Set<string>();
  for (const file of snapshot.entries.keys())
    if (GENERATOR_CONFIG.test(file)) sites.add(folderOf(file.replace(/\.v\w+press\//, '')));
  return (document) =>
    isMdx(document) ||
    /(issue|pull_request)_template/i.test(document) ||
    // A generator's folder often stands beside the pages that it builds.
    (sites.size > 0 && PAGE_FOLDER.test(document)) ||
    [...foldersAround(document)].some((folder) => folder !== '' && sites.has(folder));
}
