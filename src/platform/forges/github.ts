// The client for GitHub.
import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { throttling } from '@octokit/plugin-throttling';
import { type Forge, type ForgeAccess, ForgeError, unlessHidden } from './forge.ts';
import * as wire from './wire.ts';
import { commentsOf } from './wire.ts';

const Client = Octokit.plugin(paginateRest, throttling);
const RETRIES_WHEN_LIMITED = 3;
const per_page = 100;

const REF_RULE = `query ($owner: String!, $repo: String!, $ref: String!) {
  repository(owner: $owner, name: $repo) { ref(qualifiedName: $ref) { refUpdateRule { requiredApprovingReviewCount } } }
}`;

interface RefRule {
  repository: { ref: { refUpdateRule: { requiredApprovingReviewCount: number | null } | null } | null };
}

export function github({ api, owner, repo, token }: ForgeAccess, signal?: AbortSignal): Forge {
  const retry = (_seconds: number, _request: unknown, _client: unknown, count: number) => count < RETRIES_WHEN_LIMITED;
  const throttle = { onRateLimit: retry, onSecondaryRateLimit: retry };
  const client = new Client({ auth: token, baseUrl: api, userAgent: 'remedy', request: { signal }, throttle });
  // Octokit's own errors carry the whole request.
  client.hook.error('request', (error, { method, url }) => {
    const { status, message } = error as Error & { status?: number };
    throw new ForgeError(`${method} ${url} on ${api} failed: ${message}`, status);
  });
  const here = { owner, repo };
  // GraphQL reports a refusal in an answer that succeeded.
  const query = <T>(text: string, variables?: Record<string, string>): Promise<T> =>
    client.graphql<T>(text, variables).catch((error: Error & { errors?: { type: string }[] }) => {
      if (!error.errors) throw error;
      const isHidden = error.errors.every(({ type }) => type === 'FORBIDDEN');
      throw new ForgeError(`GraphQL on ${api} failed: ${error.message}`, isHidden ? 403 : undefined);
    });
  const reviewsOf = (pull_number: number): Promise<wire.WireReview[]> =>
    client.paginate('GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews', { ...here, pull_number, per_page });

  // Which of the three a token may read depends on its kind and its rights.
  const protections: ((branch: string) => Promise<number | null | undefined>)[] = [
    async (branch) => {
      const route = 'GET /repos/{owner}/{repo}/rules/branches/{branch}';
      const rules = await client.paginate(route, { ...here, branch, per_page });
      const counts = rules.map((it) => it.type === 'pull_request' && it.parameters?.required_approving_review_count);
      return Math.max(0, ...counts.map((count) => count || 0));
    },
    async (branch) =>
      (await client.request('GET /repos/{owner}/{repo}/branches/{branch}/protection', { ...here, branch })).data
        .required_pull_request_reviews?.required_approving_review_count,
    async (branch) =>
      (await query<RefRule>(REF_RULE, { ...here, ref: `refs/heads/${branch}` })).repository.ref?.refUpdateRule
        ?.requiredApprovingReviewCount,
  ];

  return {
    // GET /user refuses the token of an app or of a workflow.
    self: async () => (await query<{ viewer: { login: string } }>('query { viewer { login } }')).viewer.login,
    defaultBranch: async () => (await client.request('GET /repos/{owner}/{repo}', here)).data.default_branch,
    async requiresReview(branch) {
      for (const approvalsNeeded of protections) if (await unlessHidden(approvalsNeeded(branch))) return true;
      return false;
    },
    async canWrite(username) {
      const route = 'GET /repos/{owner}/{repo}/collaborators/{username}/permission';
      return wire.grantsWrite((await unlessHidden(client.request(route, { ...here, username })))?.data.permission);
    },
    pullRequests: (prefix) =>
      client.paginate(
        'GET /repos/{owner}/{repo}/pulls',
        { ...here, state: 'all', direction: 'asc', per_page },
        ({ data }) =>
          data
            .filter((pull) => wire.isFromOwnBranch(pull) && pull.head.ref.startsWith(prefix))
            .map((pull) => wire.pullRequestOf(pull)),
      ),
    pullRequest: async (pull_number) =>
      wire.pullRequestOf(
        (await client.request('GET /repos/{owner}/{repo}/pulls/{pull_number}', { ...here, pull_number })).data,
      ),
    open: async (head, base, description) =>
      wire.pullRequestOf(
        (await client.request('POST /repos/{owner}/{repo}/pulls', { ...here, head, base, ...description })).data,
      ),
    async edit(pull_number, changes) {
      await client.request('PATCH /repos/{owner}/{repo}/pulls/{pull_number}', { ...here, pull_number, ...changes });
    },
    reviewerDecisions: async (number) => wire.reviewerDecisionsOf(await reviewsOf(number)),
    async comments(issue_number) {
      const route = 'GET /repos/{owner}/{repo}/issues/{issue_number}/comments';
      return wire.commentsOf(await client.paginate(route, { ...here, issue_number, per_page }));
    },
    async commentsInReviews(pull_number) {
      const reviews = (await reviewsOf(pull_number)).filter(wire.isSubmitted);
      const submitted = new Set(reviews.map(({ id }) => String(id)));
      const route = 'GET /repos/{owner}/{repo}/pulls/{pull_number}/comments';
      const all = await client.paginate(route, { ...here, pull_number, per_page });
      const onLines = all.filter((comment) => submitted.has(String(comment.pull_request_review_id)));
      return [...commentsOf(reviews, wire.REVIEW_ANCHOR), ...commentsOf(onLines, 'discussion_r')];
    },
    async comment(issue_number, body) {
      const route = 'POST /repos/{owner}/{repo}/issues/{issue_number}/comments';
      await client.request(route, { ...here, issue_number, body });
    },
  };
}
