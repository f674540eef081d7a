import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { runReporter } from '../../src/findings/scan/reporter.ts';
import { commandsFor } from '../../src/platform/scratch/placeholder.ts';
import { Scratch } from '../../src/platform/scratch/scratch.ts';
import { Repo, temporaryFolder, until } from '../support/repo.ts';

const state = (text) => ({ bytes: Buffer.from(text), mode: 0o644 });
const inCopy = (repo, use, options = {}) =>
  Scratch.with({ home: temporaryFolder(), checkout: repo.root, env: repo.env, timeoutSeconds: 60, ...options }, use);
const said = async (scratch, run) => (await scratch.run({ run, cwd: '' })).output.trim();

function workspace() {
  const repo = new Repo({
    '.gitignore': 'node_modules\n',
    'package.json': '{}',
    'packages/lib/index.js': "module.exports = 'original';",
  });
  repo.write({ 'node_modules/dep/index.js': "module.exports = require('lib');" });
  return repo;
}

describe('a scratch copy', () => {
  test('holds uncommitted, untracked and ignored files, and git knows which is which', async () => {
    const repo = new Repo({ 'a.txt': 'committed', '.gitignore': '*.log\n' });
    repo.write({ 'a.txt': 'edited', 'b.txt': ' untracked', 'c.log': ' ignored' });
    await inCopy(repo, async (scratch) => {
      expect(await said(scratch, 'cat a.txt b.txt c.log')).toBe('edited untracked ignored');
      expect(await said(scratch, 'git status --short; git show HEAD:a.txt')).toBe('M a.txt\n?? b.txt\ncommitted');
      expect(scratch.files).toEqual(['.gitignore', 'a.txt', 'b.txt']);
    });
  });

  test("takes every write for itself: through links, into dependencies, by the checkout's path, and to git", async () => {
    const repo = workspace();
    fs.writeFileSync(path.join(repo.outside, 'shared.txt'), 'outside');
    fs.symlinkSync(repo.path('package.json'), repo.path('absolute'));
    fs.symlinkSync('../shared.txt', repo.path('outward'));
    const [before, head] = [repo.snapshot(), repo.git('rev-parse', 'HEAD')];
    const writes = `for f in absolute outward node_modules/dep/index.js ${repo.root}/.gitignore "$PLACE/new"; do echo x >> $f; done`;
    const commit = 'git -c user.name=a -c user.email=a@example.invalid commit -qam change && echo done';
    const env = { ...repo.env, PLACE: repo.root, GIT_DIR: repo.path('.git') };
    expect(await inCopy(repo, (scratch) => said(scratch, `set -e; ${writes}; ${commit}`), { env })).toBe('done');
    expect([repo.snapshot(), repo.git('rev-parse', 'HEAD')]).toEqual([before, head]);
    expect(fs.readFileSync(path.join(repo.outside, 'shared.txt'), 'utf8')).toBe('outside');
  });

  test.each([
    ['a relative link', (repo) => fs.symlinkSync('../packages/lib', repo.path('node_modules/lib'))],
    ['an absolute link', (repo) => fs.symlinkSync(repo.path('packages/lib'), repo.path('node_modules/lib'))],
    [
      'a node_modules that is a link itself',
      (repo) => {
        fs.symlinkSync(repo.path('packages/lib'), repo.path('node_modules/lib'));
        fs.mkdirSync(`${repo.outside}/store`);
        fs.renameSync(repo.path('node_modules'), `${repo.outside}/store/node_modules`);
        fs.symlinkSync(`${repo.outside}/store/node_modules`, repo.path('node_modules'));
      },
    ],
  ])("imports the copy's workspace package through %s", async (_, link) => {
    const repo = workspace();
    link(repo);
    await inCopy(repo, async (scratch) => {
      scratch.set(new Map([['packages/lib/index.js', state("module.exports = 'fixed';")]]));
      expect(await said(scratch, `node -p "require('dep')"`)).toBe('fixed');
    });
  });

  test("refuses dependencies that lead to another checkout's code, and names the setup command that mends it", async () => {
    const [repo, other] = [workspace(), workspace()];
    fs.symlinkSync('../packages/lib', other.path('node_modules/lib'));
    fs.rmSync(repo.path('node_modules'), { recursive: true });
    fs.symlinkSync(other.path('node_modules'), repo.path('node_modules'));
    await expect(inCopy(repo, async () => {})).rejects.toThrow(/node_modules\/lib leads to .* `setup` command/);

    const setup = { run: 'mkdir node_modules && ln -s ../packages/lib node_modules && echo >> package.json', cwd: '' };
    const use = async (scratch) => [await said(scratch, `node -p "require.resolve('lib')"`), scratch.changes()];
    expect(await inCopy(repo, use, { setup })).toEqual([repo.path('packages/lib/index.js'), []]);
    await expect(inCopy(repo, use, { setup: { run: 'echo no; exit 4', cwd: '' } })).rejects.toThrow(/exited 4\nno/);
  });

  test("points Python's editable installs at itself", async () => {
    const repo = new Repo({}, { git: false });
    repo.write({ '.venv/pyvenv.cfg': '', '.venv/lib/site-packages/own.pth': `${repo.root}/src\n` });
    await inCopy(repo, async ({ root, files }) => {
      expect(fs.readFileSync(`${root}/.venv/lib/site-packages/own.pth`, 'utf8')).toBe(`${root}/src\n`);
      expect(files).toEqual([]);
    });
  });

  test('goes from one set of files to another, and tells what a command changed', async () => {
    const repo = new Repo({ a: 'a', b: 'b', c: 'c', d: 'd', '.gitignore': 'cache\n' });
    await inCopy(repo, async (scratch) => {
      scratch.set(new Map(Object.entries({ a: state('A'), b: null, 'new/e': state('E') })));
      expect(await said(scratch, 'cat a c new/e; test -e b || echo " gone"')).toBe('AcE gone');
      scratch.set(new Map([['c', state('C')]]));
      await said(scratch, 'printf X > a; touch b cache; printf Y > c; rm d; printf F > f');
      const changes = scratch.revert().map(({ path, before, after }) => `${path} ${before?.bytes} ${after?.bytes}`);
      expect(changes).toEqual(['a a X', 'c C Y', 'd d undefined', 'f undefined F']);
      expect([await said(scratch, 'cat a b c d'), scratch.changes()]).toEqual(['abCd', []]);
    });
  });

  test('that is kept is made equal to the checkout again, and an untouched dependency is not copied twice', async () => {
    const repo = workspace();
    repo.write({ 'node_modules/other.js': 'other', 'node_modules/old.js': 'old', 'node_modules/new.js': 'aaa' });
    const options = { home: temporaryFolder(), isKept: true };
    // A file that was written a moment ago is always copied again.
    await until(() => Date.now() - fs.statSync(repo.path('node_modules/new.js')).ctimeMs > 100);
    const changeTime = ({ root }) => fs.statSync(`${root}/node_modules/dep/index.js`).ctimeMs;
    const mess = `printf OTHER > node_modules/other.js; touch stray node_modules/dep/stray; rm -r packages; ln -s "$AWAY" packages`;
    repo.env.AWAY = temporaryFolder();
    const first = await inCopy(repo, (scratch) => said(scratch, mess).then(() => changeTime(scratch)), options);
    fs.rmSync(repo.path('node_modules/old.js'));
    repo.write({ 'node_modules/new.js': 'bbb' });
    const compare = async (scratch) => {
      expect(spawnSync('diff', ['-r', '-x', '.git', repo.root, scratch.root]).stdout.toString()).toBe('');
      expect([changeTime(scratch), fs.readdirSync(repo.env.AWAY)]).toEqual([first, []]);
    };
    await inCopy(repo, compare, { ...options, isKept: false });
  });

  test('is removed after use, and so is one that a dead process left', async () => {
    const home = temporaryFolder();
    fs.mkdirSync(`${home}/scratch/${spawnSync('true').pid}-left/copy`, { recursive: true });
    await inCopy(new Repo(), async () => expect(fs.readdirSync(`${home}/scratch`)).toHaveLength(1), { home });
    expect(fs.readdirSync(`${home}/scratch`)).toEqual([]);
  });
});

describe('a command that prints a report', () => {
  const found = `echo '[{"filePath":"a","messages":[{"ruleId":"r","severity":2,"message":"m"}]}]'`;

  test('is believed only with a readable report and an ordinary ending', async () => {
    const cases = {
      [`${found}; exit 1`]: 1,
      [`${found} >&2; exit 1`]: 1,
      [`${found}; exit 2`]: 1,
      'echo []; echo warning >&2': 0,
      'echo []; exit 2': /exited 2/,
      [`${found}; kill -9 $$`]: /was killed/,
      [`${found} | cut -c1-40; exit 1`]: /exited 1\. Cannot read its output/,
      'echo "a:1:1: error: old"; node -e "throw new Error()"': /exited 1 on an uncaught error/,
      true: /printed no report/,
      'no-such-program': /exited 127\n.*no-such-program/,
    };
    await inCopy(new Repo({ a: '' }), async (scratch) => {
      for (const [run, expected] of Object.entries(cases)) {
        const { reports, failure } = await runReporter(scratch, { run, cwd: '' }, {});
        if (expected instanceof RegExp) expect(failure, run).toMatch(expected);
        else expect(reports[0].findings, run).toHaveLength(expected);
      }
    });
    const hang = (scratch) => runReporter(scratch, { run: 'echo []; sleep 600', cwd: '' }, {});
    expect((await inCopy(new Repo(), hang, { timeoutSeconds: 0.2 })).failure).toMatch(/timed out/);
  });

  test('gets each name in {files} as one word, in batches that a command line can hold', () => {
    const odd = ['a b', "it's", '$(touch x)', '$&', 'line\nbreak', '*'];
    const many = Array.from({ length: 6000 }, (_, index) => `folder/with/a/long/name/${index}`);
    const batches = commandsFor({ run: `printf '%s\\0' "{files}"`, cwd: '' }, [...odd, '-rf', ...many]);
    const words = batches.flatMap(({ run }) =>
      String(spawnSync('sh', ['-c', run], { cwd: temporaryFolder() }).stdout)
        .split('\0')
        .slice(0, -1),
    );
    expect(words).toEqual([...odd, './-rf', ...many]);
    const narrowed = commandsFor({ run: 'lint {files:*.{js,ts}}', cwd: 'app' }, ['app/x/a.ts', 'app/b.md', 'c.js']);
    expect(narrowed).toEqual([{ run: "lint 'x/a.ts'", cwd: 'app' }]);
  });
});
