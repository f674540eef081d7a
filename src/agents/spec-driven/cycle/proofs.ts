import type { AgendaTask, FileVersion } from '../../../core/index.ts';
import { isTestFile } from '../../../findings/specs/header.ts';
import type { Cycle } from './state.ts';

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
