// Confirms that an executor's regression tests fail without its fix and pass with it.
import type { AgendaTask, Command, FileVersion, SkippedFix } from '../../../core/index.ts';
import { isTestFile } from '../../../findings/specs/header.ts';
import { render, resultingFiles } from '../../../plans/render.ts';
import { commandsFor } from '../../../platform/scratch/placeholder.ts';
import type { FileStates, Scratch } from '../../../platform/scratch/scratch.ts';
import type { Authority } from '../../../remediation/decide/approval.ts';
import { withScratch } from '../../../remediation/scratch.ts';
import { record, type Step } from '../../../remediation/step.ts';
import { Cycle } from './state.ts';

const QUOTED_LENGTH = 2000;
// From here on, the status is the shell's: the test did not run.
const SHELL_STATUS = 126;

/** One run of a test, over these files. */
type Trial = { file: string; states: FileStates; mustPass: boolean };

function trialsOf({ ledger }: Step, task: AgendaTask, proofs: readonly Proof[], work: FileStates): Trial[] {
  const isTest = (file: string): boolean =>
    proofs.some((proof) => proof.file === file) || (isTestFile(file) && !task.files.includes(file));
  const tests = [...work].filter(([file]) => isTest(file));
  const withoutFix = ({ file, unfixed }: Proof): Trial => {
    const code = [...unfixed].map(([path, version]) => [path, ledger.blobs.getFile(version)] as const);
    return { file, states: new Map([...code, ...tests]), mustPass: false };
  };
  const withFix = proofs.map(({ file }) => ({ file, states: work, mustPass: true }));
  return [...proofs.filter(({ mustFail }) => mustFail).map(withoutFix), ...withFix];
}

async function firstFailure(scratch: Scratch, test: Command, trials: readonly Trial[]): Promise<string | undefined> {
  for (const { file, states, mustPass } of trials) {
    const [command] = commandsFor(test, [file]);
    if (!command) return `\`${test.run}\` does not take ${file}`;
    scratch.revert();
    scratch.set(states);
    const { exitCode, ending, output } = await scratch.run(command);
    const didFail = exitCode !== null && exitCode > 0 && exitCode < SHELL_STATUS;
    if (mustPass ? exitCode === 0 : didFail) continue;
    if (!mustPass && exitCode === 0) return `the regression test ${file} passes without the fix`;
    return `the regression test ${file} ${ending} ${mustPass ? 'with' : 'without'} the fix\n${output.slice(-QUOTED_LENGTH)}`.trim();
  }
  return undefined;
}

/** Vetoes an executor's approved work unless its regression tests fail without the fix and pass with it. */
export async function regressionVetoes(step: Step, { landing, plan, approved }: Authority): Promise<SkippedFix[]> {
  const cycle = new Cycle(step.ledger, step.campaign.id);
  const task = cycle.agenda?.tasks.find(({ name }) => cycle.planOf(name) === landing.plan);
  if (!task) return [];
  const { settings } = plan.header;
  const test = settings.regressionTest;
  const work = resultingFiles(render(plan, approved));
  const proofs = proofsOf(cycle, task, [...work.keys()]);
  const reason = test
    ? await withScratch(step, settings, (scratch) => firstFailure(scratch, test, trialsOf(step, task, proofs, work)))
    : 'the settings name no command for its regression test';
  if (reason) return [...approved].map((n) => ({ n, outcome: 'vetoed', reason }));
  const result = proofs.some(({ mustFail }) => mustFail) ? 'fail without the fix and pass with it' : 'pass';
  const summary = `The regression tests of ${task.name} ${result}`;
  record(step, { type: 'regression-confirmed', key: `regression ${landing.id}`, summary });
  return [];
}

/** How one regression test is confirmed. */
export interface Proof {
  file: string;
  /** False where the fault was in the test itself and no code changed, so that there is no fix to fail without. */
  mustFail: boolean;
  /** The code as it was before another owner's task fixed the same findings. The test must fail on that. */
  unfixed: Map<string, FileVersion | null>;
  /** Whether that task has written this test. */
  isWritten: boolean;
}

/** The other owners of a finding whose work has landed, in the order that it did. */
export function fixersOf(cycle: Cycle, task: AgendaTask, label: string): AgendaTask[] {
  const { tasks = [], batches = [] } = cycle.agenda ?? {};
  const order = batches.flat();
  return tasks
    .filter(({ name, findings }) => name !== task.name && findings.includes(label))
    .filter((other) => cycle.stateOf(other).state === 'done')
    .sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
}

/** One for each test file, so that a test that fails cannot cover for one that does not. */
export function proofsOf(cycle: Cycle, task: AgendaTask, changed: readonly string[]): Proof[] {
  const lines = cycle.agenda?.lines ?? [];
  const testFiles = new Set(task.tests.map(({ file }) => file));
  const isCode = (file: string): boolean => !file.startsWith('tasks/') && !isTestFile(file) && !testFiles.has(file);
  return [...testFiles].map((file) => {
    const labels = task.findings.filter((_, index) => task.tests[index]?.file === file);
    const fixers = labels.map((label) => fixersOf(cycle, task, label));
    const earlier = (fixers.every(({ length }) => length) ? fixers.flat() : []).flatMap(({ name }) => {
      const execution = cycle.execution(name);
      return execution && 'changes' in execution ? execution.changes : [];
    });
    const code = earlier.filter(({ path }) => isCode(path));
    const isOwnFault = lines.every(({ label, path }) => !labels.includes(label) || path === file);
    return {
      file,
      mustFail: !isOwnFault || code.length > 0 || changed.some(isCode),
      unfixed: new Map(code.toReversed().map(({ path, before }) => [path, before])),
      isWritten: earlier.some(({ path }) => path === file),
    };
  });
}
