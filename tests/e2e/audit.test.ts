import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { FindingV1Schema } from '../../src/core/model/wire.ts';
import { audit, check, diff, run } from '../../src/index.ts';
import { Repo } from '../support/repo.ts';

const prose = (topic) => `All about ${topic}: why ${topic} matters, how ${topic} works, and when to avoid ${topic}.\n`;

function move(repo, from, to) {
  fs.mkdirSync(path.dirname(repo.path(to)), { recursive: true });
  fs.renameSync(repo.path(from), repo.path(to));
}

const edit = (repo, file, old, text) => repo.write({ [file]: repo.read(file).replaceAll(old, text) });

/** Each finding as "what is cited", with "-> its replacement" and anything unusual about it. */
const found = (repo, options) =>
  audit(repo.project, options).findings.map(({ record, replacement }) =>
    [
      FindingV1Schema.parse(record).assertion.key,
      replacement && `-> ${replacement}`,
      record.status !== 'conflict' && record.status,
      record.routing !== 'proposed' && record.routing,
    ]
      .filter(Boolean)
      .join(' '),
  );

const gaps = (repo) =>
  audit(repo.project)
    .coverage.slice(1)
    .map(({ reason }) => reason)
    .join('\n');

describe('links', () => {
  test('resolve as on GitHub, in every form, and not inside code', () => {
    const repo = new Repo({
      'docs/a b.md':
        '# Café & `code`!\n\n## Twice\n\n## Twice\n\n<a name="Named"></a>\n\nSetext\n------\n\n<h2>Raw one</h2>\n',
      'docs/README.md': '# Docs\n',
      'logo.png': 'png',
      'README.md': [
        '[1](docs/a%20b.md#caf%C3%A9--code) [2](<docs/a b.md#twice-1>) [3](/docs/a%20b.md?plain=1#L3) [4](docs/#docs)',
        '[5](docs/a%20b.md#named) [6](docs/a%20b.md#SETEXT) [7](docs/a%20b.md#raw-one) [8](#top) ![9](logo.png)',
        '`[no](code.md)` <!-- [no](comment.md) <a href="comment.md"> --> [web](https://example.com/x.md)',
        '```\n[no](fence.md)\n```',
        '[a](gone.md "title") ![b](gone.png) [c][ref] [d](docs/a%20b.md#twice-2) [e](Docs/README.md) [f](#nowhere)',
        '| t |\n|---|\n| <img alt="x" src="gone.svg" srcset="logo.png 1x,2.png 2x"> <video poster="p.png"> |',
        '[ref]: <gone ref.md>',
      ].join('\n\n'),
    });
    expect(found(repo)).toEqual([
      ...['gone.md', 'gone.png', 'docs/a%20b.md#twice-2', 'Docs/README.md', '#nowhere', 'gone.svg'],
      ...['2.png', 'p.png', 'gone ref.md'],
    ]);
  });

  test('MDX is read as MDX: links inside components count, and its comments do not', () => {
    const repo = new Repo({
      'a.mdx': '<Tabs>\n\n    [x](gone.md) {/* [y](comment.md) */}\n\n</Tabs>\n\n## Title {/* #own */}\n\n[z](#own)\n',
      'b.mdx': '## Title {#own}\n\n[z](#own) [x](lost.md)\n',
    });
    expect(found(repo)).toEqual(['gone.md', 'lost.md']);
    expect(gaps(repo)).toContain('not plain MDX');
  });

  test('what cannot be analysed is coverage', () => {
    const repo = new Repo({
      '.gitignore': 'dist/\n',
      'website/docusaurus.config.js': '',
      'docs/a.md': '## A & B\n\n[1](/blog/post) [2](../tutorial/) [3](#a-b) [4](../dist/x.js) [5](typo.md)\n',
      'README.md': '[1](../../issues) [2]({{site.url}}/x)\n',
      'guide.rst': '`x <gone.rst>`_\n',
      'latin.md': Buffer.from('caf\xe9 [x](gone.md)', 'latin1'),
      'tool.py': 'def old(): pass\n',
    });
    repo.write({ 'tool.py': 'def new(): pass\n' });
    expect(found(repo)).toEqual(['typo.md']);
    for (const gap of [
      '/blog/post',
      '#a-b',
      'dist/x.js',
      '../../issues',
      'site.url',
      'guide.rst',
      'latin.md',
      'tool.py',
    ])
      expect(gaps(repo)).toContain(gap);
  });

  test('where a script assembles the site, only history can prove a page lost', () => {
    const repo = new Repo({
      'tools/mkdocs.yml': 'site_name: x\n',
      'docs/a.md': '[1](built.md) [2](b.md)\n',
      'docs/b.md': prose('b'),
    });
    fs.rmSync(repo.path('docs/b.md'));
    expect(found(repo)).toEqual(['b.md']);
    expect(gaps(repo)).toContain('built.md');
  });

  test('nesting that would crash a parser is coverage', () => {
    const repo = new Repo({
      'a.mdx': `{${'['.repeat(50_000)}${']'.repeat(50_000)}}\n\n[x](a-gone.md)\n`,
      'b.mdx': '<Tabs>\n\n    [x](b-gone.md)\n\n</Tabs>\n',
      'lists.md': `${'1. '.repeat(2000)}x\n`,
      'stars.md': `${'*'.repeat(1e6)}x${'*'.repeat(1e6)}\n`,
    });
    expect(found(repo)).toEqual(['a-gone.md', 'b-gone.md']);
    expect(gaps(repo)).toContain('(it nests too deeply) (2 cases): lists.md, stars.md');
    expect(gaps(repo)).toContain('its JavaScript nests too deeply');
  });

  test('a plain folder is audited too', () => {
    const repo = new Repo({ 'a.md': '[x](b.md) [y](a.md)\n' }, { git: false });
    expect(found(repo)).toEqual(['b.md']);
    expect(gaps(repo)).toContain('no commit');
  });
});

describe('successors', () => {
  test('are followed through several commits and uncommitted moves, with the heading', () => {
    const repo = new Repo({
      'README.md': '[a](./docs/a.md#one) [img](art/)\n',
      'docs/a.md': `# A\n\n## One\n\n${prose('one')}\n## Two\n\n${prose('two')}`,
      'art/x.svg': prose('x'),
    });
    move(repo, 'docs/a.md', 'docs/b.md');
    edit(repo, 'docs/b.md', '## One', '## Uno');
    repo.commit();
    edit(repo, 'docs/b.md', '## Uno', '## Eins');
    move(repo, 'art', 'assets/art');
    repo.commit();
    move(repo, 'docs/b.md', 'guide/c (1).md');
    const index = fs.readFileSync(repo.path('.git/index'));
    expect(found(repo)).toEqual(['./docs/a.md#one -> ./guide/c%20%281%29.md#eins', 'art/ -> assets/art/']);
    expect(fs.readFileSync(repo.path('.git/index'))).toEqual(index);
  });

  test('a document that moved gets its own links mended', () => {
    const repo = new Repo({ 'a.md': `${prose('a')}[b](b.md) [never](never.md)\n`, 'b.md': prose('b') });
    move(repo, 'a.md', 'docs/a.md');
    repo.commit();
    expect(found(repo)).toEqual(['b.md -> ../b.md', 'never.md']);
  });

  test('are found by a campaign behind the latest 1,000 commits, and a shallow clone says that it cannot see them', async () => {
    const repo = new Repo({
      'README.md': '[a](a.md) [b](b.md#one)\n',
      'a.md': prose('a'),
      'b.md': `# One\n\n${prose('b')}`,
    });
    move(repo, 'a.md', 'docs/a.md');
    edit(repo, 'b.md', 'One', 'Uno');
    repo.commit();
    const commit = 'commit refs/heads/main\ncommitter T <t@example.invalid> 0 +0000\ndata 0\n';
    const input = `${commit}from refs/heads/main^0\n${commit.repeat(1000)}`;
    execFileSync('git', ['fast-import', '--quiet'], { cwd: repo.root, env: repo.env, input });
    expect(gaps(repo)).toContain('`run --docs` seeks (2 cases): a.md, b.md#one');
    const { plans } = await run(repo.project, { docs: true });
    expect(diff(repo.project, plans[0])).toContain('+[a](docs/a.md) [b](b.md#uno)');

    const clone = new Repo({}, { git: false });
    clone.git('clone', '-q', '--depth=1', `file://${repo.root}`, '.');
    expect(found(clone)).toEqual(['a.md', 'b.md#one']);
    expect(gaps(clone)).toContain('shallow clone');
  });

  test('a few words prove a rename only in the same place', () => {
    const repo = new Repo({
      'README.md': '[1](page.md#windows) `useCache` `MAX_TRIES`\n',
      'page.md': `## Windows\n\nTo do.\n\n## Linux\n\n${prose('Linux')}`,
      'lib.ts': 'export const useCache = true;\nexport const kept = 1;\nexport const MAX_TRIES = 3;\n',
    });
    repo.write({
      'page.md': `## Linux\n\n${prose('Linux')}\n## Telemetry\n\nTo do.\n`,
      'lib.ts': 'export const kept = 1;\nexport const ATTEMPTS = 3;\nexport const sendTelemetry = true;\n',
    });
    expect(found(repo)).toEqual(['page.md#windows', 'useCache', 'MAX_TRIES -> ATTEMPTS']);
  });

  test('none is guessed: not among copies, not by name, not by place', () => {
    const repo = new Repo({
      'README.md': '[1](split.md) [2](deleted.md) [3](page.md#old) `gone()`\n',
      'split.md': prose('split'),
      'deleted.md': prose('deleted'),
      'page.md': `## Old\n\n${prose('old')}`,
      'lib.ts': 'export function gone(a, b) {\n  return a + b;\n}\n',
    });
    for (const file of ['split.md', 'deleted.md']) fs.rmSync(repo.path(file));
    repo.write({
      'a/split.md': prose('split'),
      'b/other.md': prose('split'),
      'docs/deleted.md': 'Something else entirely.\n',
      'page.md': '## New\n\nA different subject.\n',
      'lib.ts': 'export function fresh(a, b) {\n  return a - b;\n}\n',
    });
    expect(found(repo)).toEqual(['split.md unresolved', 'deleted.md', 'page.md#old', 'gone']);
  });
});

describe('citations', () => {
  const files = {
    'package.json': JSON.stringify({ name: 'kit', scripts: { build: 'tsc', docs: 'typedoc' } }),
    'src/old.ts': `export const kept = 1;\n// ${prose('old')}`,
    'src/api.ts': 'export function loadAll(folder: string) {\n  return [folder];\n}\nexport const port = 80;\n',
    'src/index.ts': "export { loadAll } from './api.js';\n",
    'src/legacy.cjs': 'const helper = () => 1;\nmodule.exports = { oneOwner: helper };\n',
    'README.md': [
      '`src/old.ts:3` `npm run build` `pnpm docs` `loadAll()` `oneOwner` `port` `kept`',
      '`neverExisted` `src/never.ts` `npm run never`',
      "```ts\nimport { loadAll } from 'kit';\nloadAll('loadAll'); other.loadAll();\n```",
      "```ts\nimport { loadAll } from 'someone-else';\nloadAll();\n```",
      '```sh\nnpm run build\n```',
    ].join('\n\n'),
  };

  test('break only if they resolved at the base', () => {
    const repo = new Repo(files);
    repo.git('checkout', '-qb', 'work');
    move(repo, 'src/old.ts', 'lib/new.ts');
    for (const file of ['src/api.ts', 'src/index.ts']) edit(repo, file, 'loadAll', 'readAll');
    edit(repo, 'src/api.ts', 'export const port = 80', 'export const options = { port: 8080 }');
    repo.write({
      'package.json': JSON.stringify({ name: 'kit', scripts: { compile: 'tsc' } }),
      'src/second.js': 'export const oneOwner = 2;\n',
    });
    repo.commit();
    expect(found(repo)).toEqual([
      'src/old.ts -> lib/new.ts',
      'build -> compile',
      'docs',
      'loadAll -> readAll',
      'oneOwner unresolved',
      'loadAll -> readAll',
      'build -> compile',
    ]);
    expect(gaps(repo)).toContain('also properties or methods: port');
    expect(found(repo, { since: 'HEAD' })).toEqual([]);
    expect(() => found(repo, { since: 'nope' })).toThrow('--since nope: this repository has no such commit');
  });

  test('fail a check since the revision that it names', async () => {
    const repo = new Repo(files);
    edit(repo, 'package.json', 'typedoc', 'jsdoc');
    edit(repo, 'package.json', '"docs"', '"site"');
    repo.commit();
    const { passed, checks } = await check(repo.project, { since: 'HEAD~1', docs: true });
    expect([passed, checks.at(-1).introduced]).toMatchObject([
      false,
      [{ message: 'package.json no longer has the script docs' }],
    ]);
  });

  test('are read in the forms that people write', () => {
    const repo = new Repo({
      ...files,
      'src/pool.ts': 'export class Pool { size = 1; }\n',
      'README.md': [
        '`Pool.size` `Pool#grow()` `Pool[]` `Pool.js` `import { loadAll } from "kit"` `npm\u00a0run -s build`',
        "```js\nimport * as kit from 'kit';\nkit.loadAll(`loadAll`);\n```",
        "```js\nconst other = require('other');\nother.loadAll();\n```",
        '```\nnpm run build\n```',
      ].join('\n\n'),
    });
    for (const file of ['src/api.ts', 'src/index.ts']) edit(repo, file, 'loadAll', 'readAll');
    edit(repo, 'src/pool.ts', 'Pool', 'Group');
    edit(repo, 'package.json', 'build', 'compile');
    const [pool, load, build] = ['Pool -> Group', 'loadAll -> readAll', 'build -> compile'];
    expect(found(repo)).toEqual([pool, pool, pool, load, build, load, build]);
  });

  test('a common name is not taken for proof', () => {
    const repo = new Repo({
      '.npmrc': 'save-exact=true\n',
      'tool.config.js': 'module.exports = { plugins: [] };\n',
      'lib.js': 'export const debug = (text) => console.error(text);\nexport const connect = 1;\n',
      'README.md': 'Your `.npmrc`, the `plugins` key, the `debug` level and `connect`.\n',
    });
    fs.rmSync(repo.path('.npmrc'));
    edit(repo, 'lib.js', 'debug', 'trace');
    repo.write({
      'tool.config.js': 'export default { plugins: [] };\n',
      'levels.js': 'export default { debug: 0 };\n',
      'lib.d.ts': 'export const connect: number;\n',
    });
    expect(found(repo)).toEqual(['debug -> trace stale-or-unverified']);
  });

  test('a module that does not parse, or nests without end, proves nothing', () => {
    const repo = new Repo(files);
    repo.write({ 'src/api.ts': 'export function (', 'src/legacy.cjs': 'if (a) {} else '.repeat(50_000) });
    expect(found(repo)).toEqual([]);
    expect(gaps(repo)).toContain('src/api.ts, src/legacy.cjs');
  });
});

test('classification and routing', () => {
  const target = (range) => `---\ndocbridge:\n  targets:\n    pkg:npm/kit: ${range}\n---\n[x](x.md)`;
  const cases = {
    'archive/a.md': ['[x](x.md)', 'excluded'],
    'archive/rescued.md': ['---\nlifecycle: active\n---\n[x](x.md)', 'proposed'],
    'retired.md': ['\ufeff---\r\nlifecycle: Archived\r\n---\r\n[x](x.md)', 'excluded'],
    'CHANGELOG.md': ['[x](x.md)', 'excluded'],
    'HISTORY.md': ['[x](x.md)', 'excluded'],
    'docs/history.md': ['[x](x.md)', 'proposed'],
    'history-mode.md': ['[x](x.md)', 'proposed'],
    'formerly.md': ['It was formerly in\n[x](x.md).', 'routed-to-L2'],
    'next-sentence.md': ['It was formerly slow. See [x](x.md).', 'proposed'],
    'purpose.md': ['This is used to call [x](x.md).', 'proposed'],
    'table.md': ['| Before | After |\n|-|-|\n| [x](x.md) | y |', 'routed-to-L2'],
    'built.md': ['[x](x.md)', 'excluded'],
    'in-range.md': [target('^2.1'), 'proposed'],
    'in-vers.md': [target('vers:npm/1.0.0|>=2.0.0|<3.0.0'), 'proposed'],
    'branch.md': [target('default-branch'), 'proposed'],
    'out-of-range.md': [target('1.x'), 'pending-version'],
    'invalid.md': [target('soon'), 'pending-version'],
    'bad-yaml.md': [target('[1.x'), 'pending-version'],
    'versioned_docs/version-1.0/a.md': ['Formerly [x](x.md)', 'pending-version'],
  };
  const repo = new Repo({
    ...Object.fromEntries(Object.entries(cases).map(([file, [text]]) => [file, text])),
    'package.json': '{"name": "kit", "version": "2.3.0"}',
    'remedy.config.json': '{"generated": [{"paths": ["built.md"], "generator": "make docs"}]}',
  });
  const records = audit(repo.project).findings.map(({ record }) => record);
  expect(Object.fromEntries(records.map(({ assertion, routing }) => [assertion.document, routing]))).toEqual(
    Object.fromEntries(Object.entries(cases).map(([file, [, routing]]) => [file, routing])),
  );
  expect(new Set(records.map(({ status }) => status))).toEqual(new Set(['conflict']));
  expect(records.flatMap(({ generator }) => generator ?? [])).toEqual(['make docs']);
});

test('the command is deterministic, parses a file once, and keeps ids when lines move', async () => {
  const repo = new Repo({ 'a.md': '[x](gone.md)\n', 'b.md': '# B\n' });
  expect(audit(repo.project).parsed).toBe(2);
  const [first, second] = await Promise.all([repo.remedy('audit', '--json'), repo.remedy('audit', '--json')]);
  expect([first.status, first.stdout]).toEqual([1, second.stdout]);
  expect(audit(repo.project).parsed).toBe(0);
  edit(repo, 'a.md', '[x]', '# Title\n\n[x]');
  expect(audit(repo.project)).toMatchObject({ parsed: 1, findings: [{ line: 3, record: { id: first.json[0].id } }] });
  expect((await repo.remedy('audit', 'b.md')).status).toBe(0);
  expect(() => audit(repo.project, { paths: ['c.md'] })).toThrow('c.md matches no file');
});
