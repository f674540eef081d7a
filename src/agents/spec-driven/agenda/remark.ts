import type { Annotations } from '../../../core/index.ts';
import type { Place, ReportedFinding } from '../../../findings/reports/report.ts';

/** A finding with what an audit or a reviewer said beside it. */
export interface Remark extends ReportedFinding {
  label?: string;
  annotations?: Annotations;
  /** The task that it was said about. */
  task?: string;
  /** Whether its author asks for the task to be reopened, wherever the fault shows. */
  wantsReopen?: boolean;
}

export const linesAt = (line: number, endLine?: number): Place => ({
  kind: 'lines',
  counting: { unit: 'utf16', countsBom: false },
  line,
  endLine,
});
