import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { runningEngine, stopEngine } from '../../src/engine/launcher.ts';
import { status } from '../../src/index.ts';
import { isAlive, Repo, until } from '../support/repo.ts';
import { eslintReport } from '../support/reports.ts';
import { arm, INJECTING, STEPS } from './arming.ts';

const FILE_COUNT = 6;
const MOMENTS = [...STEPS, 'gate', 'any', 'any', 'any'];
const VICTIMS = [['command'], ['worker'], ['server'], ['command', 'server', 'worker']];
const STUCK_AFTER_MS = 120_000;
const GATE = 'echo $$ >> ../gates; sleep 0.05; ! grep -rq BROKEN src';

/** A small seeded generator: the same seed picks the same steps and victims. */
function randomFrom(seed) {
  let state = (seed * 2654435761) % 2147483647 || 1;
  return (bound) => {
    state = (state * 48271) % 2147483647;
    return Math.floor((state / 2147483647) * bound);
  };
}

function kill(pid) {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended by itself.
  }
}

/** Runs campaigns in one home, each through apply, gates, isolation, rollback and undo, killing as it goes. */
export class Harness {
  tally = { kills: 0, campaigns: 0, moments: {}, victims: {}, resumeMs: [] };
  enginePids = new Set();

  constructor(home, seed, kills) {
    Object.assign(this, { home, budget: kills, random: randomFrom(seed) });
  }

  async run() {
    while (this.tally.kills < this.budget) await this.campaign();
    await stopEngine(this.home);
    await this.expectDead(this.enginePids);
    return this.tally;
  }

  async expectDead(pids) {
    const deadline = Date.now() + 5000;
    let alive = [...pids];
    await until(() => {
      alive = alive.filter(isAlive);
      return !alive.length || Date.now() > deadline;
    });
    expect(alive, 'orphaned processes').toEqual([]);
  }

  async campaign() {
    const names = Array.from({ length: FILE_COUNT }, (_, index) => `src/${index % 2 ? 'deep/' : ''}f${index}.txt`);
    const culprit = names[this.random(FILE_COUNT)];
    const textOf = (name, word) => `\ufeff${name} é\r\n${word}\n${'padding\n'.repeat(500)}end`;
    const wordFor = (name) => (name === culprit ? 'BROKEN' : 'new');
    const repo = new Repo(Object.fromEntries(names.map((name) => [name, textOf(name, 'old')])), {
      home: this.home,
      env: INJECTING,
    });
    fs.chmodSync(repo.path(names[0]), 0o755);
    const original = repo.snapshot();
    // ESLint's offsets leave out the BOM.
    const report = eslintReport(
      repo,
      names.map((name) => [name, 'old', wordFor(name)]),
    );
    for (const { messages } of report) messages[0].fix.range = messages[0].fix.range.map((offset) => offset - 1);
    const token = await repo.plan(report, '--gate', GATE);
    const { campaign } = status(repo.project);

    const damaged = new Set();
    const watch = () => {
      for (const name of names)
        if (![textOf(name, 'old'), textOf(name, wordFor(name))].includes(repo.read(name))) damaged.add(name);
    };
    const watcher = setInterval(watch, 10);
    try {
      const hasDecision = () => repo.project.ledger.landings.ofCampaign(campaign).length > 0;
      await this.drive(repo, ['approve', token], hasDecision, watch);
      expect(status(repo.project, campaign)).toMatchObject({
        state: 'done',
        outcomes: { applied: FILE_COUNT - 1, vetoed: 1 },
      });
      expect(repo.project.ledger.landings.ofCampaign(campaign), 'one approval lands once').toHaveLength(1);
      const landed = names.map((name) => [
        name,
        name === culprit ? original[name] : original[name].replace('old', 'new'),
      ]);
      expect(repo.snapshot()).toEqual(Object.fromEntries(landed));

      await this.drive(repo, ['undo', campaign], () => status(repo.project, campaign).outcomes.undone, watch);
      expect(status(repo.project, campaign).outcomes).toEqual({ undone: FILE_COUNT - 1, vetoed: 1 });
      expect(repo.snapshot()).toEqual(original);
    } finally {
      clearInterval(watcher);
    }
    expect([...damaged], 'files that held neither old nor approved bytes').toEqual([]);
    await this.expectDead(repo.read('../gates').trim().split('\n'));
    repo.project.close();
    fs.rmSync(repo.outside, { recursive: true });
    this.tally.campaigns++;
  }

  /** Gives a command until it has taken effect. After one that did not finish, the next is `wait`. */
  async drive(repo, args, tookEffect, watch) {
    for (let next = args; ; next = next === args ? ['wait'] : args) {
      let { signalled } = await this.underFire(repo, next, watch);
      while (signalled) ({ signalled } = await this.underFire(repo, ['wait'], watch));
      const { state } = status(repo.project);
      expect(['done', 'waiting'], `a command ended with its campaign ${state}`).toContain(state);
      if (tookEffect()) return;
      next = ['wait'];
    }
  }

  progressOf(repo) {
    const { ledger } = repo.project;
    return JSON.stringify([ledger.events.lastId(), ledger.landings.leaseOn(repo.root), status(repo.project).state]);
  }

  async underFire(repo, args, watch) {
    const { child, done } = repo.start(args);
    const isOver = () => child.exitCode !== null || child.signalCode !== null;
    let [progress, progressAt] = [this.progressOf(repo), Date.now()];
    const waitFor = async (condition) => {
      for (let value = await condition(); !isOver(); value = await condition()) {
        if (value) return value;
        if (progress !== this.progressOf(repo)) {
          if (this.killedAt) this.tally.resumeMs.push(Date.now() - this.killedAt);
          [progress, progressAt, this.killedAt] = [this.progressOf(repo), Date.now(), undefined];
        }
        if (Date.now() - progressAt > STUCK_AFTER_MS) throw new Error(`stuck in remedy ${args.join(' ')}: ${progress}`);
        await sleep(20);
      }
    };

    while (!isOver() && this.tally.kills < this.budget) {
      const engine = await waitFor(() => runningEngine(this.home));
      if (!engine) break;
      this.enginePids.add(engine.pid).add(engine.serverPid);
      const victims = await this.strike(
        repo,
        { command: child.pid, worker: engine.pid, server: engine.serverPid },
        waitFor,
      );
      if (!victims) break;
      watch();
      if (victims.includes('command')) await done;
      if (victims.join() !== 'command') await this.expectDead([engine.pid, engine.serverPid]);
      if (victims.join() !== 'command') for (const pid of [engine.pid, engine.serverPid]) this.enginePids.delete(pid);
      [progress, progressAt] = [this.progressOf(repo), Date.now()];
    }
    await waitFor(() => false);
    await done;
    if (!child.signalCode) this.killedAt = undefined;
    return { signalled: child.signalCode !== null };
  }

  /** Returns the victims, unless the command ended before the chosen moment came. */
  async strike(repo, pids, waitFor) {
    const moment = this.next?.moment ?? MOMENTS[this.random(MOMENTS.length)];
    const victims = this.next?.victims ?? VICTIMS[this.random(VICTIMS.length)];
    const targets = victims.map((victim) => pids[victim]);
    // A moment that did not come is kept for the next command, so that rare steps get their share.
    this.next = { moment, victims };
    if (STEPS.includes(moment)) {
      const fault = arm(this.home, {
        step: moment,
        nth: 1 + this.random(moment.includes('ledger') ? 12 : FILE_COUNT),
        kill: targets,
      });
      await waitFor(fault.hasStruck);
      fault.disarm();
      if (!fault.hasStruck()) return undefined;
    } else {
      const gates = () => fs.statSync(repo.path('../gates'), { throwIfNoEntry: false })?.size;
      const [due, gatesBefore] = [Date.now() + this.random(600), gates()];
      if (!(await waitFor(() => (moment === 'gate' ? gates() !== gatesBefore : Date.now() >= due)))) return undefined;
      targets.forEach(kill);
    }
    this.next = undefined;
    this.killedAt = Date.now();
    this.tally.kills++;
    for (const [counts, key] of [
      [this.tally.moments, moment],
      [this.tally.victims, victims.join('+')],
    ])
      counts[key] = (counts[key] ?? 0) + 1;
    return victims;
  }
}
