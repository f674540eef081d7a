// The client for Gitea, and for Forgejo, which has the same API.
import { clip, messageOf } from '../../core/index.ts';
import { type Forge, type ForgeAccess, ForgeError, type PullRequest, unlessHidden } from './forge.ts';
import * as wire from './wire.ts';
import { commentsOf } from './wire.ts';

const TIMEOUT_MS = 60_000;
const PAGE_SIZE = 50;

// Once a branch is deleted, only the label still has its name.
const pullOf = (pull: wire.WirePull): PullRequest => wire.pullRequestOf(pull, pull.head.label ?? pull.head.ref);

export function gitea({ api, owner, repo, token }: ForgeAccess, signal?: AbortSignal): Forge {
  const here = `/repos/${encodeURIComponent(owner)}/${encodeURIComponent(repo)}`;

  async function send<T>(route: string, method = 'GET', body?: unknown): Promise<{ value: T; headers: Headers }> {
    try {
      const response = await fetch(api + route, {
        method,
        headers: { authorization: `token ${token}`, 'content-type': 'application/json' },
        body: body === undefined ? undefined : JSON.stringify(body),
        signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(signal ? [signal] : [])]),
      });
      if (response.ok) return { value: (await response.json()) as T, headers: response.headers };
      const text = (await response.text()).replaceAll(token, '***').replace(/\s+/g, ' ').trim();
      throw new ForgeError(`${method} ${api}${route} answered ${response.status}: ${clip(text, 300)}`, response.status);
    } catch (error) {
      if (error instanceof ForgeError) throw error;
      const cause =
        error instanceof SyntaxError ? 'its answer is not JSON' : messageOf((error as Error).cause ?? error);
      throw new ForgeError(`Cannot reach ${api}: ${cause}`);
    }
  }

  const call = async <T>(...request: Parameters<typeof send>): Promise<T> => (await send<T>(...request)).value;

  /** A server may cap the page size, so only its count says which page is the last. */
  async function all<T>(route: string, query = ''): Promise<T[]> {
    const items: T[] = [];
    for (let page = 1; ; page++) {
      const { value: more, headers } = await send<T[]>(`${route}?limit=${PAGE_SIZE}&page=${page}${query}`);
      items.push(...more);
      if (!more.length || items.length >= Number(headers.get('x-total-count') ?? Infinity)) return items;
    }
  }

  return {
    self: async () => (await call<{ login: string }>('/user')).login,
    defaultBranch: async () => (await call<{ default_branch: string }>(here)).default_branch,
    async requiresReview(branch) {
      // Only an admin may list the protection rules. Anyone may read their effect on a branch.
      const route = `${here}/branches/${encodeURIComponent(branch)}`;
      const rule = await call<{ protected: boolean; required_approvals: number }>(route);
      return rule.protected && rule.required_approvals > 0;
    },
    async canWrite(account) {
      const route = `${here}/collaborators/${encodeURIComponent(account)}/permission`;
      const answer = await unlessHidden(call<{ permission: string }>(route));
      if (answer) return wire.grantsWrite(answer.permission);
      // Only an admin may ask about another account. Those who can be assigned are those who can write.
      return (await call<{ login: string }[]>(`${here}/assignees`)).some(({ login }) => login === account);
    },
    pullRequests: async (prefix) =>
      (await all<wire.WirePull>(`${here}/pulls`, '&state=all&sort=oldest'))
        .filter(wire.isFromOwnBranch)
        .map(pullOf)
        .filter(({ branch }) => branch.startsWith(prefix)),
    pullRequest: async (number) => pullOf(await call(`${here}/pulls/${number}`)),
    open: async (head, base, texts) => pullOf(await call(`${here}/pulls`, 'POST', { head, base, ...texts })),
    edit: async (number, changes) => void (await call(`${here}/pulls/${number}`, 'PATCH', changes)),
    reviewerDecisions: async (number) =>
      wire.reviewerDecisionsOf(await all<wire.WireReview>(`${here}/pulls/${number}/reviews`)),
    comments: async (number) => wire.commentsOf(await call(`${here}/issues/${number}/comments`)),
    async commentsInReviews(number) {
      const route = `${here}/pulls/${number}/reviews`;
      const reviews = (await all<wire.WireReview & { comments_count: number }>(route)).filter(wire.isSubmitted);
      const onLines: wire.WireComment[] = [];
      for (const { id } of reviews.filter(({ comments_count }) => comments_count))
        onLines.push(...(await call<wire.WireComment[]>(`${route}/${id}/comments`)));
      return [...commentsOf(reviews, wire.REVIEW_ANCHOR), ...commentsOf(onLines)];
    },
    comment: async (number, body) => void (await call(`${here}/issues/${number}/comments`, 'POST', { body })),
  };
}
