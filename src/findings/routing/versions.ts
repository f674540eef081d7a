import { createRequire } from 'node:module';
import { unescape as percentDecoded } from 'node:querystring';
import { foldersAround } from '../../core/index.ts';
import type { Package } from '../../platform/snapshot/packages.ts';
import { isMapping } from './classify.ts';

const load = createRequire(import.meta.url);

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
  return semver.satisfies(version, nativeRange(range), { includePrerelease: true })
    ? undefined
    : `it describes ${name} ${range}, and the working tree is at ${version}`;
}

/** Why the working tree is not a version that the document describes; undefined if it is. */
export function versionFault(document: string, targets: unknown, packages: readonly Package[]): string | undefined {
  if (!isMapping(targets)) return 'its version targets are not a YAML map from package URL to range';
  const entries = Object.entries(targets);
  if (entries.length > MOST_TARGETS) return `it has more than ${MOST_TARGETS} version targets`;
  return entries.map(([purl, declared]) => faultOf(document, purl, declared, packages)).find(Boolean);
}
