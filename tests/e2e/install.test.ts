import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { promisify } from 'node:util';
import Ajv from 'ajv';
import { load } from 'js-yaml';
import semver from 'semver';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import which from 'which';
import { ensureEngine, stopEngine } from '../../src/engine/launcher.ts';
import * as library from '../../src/index.ts';
import { startGitHub } from '../support/github.ts';
import { blocksOf, CHECKOUT, installPacked } from '../support/installed.ts';
import { Repo, temporaryFolder } from '../support/repo.ts';
import { eslintReport } from '../support/reports.ts';
import { WORD_SCANNER } from '../support/word-scanner.ts';

const [RECIPE] = blocksOf('ci.md', 'yaml');
const ACTIONLINT = process.env.ACTIONLINT || which.sync('actionlint', { nothrow: true });
const MANIFEST = { 'package.json': '{ "scripts": { "test": "true" } }', '.gitignore': 'node_modules\n' };

const execute = promisify(execFile);

describe('the packed package, outside the checkout', () => {
  let folder: string;
  let options: object;
  beforeAll(async () => {
    folder = installPacked();
    // Its engine is its own, but the shared one's server stands for a cluster.
    const { address } = await ensureEngine(new Repo().project);
    options = { home: temporaryFolder(), env: { TEMPORAL_ADDRESS: address } };
  });
  afterAll(() => stopEngine(options.home));

  function repoUsingIt(files) {
    const repo = new Repo({ ...MANIFEST, ...files }, options);
    fs.symlinkSync(path.join(folder, 'node_modules'), repo.path('node_modules'));
    const shell = (command, env) =>
      execute('bash', ['-e', '-c', command], { cwd: repo.root, env: { ...repo.env, ...env } });
    return { repo, shell };
  }

  test("the command lands a fix, and the library's examples type-check and land theirs", async () => {
    const { repo, shell } = repoUsingIt({ 'a.js': "var a = 'x' == 'y';\n" });
    const report = (old, text, rule) =>
      repo.write({ 'report.json': JSON.stringify(eslintReport(repo, [['a.js', old, text, { rule }]])) });
    const remedy = (args) => shell(`node_modules/.bin/remedy ${args} --json || [ $? = 3 ]`);

    await remedy('init');
    report("'x'", '"x"', 'quotes');
    const { plans } = JSON.parse((await remedy('run report.json')).stdout);
    await remedy(`approve ${plans[0]}`);
    expect(repo.read('a.js')).toBe(`var a = "x" == 'y';\n`);

    const validator = (file) =>
      new Ajv({ validateFormats: false }).compile(createRequire(repo.path('package.json'))(file));
    const config = JSON.parse(repo.read('remedy.config.json'));
    expect([config, { gate: ['true'] }, { quorum: 0 }].map((each) => validator(config.$schema)(each))).toEqual([
      true,
      false,
      false,
    ]);
    const [{ findingId, remediationId }] = library.list(repo.project);
    for (const [name, id] of Object.entries({ finding: findingId, remediation: remediationId })) {
      const fits = validator(`remedy-engine/schemas/${name}.json`);
      const record = JSON.parse((await remedy(`show ${id}`)).stdout);
      expect([fits(record), fits({ ...record, evidenceHash: 'x' })]).toEqual([true, false]);
    }

    const files = blocksOf('library.md', 'ts').map((code) => {
      const name = /^\/\/ (\S+)/.exec(code)[1];
      fs.writeFileSync(path.join(folder, name), code);
      return name;
    });
    fs.writeFileSync(path.join(folder, 'package.json'), '{ "type": "module" }');
    const flags = '--strict --skipLibCheck --module nodenext --target es2026 --types node'.split(' ');
    await execute(path.join(CHECKOUT, 'node_modules/.bin/tsc'), [...flags, ...files], { cwd: folder }).catch(
      ({ stdout }) => expect.fail(stdout),
    );
    report('var', 'let', 'no-var');
    expect((await shell(`node ${folder}/fix.js`)).stdout).toMatch(/^\+let a[\s\S]*landed { applied: 1 }/m);
    report('==', '===', 'eqeqeq');
    await shell(`node ${folder}/worker.js`);
    expect(repo.read('a.js')).toBe(`let a = "x" === 'y';\n`);
    expect(repo.project.ledger.engine.get('task-queue')).toBe('maintenance');
  });

  test("the CI recipe's commands stop a new error, and open a pull request with the fixes", async () => {
    const { repo, shell } = repoUsingIt({
      'a.txt': 'teh end\n',
      'scan.cjs': WORD_SCANNER,
      'package-lock.json': '{ "lockfileVersion": 3, "packages": { "": {} } }',
      'remedy.config.json': JSON.stringify({ scanners: ['node scan.cjs'], gates: ['npm test'], forge: 'github' }),
    });
    const remote = path.join(repo.outside, 'o/r.git');
    repo.git('clone', '-q', '--bare', '.', remote);
    repo.git('remote', 'add', '--fetch', 'origin', remote);
    const pulls = [];
    const here = '/repos/{owner}/{repo}';
    const { site, faults } = await startGitHub({
      [`GET ${here}`]: () => ({ default_branch: 'main' }),
      [`GET ${here}/pulls`]: () => pulls,
      [`GET ${here}/pulls/{pull_number}`]: () => pulls[0],
      [`GET ${here}/pulls/{pull_number}/reviews`]: () => [],
      [`GET ${here}/pulls/{pull_number}/comments`]: () => [],
      [`GET ${here}/issues/{issue_number}/comments`]: () => [],
      [`POST ${here}/pulls`]: ({ body: { head, base, body } }) => {
        const side = (ref) => ({ ref, sha: repo.git('-C', remote, 'rev-parse', ref).trim(), repo: { id: 1 } });
        pulls.push({ number: 1, state: 'open', user: { login: 'ci' }, head: side(head), base: side(base), body });
        return pulls[0];
      },
      graphql: () => ({
        viewer: { login: 'ci' },
        repository: { ref: { refUpdateRule: { requiredApprovingReviewCount: 1 } } },
      }),
    });
    const runner = { GITHUB_BASE_REF: 'main', GITHUB_SERVER_URL: site, REMEDY_FORGE_URL: site, CI: 'true' };
    const { jobs } = load(RECIPE.replace('${{ github.token }}', 'secret'));
    const runJob = async ({ steps }) => {
      // The package is installed already.
      for (const { run, env } of steps) if (run && run !== 'npm ci') await shell(run, { ...runner, ...env });
    };

    repo.write({ 'b.txt': 'fine\n' });
    await runJob(jobs.check);
    repo.write({ 'b.txt': 'colour\n' });
    await expect(runJob(jobs.check)).rejects.toMatchObject({ code: 1, stdout: expect.stringContaining('b.txt:1') });
    fs.rmSync(repo.path('b.txt'));

    await runJob(jobs.fix);
    expect([pulls.length, faults]).toEqual([1, []]);
    expect(repo.git('-C', remote, 'show', `${pulls[0].head.ref}:a.txt`)).toBe('the end\n');
    const { runs } = JSON.parse(repo.read(jobs.fix.steps.at(-1).with.sarif_file));
    expect(runs[0].results).toMatchObject([{ ruleId: 'teh' }]);
  });
});

test.skipIf(!ACTIONLINT)('actionlint accepts the CI recipe', () => {
  expect(execFileSync(ACTIONLINT, ['-'], { input: RECIPE, encoding: 'utf8' })).toBe('');
});

test("the library's page names only calls that are exported", () => {
  const page = fs.readFileSync(path.join(CHECKOUT, 'docs/library.md'), 'utf8');
  const names = /^\| To \| Call \|[\s\S]*?\n\n/m.exec(page)[0].match(/(?<=`)\w+(?=`)/g);
  expect(names.filter((name) => !(name in library))).toEqual([]);
});

test('every locked dependency runs on the oldest Node that the package allows, and none names a registry', () => {
  const { packages } = JSON.parse(fs.readFileSync(path.join(CHECKOUT, 'package-lock.json'), 'utf8'));
  const oldest = semver.minVersion(packages[''].engines.node);
  const unfit = Object.entries(packages).filter(
    ([, { engines, resolved }]) => resolved || !semver.satisfies(oldest, engines?.node ?? '*'),
  );
  expect(unfit.map(([name]) => name)).toEqual([]);
});
