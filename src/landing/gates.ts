import path from 'node:path';
import { record, type Step } from '../campaign/step.js';
import type { Settings } from '../contracts/records.js';
import type { GateFailure } from '../ledger/landings.js';
import { runCommand } from '../process/command.js';
import { readBack } from '../workspace/converge.js';
import { authorise } from './approval.js';
import { nextCourse } from './search.js';
import { beginAttempt, failOn } from './writes.js';

async function firstFailure(step: Step, { gates, commandTimeoutSeconds }: Settings): Promise<GateFailure | null> {
  const { env, signal, campaign } = step;
  for (const { run: command, cwd } of gates) {
    record(step, { type: 'gate-started', summary: `Running \`${command}\`` });
    const options = { cwd: path.join(campaign.root, cwd), env, signal, timeoutSeconds: commandTimeoutSeconds };
    const { exitCode, ending, output, milliseconds } = await runCommand(command, options);
    const passed = exitCode === 0;
    record(step, {
      type: passed ? 'gate-passed' : 'gate-failed',
      summary: `\`${command}\` ${passed ? 'passed' : ending} (${(milliseconds / 1000).toFixed(1)} s)`,
      data: passed ? undefined : { output },
    });
    if (!passed) return { command, ending, output };
  }
  return null;
}

/** Runs the gates over what a trial wrote. True when those bytes are to stay. */
export async function runGates(step: Step, id: string, trial: number): Promise<boolean> {
  const { ledger } = step;
  const authority = authorise(step, id);
  const { settings } = authority.plan.header;
  const attempt = authority.landing.trials[trial]?.failure === undefined && beginAttempt(step, id, trial, ['written']);
  if (attempt) {
    const { root, moves, fenced } = attempt.convergence;
    const started = performance.now();
    const failure = await firstFailure(step, settings);
    const milliseconds = Math.round(performance.now() - started);
    // A gate's verdict is about the approved bytes only if they are still there.
    if (settings.gates.length) failOn(readBack(root, moves), 'Files changed while the gates ran');
    const trials = attempt.landing.trials.map((done, index) =>
      index === trial ? { ...done, failure, milliseconds } : done,
    );
    fenced(() => ledger.landings.update(id, { trials }));
  }
  const course = nextCourse(step, { ...authority, landing: ledger.landings.get(id) });
  return course.kind === 'end' && course.keep;
}
