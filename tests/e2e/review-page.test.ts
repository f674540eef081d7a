import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { list, status, verificationOf } from '../../src/index.ts';
import { BROWSER, openTab, startUi } from '../support/browser.ts';
import { Repo, until } from '../support/repo.ts';
import { eslintReport } from '../support/reports.ts';

const MARKUP = '<img src=x onerror=alert(1)>';
const FILES = {
  CODEOWNERS: '* @all\n/lib/ @lib\n',
  'a.js': "var a = 'x';\nvar b = 2;\n",
  'lib/b.js': `var c = '${MARKUP}'; // \u202e\nvar d = 4;\n`,
};
const FIXES = [
  ['a.js', 'var', 'let', { rule: 'no-var' }],
  ['a.js', "'x'", '"x"', { rule: 'quotes' }],
  ['a.js', 'var', 'let', { rule: 'no-var', nth: 1 }],
  ['lib/b.js', 'var', 'let', { rule: 'no-var' }],
  ['lib/b.js', `'${MARKUP}'`, `"${MARKUP}"`, { rule: 'quotes' }],
  ['lib/b.js', 'var', 'const', { rule: 'no-var', nth: 1 }],
];

async function reviewing(flags = [], { files = FILES, fixes = FIXES, ...options } = {}) {
  const repo = new Repo(files);
  const token = await repo.plan(eslintReport(repo, fixes), ...flags);
  const page = await openTab((await startUi(repo)).url, options);
  await page.getByRole('link', { name: 'Review' }).click();
  await page.getByText(/^\d.* in \d+ shapes?$/).waitFor();
  return { repo, token, page };
}

const rows = (page, name) => page.getByRole('list', { name }).getByRole('listitem');
const button = (page, name) => page.getByRole('button', { name, exact: true });
const confirm = (page, name) => page.getByRole('dialog').getByRole('button', { name, disabled: false });

describe.skipIf(!BROWSER)('in a browser', () => {
  test('the odd one comes first; a group is approved by mouse, and one fix rejected by keyboard', async () => {
    const { repo, page } = await reviewing();
    expect(await rows(page, 'Groups').locator('.shape').allTextContents()).toEqual([
      'var → const',
      `'$A' → "$A"`,
      'var → let',
    ]);
    await rows(page, 'Groups').filter({ hasText: 'var → let' }).getByRole('button').click();
    const detail = page.getByRole('region', { name: 'The finding' });
    await detail.getByRole('heading', { name: 'a.js:1' }).waitFor();
    expect(await detail.locator('del, ins').allTextContents()).toEqual(['var', 'let']);
    expect(await detail.textContent()).toMatch(/Unexpected var.*eslint calls this fix safe.*found no new error/);

    await button(page, 'Approve group').click();
    await confirm(page, 'Approve 3 fixes').click();
    await page.getByText('The approved fixes have landed.').waitFor();
    expect(repo.read('a.js')).toBe("let a = 'x';\nlet b = 2;\n");
    expect(repo.read('lib/b.js')).toBe(FILES['lib/b.js'].replace('var', 'let'));

    await page.getByText('3 fixes in 2 shapes').waitFor();
    for (const key of ['End', 'l', 'j']) await page.keyboard.press(key);
    await detail.getByText(`Unexpected '${MARKUP}'`).waitFor();
    expect(await detail.locator('.added').textContent()).toContain(`let c = "${MARKUP}"; // ⟨U+202E⟩`);
    expect(await page.locator('main img').count()).toBe(0);
    await page.keyboard.press('r');
    await confirm(page, 'Reject 1 fix').waitFor();
    for (const key of ['ArrowDown', 'Enter']) await page.keyboard.press(key);
    await page.getByText('Rejected 1 finding.').waitFor();
    expect(list(repo.project, { outcomes: ['rejected'] })).toMatchObject([
      { path: 'lib/b.js', rule: 'quotes', reason: expect.stringContaining('not-a-divergence') },
    ]);
    await page.getByText(status(repo.project).plans[0]).waitFor();

    await page.getByRole('link', { name: 'Overview' }).click();
    await page.getByText('2 fixes waiting for you').waitFor();
    await page.getByRole('table', { name: 'Burn-down by rule' }).getByRole('row', { name: 'no-var 1 4' }).waitFor();
    await page.getByRole('table', { name: 'Burn-down by owner' }).getByRole('row', { name: '@lib 1 3' }).waitFor();
  });

  test('a gate fails, and the page follows the rollback to the culprit', async () => {
    const release = path.join(new Repo().outside, 'release');
    const gate = `grep -q const lib/b.js || exit 0; until [ -e ${release} ]; do sleep 0.1; done; echo '<b>d is assigned</b>'; exit 1`;
    const { repo, page } = await reviewing(['--gate', gate]);
    await button(page, 'Owner').click();
    await page.getByLabel('Select @lib').check();
    await page.getByText('3 fixes selected').waitFor();
    await page.getByLabel('Select every group').check();
    await button(page, 'Approve selection').click();
    await confirm(page, 'Approve 6 fixes').click();
    await page.getByText('Running the gates…').waitFor();
    expect(repo.read('lib/b.js')).toContain('const d');
    expect(await button(page, 'Approve group').isDisabled()).toBe(true);

    await page.getByRole('link', { name: 'See the progress' }).click();
    await page.getByText('6 fixes: on trial').waitFor();
    fs.writeFileSync(release, '');
    await page.getByText('Not all landed').waitFor();
    await page.getByText('Restored 2 files').first().waitFor();
    expect(repo.read('lib/b.js')).toContain('var d');
    expect(repo.read('a.js')).toBe('let a = "x";\nlet b = 2;\n');
    const culprit = page.getByRole('region', { name: 'Culprits' }).getByRole('article');
    expect(await culprit.textContent()).toMatch(/^lib\/b.js:2.*const d.*exited 1<b>d is assigned<\/b>$/);

    const { claims } = await until(() => verificationOf(repo.project));
    await page
      .getByRole('region', { name: 'Verification' })
      .getByText(claims[0].statement.replaceAll('`', ''))
      .waitFor();

    await page.getByRole('link', { name: 'Findings' }).click();
    await rows(page, 'Findings').last().getByRole('button').click();
    await button(page, 'Timeline').click();
    await page.getByText(/approved 6 fixes/).waitFor();
    expect(
      await page
        .getByRole('link', { name: /in Temporal/ })
        .first()
        .getAttribute('href'),
    ).toMatch(/\/workflows\//);
  });

  test('on a phone: a decision on a plan that has moved is refused, and the page shows what changed', async () => {
    const { repo, token, page } = await reviewing([], { viewport: { width: 375, height: 700 }, colorScheme: 'dark' });
    const edited = { 'a.js': 'const mine = 1;\n' };
    repo.write(edited);
    await rows(page, 'Groups').last().getByRole('button').click();
    await button(page, 'Approve group').click();
    await page.getByRole('dialog').getByText(token).waitFor();
    await confirm(page, 'Approve 3 fixes').click();
    await page.getByText(`${token} is out of date, so nothing was written.`).waitFor();
    await page.getByText('3 fixes left it').waitFor();
    await page.getByRole('alert').getByText('a.js:2').waitFor();
    expect([repo.read('a.js'), repo.read('lib/b.js')]).toEqual([edited['a.js'], FILES['lib/b.js']]);
    expect(await button(page, 'Approve group').isDisabled()).toBe(true);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);

    await button(page, 'Review the new version').click();
    await button(page, 'Approve group').click();
    await confirm(page, 'Approve 1 fix').click();
    await page.getByText('The approved fixes have landed.').waitFor();
  });

  test('of a long list only the rows in view exist, to its very end', async () => {
    const names = Array.from({ length: 1500 }, (_, index) => `v${index}`);
    const { page } = await reviewing([], {
      files: { 'a.js': names.map((name) => `var ${name};\n`).join('') },
      fixes: names.map((name) => ['a.js', `var ${name};`, `let ${name};`]),
    });
    await page.getByRole('list', { name: 'Fixes' }).evaluate((element) => element.parentElement.scrollTo(0, 1e9));
    await rows(page, 'Fixes').getByText('a.js:1500').waitFor();
    expect(await rows(page, 'Fixes').count()).toBeLessThan(60);
  });

  test('the page says when there is nothing yet, when a campaign is unknown, and when Remedy has gone', async () => {
    const { url, child } = await startUi(new Repo());
    const page = await openTab(url);
    await page.getByText('No campaign yet').waitFor();
    await page.goto(`${url}#campaign=c0`);
    await page.getByText('There is no campaign c0').waitFor();
    child.kill();
    await page.getByText('Remedy does not answer').waitFor();
  });
});

function request(url, { body, ...headers } = {}) {
  return new Promise((resolve, reject) => {
    const sent = http.request(url, { method: body ? 'POST' : 'GET', headers }, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      resolve({ status: response.statusCode, headers: response.headers, text });
    });
    sent.on('error', reject).end(typeof body === 'object' ? JSON.stringify(body) : body);
  });
}

test('only a request with the secret, from the page itself, can read or decide', async () => {
  const [repo, other] = [new Repo(FILES), new Repo(FILES)];
  const [plan, foreign] = await Promise.all([repo, other].map((each) => each.plan(eslintReport(each, FIXES))));
  const { url } = await startUi(repo);
  const { origin, hostname, port } = new URL(url);
  expect(hostname).toBe('127.0.0.1');
  const page = await request(url);
  expect(page.headers['content-security-policy']).toMatch(/default-src 'none'; script-src 'self';/);
  expect(page.headers['referrer-policy']).toBe('no-referrer');

  const body = { plan, numbers: [0], unsafe: false };
  const elsewhere = `site.invalid:${port}`;
  const refused = await Promise.all([
    request(`${origin}/`),
    request(`${origin}/guess/page.js`),
    request(url, { host: elsewhere }),
    request(`${origin}/guess/api/approve`, { body, origin }),
    request(`${url}api/approve`, { body }),
    request(`${url}api/approve`, { body, origin: 'null' }),
    request(`${url}api/approve`, { body, origin: 'http://127.0.0.1:1' }),
    request(`${url}api/approve`, { body, origin: `http://${elsewhere}`, host: elsewhere }),
  ]);
  expect(refused.map((response) => response.status)).toEqual(Array(8).fill(403));

  const errorOf = async (name, input) =>
    JSON.parse((await request(`${url}api/${name}`, { body: input, origin })).text).error;
  expect(await errorOf('groups', { plan, by: 'shape' })).toBeUndefined();
  expect(await errorOf('groups', { plan: foreign, by: 'shape' })).toMatch(/another repository/);
  expect(await errorOf('approve', { ...body, numbers: [] })).toMatch(/^numbers/);
  expect(await errorOf('approve', { ...body, plan: plan.split('@')[0] })).toMatch(/whole token/);
  expect(await errorOf('approve', '{')).toMatch(/not JSON/);
  expect(status(repo.project).plans).toEqual([plan]);
  expect(await repo.remedy('ui', '--port', port)).toMatchObject({ status: 2, stderr: expect.stringContaining(port) });
});
