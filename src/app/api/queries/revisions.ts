// Says what has happened to a plan since the version that someone saw.
import { numbersOf, tokenOf } from '../../../core/index.ts';
import type { Head } from '../../../platform/ledger/plans.ts';
import type { Project } from '../project.ts';
import { findPlan } from '../selection.ts';

export interface Revisions {
  /** The token that waits now, if any does. */
  current?: string;
  /** One sentence for each revision, in order. */
  revisions: string[];
  /** Numbers of the findings whose fixes have left the plan, and of those that have joined it. */
  left: number[];
  joined: number[];
  /** Files that both versions bind, and whose bytes differ. */
  files: string[];
}

export function revisionSentences({ ledger }: Project, { campaign, name }: Head, token: string): string[] {
  const revisions = ledger.events.ofType(campaign, 'revised').filter(({ plan }) => plan === name);
  const first = revisions.findIndex(({ data }) => data?.from === token);
  return first === -1 ? [] : revisions.slice(first).map(({ summary }) => `${summary}.`);
}

export function revisionsSince(project: Project, token: string): Revisions {
  const { plans } = project.ledger;
  const { head, digest } = findPlan(project, token);
  const fixesOf = (version: string): Set<number> => new Set(numbersOf(plans.fixes(version)));
  const seen = fixesOf(digest);
  const now = fixesOf(head.digest);
  const bound = new Map(plans.header(digest).files);
  return {
    current: head.phase === 'waiting' ? tokenOf(head) : undefined,
    revisions: revisionSentences(project, head, token),
    left: [...seen].filter((n) => !now.has(n)),
    joined: [...now].filter((n) => !seen.has(n)),
    files: plans
      .header(head.digest)
      .files.filter(([path, version]) => bound.has(path) && bound.get(path)?.digest !== version?.digest)
      .map(([path]) => path),
  };
}
