import type { Annotations } from '../../../core/index.ts';
import type { Counting, Place, ReportedFinding } from '../../../findings/reports/report.ts';

/** A finding with what an audit or a reviewer said beside it. */
export interface Remark extends ReportedFinding {
  label?: string;
  annotations?: Annotations;
  /** The task that it was said about. */
  task?: string;
  /** Whether its author asks for the task to be reopened, wherever the fault shows. */
  wantsReopen?: boolean;
}

const COUNTING: Counting = { unit: 'utf16', countsBom: false };

export const linesAt = (line: number, endLine?: number): Place => ({
  kind: 'lines',
  counting: COUNTING,
  line,
  endLine,
});
