// What the benchmarks share: seeded inputs, a throwaway home, and timing of whole commands.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { runningEngine } from '../src/engine/launcher.ts';

export const RUNS = Number(process.env.RUNS ?? 3);
export const BIN = path.resolve(import.meta.dirname, '../dist/src/app/cli/main.js');

/** Returns a function that gives a whole number below its argument. */
export function seeded(seed = Number(process.env.SEED ?? 1)) {
  let state = seed;
  return (below) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % below;
  };
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const seconds = (value) => `${value.toFixed(value < 10 ? 2 : 1)} s`;

/** A folder with a Remedy home of its own. */
export class Bench {
  folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'remedy-bench-')));
  home = this.path('home');
  // With extra certificates, Node takes several times as long to start.
  env = { ...process.env, REMEDY_HOME: this.home, NODE_EXTRA_CA_CERTS: undefined };

  path(...parts) {
    return path.join(this.folder, ...parts);
  }

  /** Runs a program to its end. Any exit status but those expected is an error. */
  time(cwd, [program, ...args], expected = [0]) {
    const started = performance.now();
    const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, env: this.env, maxBuffer: 2 ** 31 });
    const seconds = (performance.now() - started) / 1000;
    if (!expected.includes(status)) throw new Error(`${program} ${args.join(' ')}: ${error ?? status}\n${stderr}`);
    return { seconds, stdout: stdout.toString(), stderr: stderr.toString() };
  }

  remedy(cwd, ...args) {
    return this.time(cwd, [process.execPath, BIN, ...args], [0, 3]);
  }

  git(cwd, ...args) {
    const settings = ['user.name=bench', 'user.email=bench@example.invalid', 'gc.auto=0'];
    return this.time(cwd, ['git', ...settings.flatMap((setting) => ['-c', setting]), ...args]).stdout;
  }

  /** Makes the folder a repository with all its files committed. */
  commit(root) {
    this.git(root, 'init', '-q', '-b', 'main');
    this.git(root, 'add', '-A');
    this.git(root, 'commit', '-qm', 'Start');
  }

  /** Puts the committed files back, dates the reports after them, and leaves no writes for the next run to wait on. */
  reset(root, reports) {
    this.git(root, 'checkout', '-q', '.');
    for (const report of reports) fs.utimesSync(report, new Date(), new Date());
    this.time(root, ['sync']);
  }

  /** A new engine that has landed one fix, so that its peak memory is that of the next campaign. */
  restartEngine() {
    const small = this.path('small');
    fs.mkdirSync(small, { recursive: true });
    fs.writeFileSync(`${small}/a.js`, 'var a;\n');
    fs.writeFileSync(
      `${small}/fix.json`,
      JSON.stringify([{ path: 'a.js', old: 'var', new: 'let', message: 'No var' }]),
    );
    this.remedy(small, 'stop');
    this.land(small, 'fix.json');
  }

  /** Linux only. */
  async enginePeakMegabytes() {
    const { pid } = await runningEngine(this.home);
    return Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
  }

  /** The seconds that `run` and `approve` take. */
  land(root, ...args) {
    const run = this.remedy(root, 'run', ...args, '--json');
    const approve = this.remedy(root, 'approve', JSON.parse(run.stdout).plans[0], '--json');
    // The verification follows by itself, and must not run into the next measurement.
    this.remedy(root, 'wait');
    return { run: run.seconds, approve: approve.seconds, outcomes: JSON.parse(approve.stdout).outcomes };
  }
}

export async function inBench(measure) {
  const bench = new Bench();
  try {
    return await measure(bench);
  } finally {
    bench.remedy(bench.folder, 'stop');
    fs.rmSync(bench.folder, { recursive: true, force: true });
  }
}
