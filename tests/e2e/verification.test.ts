import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { handoff } from '../../src/app/api/queries/handoff.ts';
import { approve, run, undo, verificationOf, verify, wait } from '../../src/index.ts';
import { Repo } from '../support/repo.ts';

const OLD = 'export const endpoint = "http://old.example";\n';
const SECURE = { path: 'src/api.js', old: 'http://old', new: 'https://new', message: 'insecure' };

const asked = ({ questions }) => questions.map(({ mechanism, disposition }) => `${mechanism} ${disposition}`);
const corrected = ({ corrections }) =>
  corrections.map(({ category, assertion }) => `${category} ${assertion.document}`).sort();

function makeUnreadable(repo, file) {
  // Too large to read, which unlike a mode also stops root.
  fs.writeFileSync(repo.path(file), '');
  fs.truncateSync(repo.path(file), 65 * 2 ** 20);
}

async function land(repo, fixes, options = {}) {
  const { plans } = await run(repo.project, { reports: fixes ? [repo.report(fixes)] : [], ...options });
  await approve(repo.project, plans[0]);
  return wait(repo.project);
}

describe('a name that is claimed to be absent', () => {
  const CLEAN = { 'src/a.js': 'export const oldApiCount = 1; // my_oldApi\n' };

  it.each([
    ['a use', { 'src/b.js': 'x();\noldApi();\n' }, ['verify/use src/b.js']],
    [
      'an alias, and its users behind a barrel',
      {
        'src/compat.js': "export { oldApi as legacy } from 'library';\n",
        'src/all.js': "export * from './compat.js';\nexport * from './all.js';\n",
        'src/user.js': "import * as all from './all.js';\nall.legacy();\n",
        'src/innocent.js': "import * as all from './all.js';\nconst legacy = all.other;\n",
      },
      ['verify/alias src/compat.js', 'verify/importer src/user.js'],
    ],
    [
      'an entry point that git ignores',
      { 'package.json': '{"main": "gen/main.js"}', '.gitignore': 'gen\n', 'gen/main.js': 'oldApi()' },
      ['verify/entry-point gen/main.js'],
    ],
    ['build output', { 'dist/a.min.js': 'a=oldApi()' }, ['verify/build-output dist/a.min.js']],
    ['a copy', { 'vendor/a.js': 'oldApi()' }, ['verify/copy vendor/a.js']],
    ['a template', { 'plop/page.js.hbs': 'oldApi({{name}})' }, ['verify/producer plop/page.js.hbs']],
  ])('is refuted by %s', async (_kind, files, expected) => {
    const verification = await verify(new Repo({ ...CLEAN, ...files }).project, { absent: ['oldApi'] });
    expect(corrected(verification)).toEqual(expected);
    expect(verification.claims).toMatchObject([{ standing: 'refuted' }]);
  });

  it('states its boundary, asks nothing about unrelated files, and gives the same bytes again', async () => {
    const repo = new Repo(CLEAN);
    const first = await repo.remedy('verify', '--absent', 'oldApi');
    expect(first).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('oldApi does not occur in the repository (as a whole word'),
    });
    expect((await repo.remedy('verify', '--absent', 'oldApi')).stdout).toBe(first.stdout);
    repo.write({ 'dist/b.js': 'b', 'templates/c.hbs': 'c', 'logo.png': Buffer.from([0x89, 0, 0xff]) });
    expect(asked(await verify(repo.project, { absent: ['oldApi'] }))).toEqual(['use supported']);
  });

  it('is narrowed by what cannot be read, but never away from a known use', async () => {
    const repo = new Repo({ ...CLEAN, 'big/notes.txt': Buffer.from('\ufeffoldApi', 'utf16le') });
    makeUnreadable(repo, 'big/data.js');
    const narrowed = await verify(repo.project, { absent: ['oldApi'] });
    expect(narrowed.claims).toMatchObject([
      { standing: 'narrowed', scope: { except: ['big/data.js', 'big/notes.txt'] } },
    ]);
    expect(narrowed.claims[0].statement).toContain('outside big/data.js');
    expect((await repo.remedy('verify', '--absent', 'oldApi', '--path', 'big')).status).toBe(1);

    repo.write({ 'old.zip': 'oldApi', 'generators/make.js': 'write("\\noldApi()")' });
    const refuted = await repo.remedy('verify', '--absent', 'oldApi', '--json');
    expect(refuted.status).toBe(1);
    expect(refuted.json.claims[0].scope.except).not.toContain('old.zip');
    expect(corrected(await verify(repo.project, { absent: ['oldApi'], paths: ['src'] }))).toEqual([
      'verify/producer generators/make.js',
    ]);
    await expect(verify(repo.project, { absent: ['oldApi'], paths: ['scr'] })).rejects.toThrow('no file in scr');
  });
});

describe("a campaign's claims", () => {
  it('are refuted by the copies, output and templates that its report never saw', async () => {
    const repo = new Repo({
      'src/api.js': OLD,
      'package.json': '{"main": "dist/bundle.js"}',
      'examples/client.js': OLD,
      'dist/api.js': `"use strict";\n${OLD}`,
      'dist/api.min.js': 'export const e="x"',
      'dist/bundle.js': `(() => {\n  ${OLD}})()`,
      'templates/api.js.hbs': `// {{name}}\n${OLD}`,
      'vendor/api.js': OLD.replace('\n', '\r\n'),
      'generators/client.ejs': OLD,
      'generators/other.ejs': 'export const endpoint = <%= address %>;\n',
      'other/api.js': 'export const unrelated = true;\n',
      'dist/other.js': 'unrelated',
    });
    const summary = await land(repo, [SECURE]);
    const verification = verificationOf(repo.project);
    expect(corrected(verification)).toEqual([
      'verify/build-output dist/api.js',
      'verify/copy examples/client.js',
      'verify/copy vendor/api.js',
      'verify/entry-point dist/bundle.js',
      'verify/producer generators/client.ejs',
      'verify/producer templates/api.js.hbs',
    ]);
    expect(verification.claims[0].scope.except).toEqual(['dist/api.min.js']);
    expect(summary.verification).toMatchObject({ corrections: 6, claims: [expect.stringMatching(/^Refuted/)] });
    expect(repo.git('status', '--porcelain')).toBe(' M src/api.js\n');
    expect(await repo.remedy('verify', '--json')).toMatchObject({
      status: 1,
      stdout: `${JSON.stringify(verification)}\n`,
    });
  });

  it('follow a removed export or module to its importers', async () => {
    const repo = new Repo({
      'package.json': '{"name": "shop", "main": "src/index.js", "bin": "src/cli.js"}',
      'src/lib.js': 'export const kept = 1;\nexport const gone = 2;\n',
      'src/index.js': "export * from './lib.js';\n",
      'src/cli.js': 'run();\n',
      'src/fine.js': "import { kept } from './lib.js';\nconst gone = kept;\n",
      'src/computed.js': "const lib = require('./lib');\nlib[name]();\n",
      'app/main.js': "\nimport { gone } from 'shop';\n",
    });
    repo.write({ 'src/lib.js': 'export const kept = 1;\n' });
    fs.rmSync(repo.path('src/cli.js'));
    const patch = repo.git('diff');
    repo.git('checkout', '.');
    await land(repo, patch);
    const verification = verificationOf(repo.project);
    expect(corrected(verification)).toEqual(['verify/entry-point package.json', 'verify/importer app/main.js']);
    expect(verification.claims[1]).toMatchObject({
      kind: 'no-remaining-references',
      scope: { except: ['src/computed.js'] },
    });
    expect(verification.questions.find(({ where }) => where.includes('app/main.js')).follows).toBeDefined();
  });

  it('ask the scanner again, and notice a fix that was taken back', async () => {
    const repo = new Repo({ 'src/api.js': OLD, 'README.md': 'unrelated' });
    const scanner = `
      import fs from 'node:fs';
      const hosts = fs.readFileSync('src/api.js', 'utf8').match(/http:\\/\\/\\w+/g) ?? [];
      console.log(JSON.stringify(hosts.map((old) => ({ path: 'src/api.js', old, new: 'https://new', message: 'insecure' }))));`;
    await land(repo, undefined, { scanners: [`node ${repo.report(scanner, 'scan.mjs')}`], absent: ['old.example'] });
    expect(verificationOf(repo.project).claims.map(({ standing }) => standing)).toEqual(['holds', 'holds']);
    expect(asked(await verify(repo.project))).toEqual(['detector supported', 'reverted supported', 'use supported']);

    repo.write({ 'src/api.js': `${repo.read('src/api.js')}fetch("http://other");\n` });
    expect(corrected(await verify(repo.project))).toEqual(['verify/detector src/api.js']);
    repo.git('checkout', '.');
    expect(corrected(await verify(repo.project))).toContain('verify/reverted src/api.js');
    expect(corrected(await verify(repo.project, { paths: ['README.md'] }))).toEqual([]);
  });

  it('ask the documentation audit again', async () => {
    const repo = new Repo({ 'README.md': 'See [it](old.md).\n', 'old.md': '# A long enough page\n' });
    repo.git('mv', 'old.md', 'new.md');
    await land(repo, undefined, { docs: true, since: 'HEAD' });
    expect(asked(await verify(repo.project))).toContain('detector supported');
    repo.write({ 'README.md': `${repo.read('README.md')}And [again](old.md).\n` });
    expect(corrected(await verify(repo.project))).toEqual(['verify/detector README.md']);
  });

  it('say no more than a report file can show', async () => {
    const repo = new Repo({ 'src/api.js': OLD, 'src/b.js': OLD });
    const { campaign } = await land(repo, [SECURE, { ...SECURE, path: 'src/b.js' }]);
    expect(asked(verificationOf(repo.project))).toEqual(['detector uncertain', 'reverted supported']);
    // As an engine leaves it that is killed, with Temporal's database, between the end and the verification.
    const { verifications, campaigns } = repo.project.ledger;
    verifications.delete(campaign);
    campaigns.update(campaign, { isVerifying: true });
    expect(await wait(repo.project)).toMatchObject({ verifying: false, verification: { corrections: 0 } });
    expect((await repo.remedy('status')).stdout).toContain('no detector has looked again');
    expect(handoff(repo.project, 'src', { caveats: true }).caveats.coverage).toContainEqual({
      scope: '.',
      status: 'partial',
      reason: expect.stringContaining('no detector has looked again'),
    });
    const undone = await undo(repo.project, { paths: ['src/b.js'] });
    expect((await verify(repo.project, { campaign: undone.undo })).claims).toEqual([]);
    makeUnreadable(repo, 'src/api.js');
    expect((await verify(repo.project, { campaign })).claims).toMatchObject([
      { standing: 'narrowed', scope: { except: ['src/api.js', 'src/b.js'] } },
    ]);
  });
});
