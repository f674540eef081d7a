// Tells what kind of document a file is, and which versions it describes.
import { createRequire } from 'node:module';
import { unescape as percentDecoded } from 'node:querystring';
import { foldersAround } from '../../core/index.ts';
import type { Package } from '../../platform/files/snapshot.ts';

const load = createRequire(import.meta.url);

const ARCHIVE_FOLDER = /(^|\/)(_?archived?|historical|docs-archive)\//i;
const RECORD =
  /(^|\/)((adrs?|blog|_posts|changelogs?|release-notes)\/|(change-?log|release[-_]notes)([-_.][^/]*)?\.\w+$)/i;
// A page on a router's history, or on how to make changes, is no record.
const OLDER_RECORD = /(^|\/)(CHANGES|HISTORY|History)\.\w+$|^(changes|Changes|history)\.\w+$/;
// Build files and dependency lists share an ending with prose.
const NOT_PROSE = /(^|\/)(CMakeLists|(requirements|constraints)[^/]*|robots)\.txt$/i;
const SNAPSHOT_FOLDER = /(?:^|\/)versioned_docs\/version-([^/]+)\//;
const AGENT_GUIDE = /(^|\/)((agents|claude)\.md$|(for-agents|agent-corpus)\/)/i;

export const isDocument = (path: string): boolean =>
  /\.(mdx?|markdown|rst|adoc|txt)$/i.test(path) && !NOT_PROSE.test(path);

/** What kind of document it is. Each part comes from its frontmatter, and only failing that from its path. */
export interface Classification {
  /** A `record`, such as a changelog, is still written to, but what it cites is history. */
  lifecycle: 'active' | 'record' | 'archived' | 'historical';
  forAgents: boolean;
  /** The frontmatter's version targets, not yet validated. */
  targets?: unknown;
  /** The release that a site generator froze it for. */
  frozenAt?: string;
  /** The paths that it says it documents. */
  covers: string[];
}

type Fields = Record<string, unknown>;

export const isMapping = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Every scalar is a string, so that the version 1.10 stays 1.10. Undefined where it is not YAML. */
function fieldsOf(frontmatter: string): Fields | undefined {
  const yaml = load('js-yaml') as typeof import('js-yaml');
  try {
    const [fields] = yaml.loadAll(frontmatter, { schema: yaml.FAILSAFE_SCHEMA });
    return isMapping(fields) ? fields : {};
  } catch {
    return undefined;
  }
}

export function classify(path: string, frontmatter: string | undefined): Classification {
  const fields = frontmatter ? fieldsOf(frontmatter) : {};
  const word = (key: string): string | undefined => {
    const value = fields?.[key];
    return (typeof value === 'string' && value.trim().toLowerCase()) || undefined;
  };
  const own = [fields?.remedy, fields?.docbridge].find(isMapping);
  // Targets that cannot be read must not fall through to "no targets".
  const targets = fields ? own?.targets : /^\s*targets\s*:/m.test(frontmatter ?? '') ? 'unreadable' : undefined;
  const audience = word('audience');
  const stated = word('lifecycle') ?? ((audience ?? word('type')) === 'archive' ? 'archived' : undefined);
  const isRecord = RECORD.test(path) || OLDER_RECORD.test(path);
  const byPath = ARCHIVE_FOLDER.test(path) ? 'archived' : isRecord ? 'record' : 'active';
  return {
    lifecycle: stated === 'archived' || stated === 'historical' ? stated : stated ? 'active' : byPath,
    forAgents: audience ? audience.includes('agent') : AGENT_GUIDE.test(path),
    targets,
    frozenAt: targets === undefined ? SNAPSHOT_FOLDER.exec(path)?.[1] : undefined,
    covers: [own?.covers ?? fields?.covers].flat().filter((each) => typeof each === 'string'),
  };
}

const MOST_TARGETS = 32;

/** A `vers:npm/` range as npm writes one. Its constraints are in version order, so a lower bound opens an interval. */
function nativeRange(range: string): string {
  if (!range.startsWith('vers:npm/')) return range;
  const constraints = range.slice('vers:npm/'.length).replaceAll(' ', '').split('|');
  const alternatives: string[] = [];
  for (const constraint of constraints) {
    const closes = constraint.startsWith('<') && /^>\S+$/.test(alternatives.at(-1) ?? '');
    alternatives.push(closes ? `${alternatives.pop()} ${constraint}` : constraint);
  }
  return alternatives.join(' || ');
}

function faultOf(document: string, purl: string, declared: unknown, packages: readonly Package[]): string | undefined {
  const name = percentDecoded(/^pkg:npm\/(.+)$/.exec(purl)?.[1] ?? '');
  const matches = packages.filter((each) => each.name === name);
  if (declared === 'default-branch' && (matches.length || !name)) return undefined;
  const version = matches.length === 1 ? matches[0]?.version : undefined;
  if (!version) return `${purl} is not a versioned npm package of this repository`;
  // With no range, the document follows whatever version the package around it depends on.
  const owners = [...foldersAround(document)].flatMap((folder) => packages.filter((each) => each.folder === folder));
  const inherits = declared === '' || declared === 'null' || declared === '~';
  const range = inherits ? (owners[0]?.name === name ? version : owners[0]?.dependencies[name]) : declared;
  if (typeof range !== 'string') return `its target ${purl} has no version range`;
  if (range.startsWith('workspace:')) return undefined;
  const semver = load('semver') as typeof import('semver');
  if (!semver.validRange(nativeRange(range))) return `its target ${purl} has the invalid range ${range}`;
  if (semver.satisfies(version, nativeRange(range), { includePrerelease: true })) return undefined;
  return `it describes ${name} ${range}, and the working tree is at ${version}`;
}

/** Why the working tree is not a version that the document describes; undefined if it is. */
export function versionFault(document: string, targets: unknown, packages: readonly Package[]): string | undefined {
  if (!isMapping(targets)) return 'its version targets are not a YAML map from package URL to range';
  const entries = Object.entries(targets);
  if (entries.length > MOST_TARGETS) return `it has more than ${MOST_TARGETS} version targets`;
  return entries.map(([purl, declared]) => faultOf(document, purl, declared, packages)).find(Boolean);
}
