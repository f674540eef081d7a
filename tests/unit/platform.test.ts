import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { isPassing } from '../../src/core/errors.ts';
import { Git, gitText } from '../../src/platform/git/git.ts';
import { callParser, callParserSync, sendToParser } from '../../src/platform/parsers/host.ts';
import { Repo } from '../support/repo.ts';

describe('the parser host', () => {
  const imports = { operation: 'moduleImports', args: ['a.js', "import 'b';"] };

  test('stops a parser that hangs, and goes on with another', async () => {
    await sendToParser(imports);
    const child = Number(
      execFileSync('pgrep', ['-P', `${process.pid}`, '-f', 'parsers/process'], { encoding: 'utf8' }),
    );
    process.kill(child, 'SIGSTOP');
    expect(await sendToParser(imports, 200)).toEqual({ result: undefined });
    expect(await callParser('moduleImports', 'a.js', "import 'b';")).toMatchObject([{ specifier: 'b' }]);
  });

  test('survives a crash, also for a caller that cannot await', () => {
    expect(callParserSync('moduleFacts', 'a.js', '['.repeat(1_000_000))).toBeUndefined();
    expect(callParserSync('moduleFacts', 'a.js', 'export let a;').exports).toMatchObject([{ name: 'a' }]);
  });
});

describe('git', () => {
  test('answers no in a plain folder and for an unknown name, but a broken repository is an error', () => {
    expect(gitText(new Repo({}, { git: false }).root, 'rev-parse', 'HEAD')).toBeUndefined();
    const repo = new Repo();
    expect(gitText(repo.root, 'rev-parse', 'unknown^{commit}')).toBeUndefined();
    fs.appendFileSync(repo.path('.git/config'), '[broken');
    expect(() => gitText(repo.root, 'rev-parse', 'HEAD')).toThrow('bad config');
  });

  test("another process's lock is a passing fault, and a wrong name is not", async () => {
    const repo = new Repo();
    repo.write({ '.git/refs/heads/locked.lock': '' });
    const failureOf = (...args) => new Git(repo.root, { env: repo.env }).run(args).catch((error) => error);
    expect(isPassing(await failureOf('branch', 'locked'))).toBe(true);
    expect(isPassing(await failureOf('branch', 'free', 'unknown'))).toBe(false);
  });
});
