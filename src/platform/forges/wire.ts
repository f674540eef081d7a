// What GitHub's and Gitea's answers have in common.
import type { Comment, PullRequest, ReviewerDecision } from './forge.ts';

type Id = number | bigint;
type Account = { login: string; type?: string; id?: Id } | null;

export interface WirePull {
  number: number;
  html_url: string;
  state: string;
  merged_at?: string | null;
  merge_commit_sha?: string | null;
  head: { ref: string; label?: string | null; sha: string; repo?: { id: Id } | null };
  base: { ref: string; repo?: { id: Id } | null };
  user: Account;
  body?: string | null;
  comments?: number;
  review_comments?: number;
  updated_at: string;
  created_at: string;
}

export type WireComment = { id: Id; user: Account; body?: string };

export interface WireReview extends WireComment {
  state: string;
  commit_id: string | null;
  dismissed?: boolean;
}

export const isFromOwnBranch = ({ head, base }: WirePull): boolean => !!head.repo && head.repo.id === base.repo?.id;

export function pullRequestOf(pull: WirePull, branch = pull.head.ref): PullRequest {
  return {
    number: pull.number,
    url: pull.html_url,
    state: pull.merged_at ? 'merged' : pull.state === 'open' ? 'open' : 'closed',
    branch,
    target: pull.base.ref,
    head: pull.head.sha,
    mergeCommit: (pull.merged_at && pull.merge_commit_sha) || undefined,
    author: pull.user?.login ?? '',
    body: pull.body ?? '',
    // GitHub's lists leave the count out.
    comments: pull.comments ?? Infinity,
    activity: [pull.updated_at, pull.comments, pull.review_comments].join(),
    createdAt: pull.created_at,
  };
}

export const commentsOf = (comments: readonly WireComment[], anchor = 'issuecomment-'): Comment[] =>
  comments.map(({ id, user, body }) => ({ id: anchor + id, author: user?.login ?? '', body: body ?? '' }));

/** Its author can see a review that is still being written. */
export const isSubmitted = ({ state }: WireReview): boolean => state !== 'PENDING';

export const REVIEW_ANCHOR = 'pullrequestreview-';

const DECIDING = new Set(['APPROVED', 'CHANGES_REQUESTED', 'REQUEST_CHANGES', 'DISMISSED']);

/** @param reviews the oldest first */
export function reviewerDecisionsOf(reviews: readonly WireReview[]): ReviewerDecision[] {
  const last = new Map<string, ReviewerDecision>();
  for (const { user, state, commit_id, dismissed } of reviews) {
    if (!user || !DECIDING.has(state)) continue;
    // Gitea gives its own system accounts negative ids.
    const isBot = user.type === 'Bot' || (user.id ?? 0) < 0;
    const approves = state === 'APPROVED' && !dismissed;
    last.set(user.login, { by: user.login, isBot, approves, commit: commit_id ?? '' });
  }
  return [...last.values()];
}

export const grantsWrite = (permission?: string): boolean => ['write', 'admin', 'owner'].includes(permission ?? '');
