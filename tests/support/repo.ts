import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { inject, onTestFinished } from 'vitest';
import { Project } from '../../src/app/api/project.ts';
import { stopEngine } from '../../src/engine/launcher.ts';

export const BIN = path.resolve(import.meta.dirname, '../../dist/src/app/cli/main.js');

const DEADLINE_MS = 90_000;

export const temporaryFolder = () => fs.mkdtempSync(path.join(inject('folder'), 't-'));

/** A REMEDY_HOME for one test, whose engine it may stop or kill. */
export function ownHome() {
  const home = temporaryFolder();
  onTestFinished(() => stopEngine(home));
  return home;
}

/** Waits for a condition and returns its value. Past the deadline it fails, and quotes the condition. */
export async function until(condition, what = `${condition}`) {
  const deadline = Date.now() + DEADLINE_MS;
  for (let value = await condition(); ; value = await condition()) {
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Waited ${DEADLINE_MS / 1000} s in vain for ${what}`);
    await sleep(20);
  }
}

const isOutsideSetting = (name) =>
  /^(REMEDY_(?!TEMPORAL_BIN)|TEMPORAL_|GIT_|NODE_EXTRA_CA_CERTS|FORCE_COLOR)/.test(name);

/** A real git repository with these files committed, and the built command and library to drive it. */
export class Repo {
  constructor(files = {}, { home = path.join(inject('folder'), 'home'), git = true, env = {} } = {}) {
    this.outside = temporaryFolder();
    this.root = path.join(this.outside, 'repo');
    this.home = home;
    const inherited = Object.entries(process.env).filter(([name]) => !isOutsideSetting(name));
    this.env = { ...Object.fromEntries(inherited), REMEDY_HOME: home, ...env };
    fs.mkdirSync(this.root);
    this.write(files);
    if (!git) return;
    this.git('init', '-q', '-b', 'main');
    const config =
      '[user]\nname = Test\nemail = test@example.invalid\n[commit]\ngpgsign = false\n[core]\nautocrlf = false\n';
    fs.appendFileSync(this.path('.git/config'), config);
    // The first commit identifies a repository, so no two may be alike.
    this.commit(randomUUID());
  }

  /** For calls of the library API. */
  get project() {
    this.opened ??= new Project({ directory: this.root, env: this.env });
    return this.opened;
  }

  path(file) {
    return path.join(this.root, file);
  }

  write(files) {
    for (const [file, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
      fs.writeFileSync(this.path(file), content);
    }
  }

  read(file) {
    return fs.readFileSync(this.path(file), 'utf8');
  }

  git(...args) {
    return execFileSync('git', args, { cwd: this.root, env: this.env, encoding: 'utf8', stdio: 'pipe' });
  }

  commit(message = 'Change') {
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', message);
  }

  /** Every file outside .git: its mode, and one character for each byte. */
  snapshot() {
    const files = fs
      .readdirSync(this.root, { recursive: true })
      .filter((file) => !/^\.git(\/|$)/.test(file) && fs.lstatSync(this.path(file)).isFile());
    const describe = (file) =>
      `${fs.statSync(this.path(file)).mode.toString(8)} ${fs.readFileSync(this.path(file), 'latin1')}`;
    return Object.fromEntries(files.map((file) => [file, describe(file)]));
  }

  /** Saves a report beside the repository and returns its path. */
  report(content, name = `report-${randomUUID()}.json`) {
    const file = path.join(this.outside, name);
    fs.writeFileSync(file, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content));
    return file;
  }

  /** Starts the command. `done` resolves to `{ status, stdout, stderr, json }`. */
  start(args, { input = '', env = {}, program = BIN } = {}) {
    const child = spawn(process.execPath, [program, ...args], { cwd: this.root, env: { ...this.env, ...env } });
    child.stdin.on('error', () => {}).end(input);
    const [stdout, stderr] = [child.stdout, child.stderr].map(async (stream) =>
      Buffer.concat(await stream.toArray()).toString(),
    );
    const exited = new Promise((resolve) => child.once('exit', resolve));
    const done = Promise.all([exited, stdout, stderr]).then(([status, out, err]) => ({
      status,
      stdout: out,
      stderr: err,
      get json() {
        if (!out.trim()) throw new Error(`remedy ${args.join(' ')} exited ${status}: ${err}`);
        return JSON.parse(out);
      },
    }));
    return { child, done };
  }

  remedy(...args) {
    return this.start(args).done;
  }

  /** Runs a report through the command and returns its plan's token. */
  async plan(report, ...flags) {
    return (await this.remedy('run', this.report(report), '--json', ...flags)).json.plans[0];
  }
}

/** A zombie counts as dead: in a container, nothing may collect it. */
export function isAlive(pid) {
  const { stdout } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  return /^\s*[^Z\s]/.test(stdout);
}
