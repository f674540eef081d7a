// The commands that examine the checkout and write nothing: `check`, `audit`, `handoff` and `verify`.
import type { CheckOptions } from '../../api/queries/check.ts';
import type { HandoffOptions } from '../../api/queries/handoff.ts';
import type { VerifyOptions } from '../../api/queries/verify.ts';
import { EXIT } from '../exit.ts';
import type { Session } from '../session.ts';
import { printable } from '../terminal.ts';
import { auditText, coverageText, gapsText } from '../views/audit.ts';
import { checkReportText } from '../views/checks.ts';
import { verificationText } from '../views/verification.ts';

export async function check(session: Session, flags: CheckOptions): Promise<number> {
  const report = await (await import('../../api/queries/check.ts')).check(session.reading(), flags);
  session.print(report, () => checkReportText(report));
  return report.passed ? EXIT.done : EXIT.halted;
}

type AuditFlags = { since?: string; coverage?: boolean };
export async function audit(session: Session, paths: string[], flags: AuditFlags): Promise<number> {
  const { since, coverage } = flags;
  const result = (await import('../../api/queries/audit.ts')).audit(session.reading(), { since, paths });
  const records = result.findings.map(({ record }) => record);
  if (coverage) session.print(result.coverage, () => coverageText(result.coverage));
  else {
    const command = session.commandLine('run', '--docs', ...(since ? ['--since', since] : []));
    session.print(records, () => auditText(result, command));
    console.error(gapsText(result.coverage));
  }
  const hasError = records.some(({ severity, routing }) => severity === 'error' && routing === 'proposed');
  return hasError ? EXIT.halted : EXIT.done;
}

export async function handoff(session: Session, target: string | undefined, flags: HandoffOptions): Promise<void> {
  const api = await import('../../api/queries/handoff.ts');
  const project = session.reading();
  const result = target === undefined ? api.handoffIndex(project, flags) : api.handoff(project, target, flags);
  session.print(result, () => printable(JSON.stringify(result, null, 2)));
}

export async function verify(session: Session, campaign: string | undefined, flags: VerifyOptions): Promise<number> {
  const api = await import('../../api/queries/verify.ts');
  const verification = await api.verify(session.project, { ...flags, campaign });
  session.print(verification, () => verificationText(verification));
  const hasFailed = verification.claims.some(({ standing }) => standing === 'refuted' || standing === 'void');
  return hasFailed ? EXIT.halted : EXIT.done;
}
