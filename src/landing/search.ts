import type { Step } from '../campaign/step.js';
import type { Setback } from '../contracts/records.js';
import type { Authority } from './approval.js';

/** What follows from the trials so far. */
export type Course =
  | { kind: 'try'; selection: ReadonlySet<number> }
  /** With `keep`, the last trial passed, and what it wrote stays. */
  | { kind: 'end'; keep: boolean; setbacks: Setback[]; problem?: string };

/** Decides which approved fixes to write next. It depends on the ledger alone, so a restart decides the same. */
export function nextCourse(_step: Step, { landing, approved }: Authority): Course {
  const vetoed = new Set(landing.vetoes?.map(({ n }) => n));
  const selection = new Set([...approved].filter((n) => !vetoed.has(n)));
  const [first] = landing.trials;
  if (!selection.size) return { kind: 'end', keep: false, setbacks: [] };
  if (!first) return { kind: 'try', selection };
  if (!first.failure) return { kind: 'end', keep: first.failure === null, setbacks: [] };
  const { command, ending, output } = first.failure;
  return {
    kind: 'end',
    keep: false,
    setbacks: [],
    problem: `The gate \`${command}\` ${ending}, so nothing landed.\n${output}`.trimEnd(),
  };
}
