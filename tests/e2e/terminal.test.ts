import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { approve, cancel, status } from '../../src/index.ts';
import { BIN, Repo, until } from '../support/repo.ts';
import { eslintReport } from '../support/reports.ts';

// Node cannot open a pseudo-terminal by itself.
const IN_TERMINAL = `import os, pty, sys
command = ['sh', '-c', 'stty rows 40 cols 100; exec "$@"', 'sh', *sys.argv[1:]]
sys.exit(os.waitstatus_to_exitcode(pty.spawn(command)))`;
const FILES = { 'a.txt': 'one\ntwo\n' };
const FIXES = [
  ['a.txt', 'one', 'ONE', { rule: 'first' }],
  ['a.txt', 'two', 'TWO', { rule: 'second' }],
];

const newRepo = () => new Repo(FILES, { env: { TERM: 'xterm-256color', NO_COLOR: undefined, CI: undefined } });
const converse = (...turns) => converseIn(newRepo(), ...turns);

/** Runs a report at a terminal, typing each answer once its cue has been shown. */
async function converseIn(repo, ...turns) {
  const args = ['-c', IN_TERMINAL, process.execPath, BIN, 'run', repo.report(eslintReport(repo, FIXES))];
  const child = spawn('python3', args, { cwd: repo.root, env: repo.env });
  const closed = once(child, 'close');
  let screen = '';
  child.stdout.on('data', (chunk) => {
    screen += chunk;
  });
  let read = 0;
  for (const [cue, keys] of turns) {
    await until(() => stripVTControlCharacters(screen.slice(read)).includes(cue) || child.exitCode !== null);
    read = screen.length;
    child.stdin.write(keys);
  }
  const [exit] = await closed;
  return { repo, exit, screen };
}

test('at a terminal, run shows the patch in colour, and lands the rules that stay ticked', async () => {
  const { repo, exit, screen } = await converse(
    ['Apply 2 fixes?', 'diff\r'],
    ['Apply 2 fixes?', 'edit\r'],
    ['Pick by', 'rules\r'],
    ['second (1)', ' '],
    ['first (1)', '\r'],
    ['Apply 1 fix?', 'yes\r'],
  );
  expect(screen).toContain('\u001b[32m+');
  expect([exit, repo.read('a.txt')]).toEqual([0, 'one\nTWO\n']);
  expect(status(repo.project)).toMatchObject({ state: 'waiting', outcomes: { applied: 1, ready: 1 } });
});

test.each([
  ['cancel ends the campaign', 'cancel\r', 'cancelled'],
  ['Ctrl-C leaves the plan waiting', '\u0003', 'waiting'],
])('an empty answer approves nothing, and %s', async (_case, keys, state) => {
  const { repo } = await converse(['Apply 2 fixes?', '\r'], ['Apply 2 fixes?', keys]);
  expect([status(repo.project).state, repo.read('a.txt')]).toEqual([state, FILES['a.txt']]);
});

test('a review that lacks its setup says so once, and does not keep a later run from asking', async () => {
  const repo = newRepo();
  const token = await repo.plan(eslintReport(repo, FIXES), '--gate', 'test -f ../installed');
  const { problems } = await approve(repo.project, token, { branch: true });
  expect(problems).toEqual([expect.stringMatching(/without any fix too.*nothing installed/s)]);
  const { exit } = await converseIn(repo, ['Apply 2 fixes?', 'yes\r']);
  expect([exit, repo.read('a.txt')]).toEqual([0, 'ONE\nTWO\n']);
  await cancel(repo.project, token);
});
