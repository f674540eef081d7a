import http from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { SetupError } from '../../src/core/errors.ts';
import { connectForge, locateForge, tokenFor } from '../../src/platform/forges/locate.ts';
import { commandEnvironment } from '../../src/platform/process/command.ts';
import { startGitHub } from '../support/github.ts';

const HERE = '/repos/{owner}/{repo}';

async function forgeWith(handlers) {
  const { site, faults } = await startGitHub(handlers);
  const forge = await connectForge(
    { kind: 'github', site, owner: 'o', repo: 'r' },
    { env: { GH_ENTERPRISE_TOKEN: 'secret' } },
  );
  return { forge, faults };
}

const pull = (number, ref, { from = 1, ...more } = {}) => ({
  number,
  state: 'open',
  user: { login: 'remedy' },
  head: { ref, sha: 'abc', repo: { id: from } },
  base: { ref: 'main', repo: { id: 1 } },
  ...more,
});

test('a remote names its forge, and a token goes only to the forge that it is for', async () => {
  const github = { kind: 'github', site: 'https://github.com', owner: 'o', repo: 'r' };
  for (const remote of ['git@github.com:o/r.git', 'https://me:pw@github.com/o/r/', 'ssh://git@github.com:22/o/r.git'])
    expect(await locateForge(remote, undefined, {})).toEqual(github);
  expect(await locateForge('/srv/git/r.git', undefined, {})).toBeUndefined();
  const other = await locateForge('https://example.invalid/git/o/r.git', 'gitea', {});
  expect(other.site).toBe('https://example.invalid/git');
  const env = { GITHUB_TOKEN: 'a', GH_TOKEN: 'b' };
  expect(tokenFor(github, env)).toBe('b');
  for (const kind of ['gitea', 'github']) expect(() => tokenFor({ ...other, kind }, env)).toThrow('need a token');
  expect(() => tokenFor(github, { GITEA_TOKEN: 'c' })).toThrow('need a token');
  expect(commandEnvironment({ ...env, GITEA_TOKEN: 'c', GITHUB_SHA: 'd' })).toEqual({ GITHUB_SHA: 'd' });
});

test("a proxy's page in place of a forge's answer is a failure that passes, and not the lack of a forge", async () => {
  const statuses = [502, 200];
  const server = http.createServer((_, response) => response.writeHead(statuses.shift()).end('<html>'));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close());
  const site = `http://127.0.0.1:${server.address().port}`;
  await expect(locateForge(`${site}/o/r.git`, undefined, {})).rejects.toThrow('Cannot reach');
  const forge = await connectForge({ kind: 'gitea', site, owner: 'o', repo: 'r' }, { env: { GITEA_TOKEN: 'secret' } });
  await expect(forge.pullRequest(1)).rejects.toThrow(SetupError);
});

test.each([
  ['a ruleset', [1, undefined, null], true],
  ['classic protection', [0, 2, null], true],
  ["GraphQL's rule, for a token that may not read protection", [0, undefined, 1], true],
  ['rules that need no approval', [0, 0, 0], false],
])('a review is required by %s', async (_, [ruleset, classic, graphql], required) => {
  const flags = [
    'dismiss_stale_reviews_on_push',
    'require_code_owner_review',
    'require_last_push_approval',
    'required_review_thread_resolution',
  ];
  const parameters = {
    ...Object.fromEntries(flags.map((flag) => [flag, false])),
    required_approving_review_count: ruleset,
  };
  const { forge, faults } = await forgeWith({
    [`GET ${HERE}/rules/branches/{branch}`]: () => [
      { type: 'deletion' },
      { type: 'creation' },
      { type: 'pull_request', parameters },
    ],
    [`GET ${HERE}/branches/{branch}/protection`]: () =>
      classic === undefined
        ? { refuse: 403 }
        : { required_pull_request_reviews: { required_approving_review_count: classic } },
    graphql: () => ({
      repository: { ref: { refUpdateRule: graphql === null ? null : { requiredApprovingReviewCount: graphql } } },
    }),
  });
  expect([await forge.requiresReview('main'), faults]).toEqual([required, []]);
});

test('pull requests, reviews and comments are read through every page, and past a rate limit', async () => {
  const written = [];
  const keep =
    (answer) =>
    ({ body }) =>
      written.push(body) && answer;
  let ids = 0;
  const review = (login, state, type = 'User') => ({ id: ++ids, user: { login, type }, state, commit_id: 'abc' });
  const reviews = [
    ...[review('ann', 'APPROVED'), review('bob', 'APPROVED'), review('ann', 'COMMENTED')],
    ...[review('bob', 'CHANGES_REQUESTED'), review('ci[bot]', 'APPROVED', 'Bot'), review('ann', 'PENDING')],
  ];
  const limited = {
    refuse: 403,
    headers: { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': `${Math.floor(Date.now() / 1000)}` },
  };
  const answers = [limited, { default_branch: 'trunk' }];
  const merged = { state: 'closed', merged_at: '2027-01-01T00:00:00Z', merge_commit_sha: 'def' };
  const { forge, faults } = await forgeWith({
    [`GET ${HERE}`]: () => answers.shift(),
    [`GET ${HERE}/pulls`]: () => [pull(1, 'feature'), pull(2, 'remedy/fork', { from: 2 }), pull(3, 'remedy/a', merged)],
    [`GET ${HERE}/pulls/{pull_number}`]: () => pull(4, 'remedy/b', { merge_commit_sha: 'trial', comments: 3 }),
    [`POST ${HERE}/pulls`]: keep(pull(4, 'remedy/b')),
    [`PATCH ${HERE}/pulls/{pull_number}`]: keep(pull(4, 'remedy/b')),
    [`GET ${HERE}/pulls/{pull_number}/reviews`]: () => reviews,
    [`GET ${HERE}/pulls/{pull_number}/comments`]: () =>
      [3, 6].map((id) => ({ id: 10 + id, pull_request_review_id: id, user: { login: 'ann' } })),
    [`GET ${HERE}/issues/{issue_number}/comments`]: () =>
      [1, 2, 3].map((id) => ({ id, body: 'Hi', user: { login: 'ann' } })),
    [`POST ${HERE}/issues/{issue_number}/comments`]: keep({ id: 4 }),
    [`GET ${HERE}/collaborators/{username}/permission`]: ({ path }) => ({
      permission: path.includes('/ann/') ? 'write' : 'read',
    }),
    graphql: () => ({ viewer: { login: 'remedy' } }),
  });
  expect([await forge.defaultBranch(), await forge.self()]).toEqual(['trunk', 'remedy']);
  expect(await forge.pullRequests('remedy/')).toMatchObject([{ number: 3, state: 'merged', mergeCommit: 'def' }]);
  expect(await forge.pullRequest(4)).toMatchObject({ state: 'open', mergeCommit: undefined, comments: 3 });
  expect((await forge.reviewerDecisions(4)).map(({ by, approves, isBot }) => [by, approves, isBot])).toEqual([
    ['ann', true, false],
    ['bob', false, false],
    ['ci[bot]', true, true],
  ]);
  expect([await forge.canWrite('ann'), await forge.canWrite('bob'), (await forge.comments(4)).length]).toEqual([
    true,
    false,
    3,
  ]);
  expect((await forge.commentsInReviews(4)).map(({ id }) => id).slice(4)).toEqual([
    'pullrequestreview-5',
    'discussion_r13',
  ]);
  await forge.open('remedy/b', 'main', { title: 'T', body: 'B' });
  await forge.edit(4, { state: 'closed' });
  await forge.comment(4, 'Hello');
  expect(written).toEqual([
    { head: 'remedy/b', base: 'main', title: 'T', body: 'B' },
    { state: 'closed' },
    { body: 'Hello' },
  ]);
  expect(faults).toEqual([]);
});
