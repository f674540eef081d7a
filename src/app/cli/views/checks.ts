// Prints what the checks found.
import type { Baseline, CheckSummary, ShownFinding } from '../../../core/index.ts';
import { counted, findingText, grouped, sum } from '../../../core/index.ts';
import type { CheckOutcome, CheckReport } from '../../api/queries/check.ts';
import type { CampaignSummary } from '../../api/queries/status.ts';
import type { Session } from '../session.ts';
import { indent, inline, paint, printable } from '../terminal.ts';
import { hasOwnReviews } from './reviews.ts';

const SHOWN_FINDINGS = 5;
const SHOWN_RESOLVED_IN_CI = 100;

/** For each check: how many old findings remain, and those that the fixes resolve. */
export function checksText(session: Session, summary: CampaignSummary): string {
  // Fixes that were rolled back or undone resolve nothing.
  const isWritten = summary.outcomes.applied || hasOwnReviews(summary);
  const current = summary.checks.filter(({ resolvedCount }) => isWritten || !resolvedCount);
  return [...Map.groupBy(current, ({ check }) => check)]
    .flatMap(([check, own]) => {
      const [{ introducedCount, introduced, legacyCount, resolvedCount, resolved, listing }] = own as [CheckSummary];
      if (own.length > 1) {
        const total = grouped(sum(own.map((each) => each.resolvedCount)));
        return `The ${inline(check)}: ${total} resolved by ${own.length} plans, which ${session.commandLine('status', '--json')} lists`;
      }
      const lines = resolved.slice(0, SHOWN_FINDINGS).map((finding) => inline(`resolved ${findingText(finding)}`));
      const rest = listing ? session.commandLine('show', listing) : session.commandLine('status', '--json');
      if (resolvedCount > lines.length) lines.push(`${grouped(resolvedCount - lines.length)} more: ${rest}`);
      const counts = `${counted(legacyCount, 'legacy finding')}, ${grouped(resolvedCount)} resolved`;
      const fresh = introduced.slice(0, SHOWN_FINDINGS).map((finding) => inline(`new ${findingText(finding)}`));
      const head = `The ${inline(check)}: ${counts}${introducedCount ? `, ${grouped(introducedCount)} new` : ''}`;
      return [head, ...[...fresh, ...lines].map((line) => indent(line))];
    })
    .join('\n');
}

function outcomeLines(outcome: CheckOutcome, baseline: Baseline): string[] {
  const { check, failure, introduced, legacy, resolved } = outcome;
  if (failure !== undefined) return [paint('red', `The ${inline(check)} gave no verdict:`), indent(printable(failure))];
  const listed = (word: string, findings: readonly ShownFinding[]): string[] =>
    findings.map((finding) => indent(inline(`${word} ${finding.severity}  ${findingText(finding)}`)));
  const failing = baseline === 'absolute' ? legacy.filter(({ severity }) => severity === 'error') : [];
  const more = resolved.length - SHOWN_RESOLVED_IN_CI;
  return [
    `The ${inline(check)}: ${grouped(introduced.length)} introduced, ${grouped(legacy.length)} legacy, ${grouped(resolved.length)} resolved`,
    ...listed('new', introduced),
    ...listed('legacy', failing),
    ...listed('resolved', resolved.slice(0, SHOWN_RESOLVED_IN_CI)),
    ...(more > 0 ? [indent(`${grouped(more)} more resolved: --json lists them`)] : []),
  ];
}

export function checkReportText({ checks, skipped, passed, commit, changedFiles, baseline }: CheckReport): string {
  const errors = sum(checks.map((outcome) => outcome.errors));
  const kind = baseline === 'delta' ? 'new error' : 'error';
  const verdict = passed || errors ? counted(errors, kind) : 'a check gave no verdict';
  return [
    ...checks.flatMap((outcome) => outcomeLines(outcome, baseline)),
    ...skipped.map(({ path, reason }) => inline(`Not checked: ${path} (${reason})`)),
    ...(checks.length === 1
      ? ['Only the built-in checks ran. Name your linters with --check, or in remedy.config.json.']
      : []),
    `${passed ? 'Passed' : 'Failed'}: ${verdict}, with ${counted(changedFiles, 'file')} changed since ${commit.slice(0, 10)}.`,
  ].join('\n');
}
