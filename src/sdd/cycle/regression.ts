import { withScratch } from '../../campaign/scratch.js';
import { record, type Step } from '../../campaign/step.js';
import type { Command, Setback } from '../../contracts/records.js';
import type { AgendaTask } from '../../contracts/spec-driven.js';
import type { Authority } from '../../landing/approval.js';
import { render, resultingFiles } from '../../planning/render.js';
import { commandsFor } from '../../scratch/placeholder.js';
import type { FileStates, Scratch } from '../../scratch/scratch.js';
import { isTestFile } from '../header.js';
import { Cycle } from './state.js';

const QUOTED_LENGTH = 2000;
// From here on, the status is the shell's: the test did not run.
const SHELL_STATUS = 126;

async function objectionTo(
  scratch: Scratch,
  test: Command,
  task: AgendaTask,
  work: FileStates,
): Promise<string | undefined> {
  const files = [...new Set(task.tests.map(({ file }) => file))];
  // One run for each file, so that a test that fails cannot cover for one that does not.
  const runs = files.map((file) => ({ file, command: commandsFor(test, [file])[0] }));
  const testsOnly = new Map(
    [...work].filter(([file]) => files.includes(file) || (isTestFile(file) && !task.files.includes(file))),
  );
  for (const [states, mustPass] of [
    [testsOnly, false],
    [work, true],
  ] as const) {
    scratch.revert();
    scratch.set(states);
    for (const { file, command } of runs) {
      if (!command) return `\`${test.run}\` does not take ${file}`;
      const { exitCode, ending, output } = await scratch.run(command);
      const didFail = exitCode !== null && exitCode > 0 && exitCode < SHELL_STATUS;
      if (mustPass ? exitCode === 0 : didFail) continue;
      if (!mustPass && exitCode === 0) return `the regression test ${file} passes without the fix`;
      return `the regression test ${file} ${ending} ${mustPass ? 'with' : 'without'} the fix\n${output.slice(-QUOTED_LENGTH)}`.trim();
    }
  }
  return undefined;
}

/** Vetoes an executor's approved work unless its regression tests fail without the fix and pass with it. */
export async function regressionVetoes(step: Step, { landing, plan, approved }: Authority): Promise<Setback[]> {
  const cycle = new Cycle(step.ledger, step.campaign.id);
  const task = cycle.agenda?.tasks.find(({ name }) => cycle.planOf(name) === landing.plan);
  if (!task) return [];
  const { settings } = plan.header;
  const test = settings.regressionTest;
  const work = resultingFiles(render(plan, approved));
  const reason = test
    ? await withScratch(step, settings, (scratch) => objectionTo(scratch, test, task, work))
    : 'the settings name no command for its regression test';
  if (reason) return [...approved].map((n) => ({ n, outcome: 'vetoed', reason }));
  const summary = `The regression tests of ${task.name} fail without the fix and pass with it`;
  record(step, { type: 'regression-confirmed', key: `regression ${landing.id}`, summary });
  return [];
}
