// Prints a campaign's summary.
import { counted, grouped, OUTCOMES, type Outcome, type OutcomeCounts } from '../../../core/index.ts';
import { planNameOf } from '../../../core/model/ids.ts';
import { type Overview, overview } from '../../api/queries/findings.ts';
import type { CampaignSummary } from '../../api/queries/status.ts';
import type { Session } from '../session.ts';
import { indent, inline, paint, printable, table } from '../terminal.ts';
import { checksText } from './checks.ts';
import { sharesText } from './reviews.ts';
import { claimsText } from './verification.ts';

const SHOWN_RULES = 30;
const SHOWN_REASONS = 8;
const SHOWN_PROBLEM_LINES = 40;
const SHOWN_OUTPUT_LINES = 12;
// The others have one obvious reason, or a different one for every finding.
const WORTH_EXPLAINING: readonly Outcome[] = ['refused', 'vetoed', 'stale', 'unsafe', 'excluded'];

const STATES: Record<CampaignSummary['state'], string> = {
  planning: 'is planning',
  waiting: 'waits for a decision',
  landing: 'is landing its fixes',
  parked: 'is parked',
  done: 'is done',
  halted: 'has halted',
  cancelled: 'was cancelled',
  invalid: 'had input that could not be read',
};

const present = (outcomes: OutcomeCounts): Outcome[] => OUTCOMES.filter((outcome) => outcomes[outcome]);

export function describeOutcomes(outcomes: OutcomeCounts): string {
  return (
    present(outcomes)
      .map((outcome) => `${grouped(outcomes[outcome] ?? 0)} ${outcome}`)
      .join(', ') || 'no findings'
  );
}

function ruleTable({ rules }: Overview, totals: OutcomeCounts): string {
  const outcomes = present(totals);
  const cells = (counts: OutcomeCounts): string[] =>
    outcomes.map((outcome) => (counts[outcome] ? grouped(counts[outcome]) : '-'));
  const rows = rules.slice(0, SHOWN_RULES).map(({ rule, outcomes: counts }) => [inline(rule), ...cells(counts)]);
  if (rules.length > SHOWN_RULES) rows.push([`(${counted(rules.length - SHOWN_RULES, 'more rule')})`]);
  if (rules.length > 1) rows.push(['total', ...cells(totals)]);
  return table([{ heading: 'rule' }, ...outcomes.map((heading) => ({ heading, numeric: true }))], rows);
}

function capped(lines: string[], rest: string): string[] {
  if (lines.length <= SHOWN_REASONS) return lines;
  return [...lines.slice(0, SHOWN_REASONS), `${grouped(lines.length - SHOWN_REASONS)} more: ${rest}`];
}

const firstLineOf = (reason: string): string => reason.split(' | ', 1).join();

function explanations(session: Session, summary: CampaignSummary, { reasons }: Overview): string[] {
  const explained = WORTH_EXPLAINING.flatMap((outcome) => {
    const lines = reasons
      .filter((entry) => entry.outcome === outcome)
      .map(({ reason, count, path }) => {
        // After its first line, a veto's reason is what the gate or the check printed.
        const [cause = '', ...output] = outcome === 'vetoed' ? reason.split('\n') : [reason];
        const where = count > 1 || cause.includes(path) ? '' : ` (${inline(path)})`;
        const quoted = output.slice(0, SHOWN_OUTPUT_LINES).map((line) => `  | ${printable(line.trimEnd())}`);
        return [`${grouped(count)} ${outcome}: ${inline(cause)}${where}`, ...quoted].join('\n');
      });
    return capped(lines, session.commandLine('list', '--outcome', outcome));
  });
  const deferred = session.commandLine('list', '--outcome', 'deferred');
  if (summary.outcomes.deferred) explained.push(`${grouped(summary.outcomes.deferred)} deferred: ${deferred} says why`);
  const gaps = summary.coverage
    .filter(({ status }) => status === 'partial' || status === 'not-analyzed')
    // A tool's failure that halted the campaign is printed whole, as its problem.
    .filter(({ reason }) => !summary.problems.some((problem) => reason && problem.includes(firstLineOf(reason))))
    .map(({ analyzer, scope, status, reason }) =>
      inline(`${status} by ${analyzer}: ${scope}${reason ? ` (${reason})` : ''}`),
    );
  return [...explained, ...capped(gaps, session.commandLine('status', '--json')), ...summary.notes.map(inline)];
}

function problemText(problems: readonly string[]): string {
  const lines = problems.flatMap((problem) => {
    const [first = '', ...output] = printable(problem).split('\n');
    return [paint('red', first), ...output.slice(-SHOWN_PROBLEM_LINES).map((line) => indent(line))];
  });
  return lines.join('\n');
}

function nextSteps(session: Session, { plans, outcomes, reviews, retrying }: CampaignSummary): string[] {
  const unsigned = reviews.filter(({ url, problem, hasFailed }) => hasFailed || (url && !problem));
  const needsNoSignature = new Set(unsigned.map(({ plan }) => plan));
  const flags = outcomes.ready ? [] : ['--unsafe'];
  return plans
    .filter((plan) => !needsNoSignature.has(plan) && !retrying?.some((retry) => retry.plan === planNameOf(plan)))
    .map((plan) => {
      const local = reviews.find((review) => review.plan === plan && review.state === 'open' && !review.url);
      return [
        `Review:  ${session.commandLine('diff', plan, ...flags)}`,
        `Approve: ${session.commandLine('approve', plan, ...flags)}`,
        ...(local ? [`Merge:   git merge ${inline(local.branch)}, then ${session.commandLine('wait')}`] : []),
      ].join('\n');
    });
}

export interface CampaignView {
  /** The table by rule and the reasons. */
  details: boolean;
  next: boolean;
}

export function campaignText(session: Session, summary: CampaignSummary, view = { details: true, next: true }): string {
  const counts = view.details ? overview(session.project, summary.campaign) : undefined;
  const sections = [
    counts?.rules.length ? ruleTable(counts, summary.outcomes) : '',
    counts ? explanations(session, summary, counts).join('\n') : '',
    checksText(session, summary),
    summary.search ? `A gate failed. The search for its culprits is at run ${summary.search.runs}.` : '',
    sharesText(summary),
    claimsText(session, summary),
    problemText(summary.problems),
    `Campaign ${summary.campaign} ${STATES[summary.state]}: ${describeOutcomes(summary.outcomes)}.`,
    ...(view.next ? nextSteps(session, summary) : []),
  ];
  return sections.filter(Boolean).join('\n\n');
}

/** Prints a campaign's summary. */
export function printCampaign(session: Session, summary: CampaignSummary, view?: CampaignView): void {
  session.print(summary, () => campaignText(session, summary, view));
}
