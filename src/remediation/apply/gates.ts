// Runs the user's gates over what a trial has written.
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { counted, required, type Settings } from '../../core/index.ts';
import { explain } from '../../findings/checks/failure.ts';
import type { Purpose, Question } from '../../plans/bisect/trials.ts';
import { type Convergence, readBack, reversed } from '../../platform/files/converge.ts';
import { reserveRoom } from '../../platform/files/disk-reserve.ts';
import type { GateFailure } from '../../platform/ledger/landings.ts';
import { runCommand } from '../../platform/process/command.ts';
import { type Authority, authorise } from '../decide/approval.ts';
import { record, requireCheckout, type Step } from '../step.ts';
import { nextStepOf } from './search.ts';
import { beginAttempt, failOn } from './writes.ts';

const PURPOSES: Record<Purpose, string> = {
  verify: 'verifying',
  baseline: 'testing the gate itself, with',
  narrow: 'narrowing down with',
  confirm: 'confirming with',
};

function failureOf({ ledger }: Step, what: string, output: string): GateFailure {
  return { what, outputDigest: ledger.blobs.put(Buffer.from(stripVTControlCharacters(output).trim())) };
}

/** @param written the write that a failure would take back */
export async function firstFailure(step: Step, settings: Settings, written?: Convergence): Promise<GateFailure | null> {
  const { gates, commandTimeoutSeconds } = settings;
  const { signal, campaign } = step;
  // Python trusts bytecode whose source has the same size and second, which two trials can share.
  const env = { ...step.env, PYTHONDONTWRITEBYTECODE: '1' };
  for (const { run: command, cwd } of gates) {
    record(step, { type: 'gate-started', summary: `Running \`${command}\`` });
    const options = { cwd: path.join(campaign.root, cwd), env, signal, timeoutSeconds: commandTimeoutSeconds };
    const room = written && reserveRoom(reversed(written));
    const running = runCommand(command, options).finally(() => room?.[Symbol.dispose]());
    const { exitCode, ending, output, milliseconds } = await running;
    const passed = exitCode === 0;
    const summary = `\`${command}\` ${passed ? 'passed' : ending} (${(milliseconds / 1000).toFixed(1)} s)`;
    record(step, passed ? { type: 'gate-passed', summary } : { type: 'gate-failed', summary, data: { output } });
    if (!passed) return failureOf(step, `gate \`${command}\` ${ending}`, output);
  }
  return null;
}

/**
 * The checks passed the first trial's fixes as a whole. A part of them that is to stay must pass them too, and so must
 * every trial that traces their objection to such a part.
 */
async function checkFailure(step: Step, authority: Authority, question: Question): Promise<GateFailure | null> {
  const { trials } = authority.landing;
  const isTracing = trials.findLast(({ purpose, failure }) => purpose === 'verify' && failure)?.failure?.isCheck;
  if (trials.length === 1 || !question.selection.size || (question.purpose !== 'verify' && !isTracing)) return null;
  const failedCheck = await step.plugin.checks.ofPart(step, authority, question.selection);
  if (!failedCheck) return null;
  const { summary, output = '' } = explain(failedCheck);
  return { ...failureOf(step, summary.replace(/^the /, ''), output), isCheck: true };
}

/** Runs the gates over what a trial wrote. True when those bytes are to stay. */
export async function runGates(step: Step, id: string, trial: number): Promise<boolean> {
  const { ledger } = step;
  const authority = authorise(step, id);
  const { settings } = authority.plan.header;
  const question = nextStepOf(step, authority);
  const isOpen = authority.landing.trials[trial]?.failure === undefined && question.kind === 'try';
  const attempt = isOpen && beginAttempt(step, id, trial, ['written']);
  if (attempt) {
    const { root, moves, fenced } = attempt.convergence;
    const { purpose, selection } = question;
    const summary = `Seeking the culprit, run ${trial + 1}: ${PURPOSES[purpose]} ${counted(selection.size, 'fix')}`;
    if (trial) record(step, { type: 'searching', summary, data: { trial, purpose, fixes: selection.size } });
    const started = performance.now();
    const failure =
      (await firstFailure(step, settings, attempt.convergence)) ?? (await checkFailure(step, authority, question));
    const milliseconds = Math.round(performance.now() - started);
    // A gate's verdict is about the approved bytes only if they are still there.
    requireCheckout(step);
    if (settings.gates.length) failOn(readBack(root, moves), 'Files changed while the gates ran');
    const done = required(attempt.landing.trials[trial], 'The trial');
    const trials = attempt.landing.trials.with(trial, { ...done, purpose, failure, milliseconds });
    fenced(() => ledger.landings.update(id, { trials }));
  }
  const nextStep = nextStepOf(step, { ...authority, landing: ledger.landings.get(id) });
  return nextStep.kind === 'end' && nextStep.keep;
}
