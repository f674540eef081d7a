// What the checks of a spec-driven tree report.
import type { Severity } from '../../../core/index.ts';
import type { Line } from '../page.ts';
import type { Ticket } from '../ticket.ts';
import type { TextChange } from '../trackers.ts';

/** One thing that the check found. Its message holds no line number, so that it survives edits nearby. */
export interface Fault {
  rule: string;
  severity: Severity;
  path: string;
  line?: Line;
  message: string;
  fix?: TextChange & { title: string };
  /** The ticket whose row, or the scope whose counts, the fix sets. A reopen sets these too. */
  sets?: Ticket | string;
}

export function fault(severity: Severity, rule: string, path: string, line: Line | undefined, message: string): Fault {
  return { rule: `sdd/${rule}`, severity, path, line, message };
}
