import { messageOf } from '../contracts/errors.js';
import { clip } from '../contracts/words.js';
import { type Forge, type ForgeAccess, ForgeError, type PullRequest, unlessHidden } from './forge.js';
import {
  commentOf,
  grantsWrite,
  isFromOwnBranch,
  pullRequestOf,
  verdictsOf,
  type WirePull,
  type WireReview,
} from './wire.js';

const TIMEOUT_MS = 60_000;
const PAGE_SIZE = 50;

// Once a branch is deleted, only the label still has its name.
const pullOf = (pull: WirePull): PullRequest => pullRequestOf(pull, pull.head.label ?? pull.head.ref);

/** Gitea, and Forgejo, which has the same API. */
export function gitea({ api, owner, repo, token }: ForgeAccess, signal?: AbortSignal): Forge {
  const here = `/repos/${encodeURIComponent(owner)}/${encodeURIComponent(repo)}`;

  async function send(route: string, method = 'GET', body?: unknown): Promise<Response> {
    const response = await fetch(api + route, {
      method,
      headers: { authorization: `token ${token}`, 'content-type': 'application/json' },
      body: body === undefined ? undefined : JSON.stringify(body),
      signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(signal ? [signal] : [])]),
    }).catch((error: Error) => {
      throw new ForgeError(`Cannot reach ${api}: ${messageOf(error.cause ?? error)}`);
    });
    if (response.ok) return response;
    const cause = clip((await response.text()).replaceAll(token, '***').trim(), 300);
    throw new ForgeError(`${method} ${api}${route} answered ${response.status}: ${cause}`, response.status);
  }

  const call = async <T>(...request: Parameters<typeof send>): Promise<T> => (await send(...request)).json() as T;

  /** A server may cap the page size, so only its count says which page is the last. */
  async function all<T>(route: string, query = ''): Promise<T[]> {
    const items: T[] = [];
    for (let page = 1; ; page++) {
      const response = await send(`${route}?limit=${PAGE_SIZE}&page=${page}${query}`);
      const more = (await response.json()) as T[];
      items.push(...more);
      if (!more.length || items.length >= Number(response.headers.get('x-total-count') ?? Infinity)) return items;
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
      if (answer) return grantsWrite(answer.permission);
      // Only an admin may ask about another account. Those who can be assigned are those who can write.
      return (await call<{ login: string }[]>(`${here}/assignees`)).some(({ login }) => login === account);
    },
    pullRequests: async (prefix) =>
      (await all<WirePull>(`${here}/pulls`, '&state=all&sort=oldest'))
        .filter(isFromOwnBranch)
        .map(pullOf)
        .filter(({ branch }) => branch.startsWith(prefix)),
    pullRequest: async (number) => pullOf(await call(`${here}/pulls/${number}`)),
    open: async (head, base, description) =>
      pullOf(await call(`${here}/pulls`, 'POST', { head, base, ...description })),
    edit: async (number, changes) => void (await call(`${here}/pulls/${number}`, 'PATCH', changes)),
    verdicts: async (number) => verdictsOf(await all<WireReview>(`${here}/pulls/${number}/reviews`)),
    comments: async (number) =>
      (await call<Parameters<typeof commentOf>[0][]>(`${here}/issues/${number}/comments`)).map(commentOf),
    comment: async (number, body) => void (await call(`${here}/issues/${number}/comments`, 'POST', { body })),
  };
}
