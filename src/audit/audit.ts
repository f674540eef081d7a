import { getOrAdd } from '../contracts/collections.js';
import type { Settings } from '../contracts/records.js';
import type { Coverage } from '../contracts/wire-shared.js';
import { counted } from '../contracts/words.js';
import type { Memos } from '../ledger/memos.js';
import { generatorMatcher } from '../planning/matching.js';
import { Router } from '../routing/router.js';
import type { Snapshot } from '../snapshot/snapshot.js';
import { isShallow } from '../workspace/git.js';
import type { AuditContext } from './breaks.js';
import { brokenPaths, brokenScripts } from './citations.js';
import { type Document, Documents } from './documents.js';
import { brokenExports } from './exports.js';
import { type DocsFinding, findingsOf } from './findings.js';
import { ANALYZER, Gaps } from './gaps.js';
import { DEPTHS, History } from './history.js';
import { brokenLinks } from './links.js';
import { Baseline, GitObjects } from './revisions.js';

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
  const total = (count: (document: Document) => number): number => audited.reduce((sum, each) => sum + count(each), 0);
  const [local, external] = [total(({ outline }) => outline.links.length), total((each) => each.outline.externalLinks)];
  const entry = (status: Coverage['status'], reason: string): Coverage => ({
    analyzer: ANALYZER,
    scope: '.',
    status,
    reason,
  });
  const cited = base ? `, and citations since ${base.slice(0, 12)}` : '';
  return [
    entry('complete', `${counted(local, 'link')} in ${counted(audited.length, 'document')}${cited}`),
    ...(base ? [] : [entry('not-analyzed', 'cited paths, scripts and exports: there is no commit to compare with')]),
    ...(external ? [entry('not-analyzed', `${counted(external, 'link')} to other sites`)] : []),
  ];
}

/** Finds the references in a snapshot's documents that no longer hold. It writes nothing but the ledger's outlines. */
export function auditDocs(
  snapshot: Snapshot,
  memos: Memos,
  { base, ignored, generated, searchesFar }: AuditSettings,
): Audit {
  const objects = new GitObjects(snapshot.root);
  const generatorOf = generatorMatcher(generated);
  const histories = new Map<number, History>();
  const historyOf = (depth: number): History =>
    getOrAdd(histories, depth, () => new History(snapshot, objects, base, depth));
  const context: AuditContext = {
    snapshot,
    documents: new Documents(snapshot, memos),
    history: () => historyOf(DEPTHS.recent),
    farHistory: () => searchesFar && historyOf(DEPTHS.far),
    gaps: new Gaps(),
    isGenerated: (path) => generatorOf(path) !== undefined,
  };
  const audited = context.documents.all(ignored, context.gaps);
  const baseline = base && new Baseline(base, snapshot, objects);
  const cited = baseline
    ? [brokenPaths, brokenScripts, brokenExports].flatMap((find) => find(context, baseline, audited))
    : [];
  const breaks = [...brokenLinks(context, audited), ...cited];
  context.documents.save();
  if (base && isShallow(snapshot.root))
    context.gaps.add('.', 'what moved or was renamed before this shallow clone begins', 'run `git fetch --unshallow`');
  return {
    findings: findingsOf(breaks, new Router(generated, () => snapshot)),
    coverage: [...summaryOf(audited, base), ...context.gaps.toCoverage()],
    documents: audited.length,
    parsed: context.documents.parsed,
  };
}
