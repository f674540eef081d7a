import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { approve, diff, reject, run } from '../../src/index.ts';
import { BROWSER, openTab } from '../support/browser.ts';
import { Repo } from '../support/repo.ts';
import { eslintReport } from '../support/reports.ts';

const MARKUP = '</pre><script>alert(1)</script>';
const FILES = { 'a.js': `\nvar a = 'é😀', b = 1;\r\nvar c = '${MARKUP}';\ndebugger;\n`, 'sub dir/#b.js': 'var d = 4' };
const FIXES = [
  ['a.js', ', b', ';\nvar b', { rule: 'one-var' }],
  ['a.js', `'${MARKUP}'`, `"${MARKUP}"`, { rule: 'quotes' }],
  ['a.js', 'debugger', null, { rule: 'no-debugger' }],
  ['sub dir/#b.js', 'var', 'const', { rule: 'no-var' }],
];

async function planned(options = {}) {
  const repo = new Repo(FILES);
  const { plans } = await run(repo.project, { reports: [repo.report(eslintReport(repo, FIXES))], ...options });
  return { repo, token: plans[0] };
}

test('SARIF holds the findings that are open, at their lines in the checkout as it is now', async () => {
  const { repo, token } = await planned();
  const exported = async () => (await repo.remedy('report', '--format', 'sarif', '-o', '-')).json;
  const lines = ({ runs }) =>
    Object.fromEntries(
      runs[0].results.map((each) => [each.ruleId, each.locations[0].physicalLocation.region.startLine]),
    );

  const first = await exported();
  expect(lines(first)).toEqual({ 'one-var': 2, quotes: 3, 'no-debugger': 4, 'no-var': 1 });
  const twin = new Repo(FILES);
  const again = await run(twin.project, { reports: [twin.report(first)] });
  expect(diff(twin.project, again.plans[0])).toBe(diff(repo.project, token));

  await approve(repo.project, token, { rules: ['one-var'] });
  await reject(repo.project, { rules: ['no-debugger'], reason: 'out-of-scope' });
  await reject(repo.project, { rules: ['no-var'], reason: 'wrong-fix', correctionsOnly: true });
  const second = await exported();
  expect(lines(second)).toEqual({ quotes: 4, 'no-debugger': 5, 'no-var': 1 });
  expect(second.runs[0].results.map(({ suppressions, fixes }) => [suppressions?.[0].justification, fixes])).toEqual([
    [undefined, undefined],
    [expect.stringContaining('out-of-scope'), undefined],
    [undefined, undefined],
  ]);

  repo.write({ 'a.js': `// mine\n// too\n${repo.read('a.js')}` });
  expect(lines(await exported())).toEqual({ quotes: 6, 'no-debugger': 7, 'no-var': 1 });
  expect(await repo.remedy('report', '-o', 'no/such.sarif')).toMatchObject({ status: 2 });
});

test('a tool whose findings have all landed keeps an empty run', async () => {
  const { repo, token } = await planned({ rules: ['no-var'] });
  await approve(repo.project, token);
  const { file } = (await repo.remedy('report', '-o', '../out.sarif', '--json')).json;
  const [{ tool, results }] = JSON.parse(fs.readFileSync(file, 'utf8')).runs;
  expect([tool.driver.name, results.filter(({ ruleId }) => ruleId === 'no-var')]).toEqual(['eslint', []]);
});

test.skipIf(!BROWSER)('the HTML report stands alone, and shows what landed and what broke the gate', async () => {
  const { repo, token } = await planned({
    gates: [`! grep const 'sub dir/#b.js' || { echo '${MARKUP}' $PWD/a.js; exit 1; }`],
  });
  await approve(repo.project, token);
  const file = (await repo.remedy('report')).stdout.trim();
  expect(fs.readFileSync(file, 'utf8')).not.toContain(`${repo.root}/`);
  const page = await openTab(pathToFileURL(file).href);
  expect(await page.locator('script').count()).toBe(0);
  const section = (name) => page.locator('section', { has: page.getByRole('heading', { name }) });
  expect(await section('by shape').locator('summary').allTextContents()).toEqual([
    ', → ; varone-var1 landed',
    `'$A' → "$A"quotes1 landed`,
    'var → constno-var1 offered',
  ]);
  expect(await section('Culprits').locator('pre').textContent()).toContain(`${MARKUP} ./a.js`);
  expect(await page.locator('main').evaluate((main) => getComputedStyle(main).display)).toBe('flex');
});
