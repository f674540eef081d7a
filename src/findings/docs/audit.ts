// The documentation audit: it finds links, paths, scripts and names that no longer hold.
import type { Coverage, FindingV1, Settings } from '../../core/index.ts';
import { canonicalHash, counted, coverageOf, sum } from '../../core/index.ts';
import { generatorMatcher } from '../../plans/matching.ts';
import type { Snapshot } from '../../platform/files/snapshot.ts';
import { headCommit, isShallow } from '../../platform/git/queries.ts';
import { repositoryOf } from '../../platform/identity/repository.ts';
import type { Cache } from '../../platform/ledger/database.ts';
import type { Ledger } from '../../platform/ledger/ledger.ts';
import { Router } from '../routing/router.ts';
import { ANALYZER, type AuditContext, Gaps } from './breaks.ts';
import { brokenPaths, brokenScripts } from './citations.ts';
import { type Document, Documents } from './documents.ts';
import { brokenExports } from './exports.ts';
import { type DocsFinding, findingsOf } from './findings.ts';
import { DEPTHS, History } from './history.ts';
import { brokenLinks } from './links.ts';
import { Baseline, baseCommit, GitObjects } from './revisions.ts';

export interface AuditSettings {
  /** The commit that citations are compared with. Absent in a folder with no commit. */
  base?: string;
  /** Documents that are not audited. Links into them are still followed. */
  ignored: readonly string[];
  generated: Settings['generated'];
  /** Also seek successors in old commits. That can take seconds, so only a campaign, which wants fixes, does. */
  searchesFar?: true;
}

export interface Audit {
  findings: DocsFinding[];
  /** The first entry says what was analysed, and the others what was not. */
  coverage: Coverage[];
  documents: number;
  /** How many files had to be parsed, since no earlier audit had seen them as they are. */
  parsed: number;
}

function summaryOf(audited: readonly Document[], base: string | undefined): Coverage[] {
  const total = (count: (document: Document) => number): number => sum(audited.map(count));
  const local = total(({ outline }) => outline.links.length);
  const external = total((each) => each.outline.externalLinks);
  const entry = (status: Coverage['status'], reason: string): Coverage => coverageOf(ANALYZER, '.', reason, status);
  const cited = base ? `, and citations since ${base.slice(0, 12)}` : '';
  return [
    entry('complete', `${counted(local, 'link')} in ${counted(audited.length, 'document')}${cited}`),
    ...(base ? [] : [entry('not-analyzed', 'cited paths, scripts and exports: there is no commit to compare with')]),
    ...(external ? [entry('not-analyzed', `${counted(external, 'link')} to other sites`)] : []),
  ];
}

/** Finds the references in a snapshot's documents that no longer hold. It writes nothing but the ledger's outlines. */
export function auditDocs(snapshot: Snapshot, cache: Cache, settings: AuditSettings): Audit {
  const { base, ignored, generated, searchesFar } = settings;
  const objects = new GitObjects(snapshot.root);
  const generatorOf = generatorMatcher(generated);
  const histories = new Map<number, History>();
  const historyOf = (depth: number): History =>
    histories.getOrInsertComputed(depth, () => new History(snapshot, objects, base, depth));
  const context: AuditContext = {
    snapshot,
    documents: new Documents(snapshot, cache),
    history: () => historyOf(DEPTHS.recent),
    farHistory: () => searchesFar && historyOf(DEPTHS.far),
    gaps: new Gaps(),
    isGenerated: (path) => generatorOf(path) !== undefined,
  };
  const audited = context.documents.all(ignored, context.gaps);
  const baseline = base && new Baseline(base, snapshot, objects);
  const finders = [brokenPaths, brokenScripts, brokenExports];
  const cited = baseline ? finders.flatMap((find) => find(context, baseline, audited)) : [];
  const breaks = [...brokenLinks(context, audited), ...cited];
  context.documents.save();
  if (base && isShallow(snapshot.root))
    context.gaps.add('.', 'what moved or was renamed before this shallow clone begins', 'run `git fetch --unshallow`');
  const findings = findingsOf(breaks, new Router(generated, () => snapshot));
  const coverage = [...summaryOf(audited, base), ...context.gaps.toCoverage()];
  return { findings, coverage, documents: audited.length, parsed: context.documents.parsed };
}

const CACHE_KIND = 'repository-at-head';

export function auditSettingsOf(
  root: string,
  { since, ignored = [] }: NonNullable<Settings['docs']>,
  generated: Settings['generated'] = [],
): AuditSettings {
  return { base: baseCommit(root, since), ignored, generated };
}

export function provenanceOf(root: string, ledger: Ledger, settings: AuditSettings): FindingV1['provenance'] {
  const revision = headCommit(root) ?? 'working-tree';
  // Finding the first commit walks the whole history, which can take longer than the audit.
  let known = ledger.cache.get<{ revision: string; repository: string }>(CACHE_KIND, root);
  if (known?.revision !== revision) {
    known = { repository: repositoryOf(ledger, root), revision };
    ledger.cache.set(CACHE_KIND, root, known);
  }
  return { ...known, configurationHash: canonicalHash(settings) };
}
