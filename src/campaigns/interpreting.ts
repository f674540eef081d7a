// Asks the user's interpreter command for the fixes that no tool has proposed.
import type { Coverage, Outcome, Selector } from '../core/index.ts';
import { attempt, batches, counted, coverageOf, FixError, Lines } from '../core/index.ts';
import type { Proposal } from '../findings/import/proposal.ts';
import { askInterpreter, findingsIn, type OpenFinding, ReplySchema, requestFor } from '../findings/interpreter.ts';
import type { ReportedFinding } from '../findings/reports/report.ts';
import { Matcher } from '../plans/matching.ts';
import { Tree } from '../platform/files/tree.ts';
import { withScratch } from '../remediation/scratch.ts';
import { configurationOf, record, type Step } from '../remediation/step.ts';
import type { FirstPlan, Sourced } from './sources.ts';

const FINDINGS_PER_QUESTION = 50;
// An agent's answers cost time and money, and a person must read them all.
const MOST_FINDINGS = 500;

/** The selected findings that have no fix, or one that waits for interpretation. */
function openFindings({ ledger, campaign }: Step, proposal: Proposal, matcher: Matcher): OpenFinding[] {
  const { findingsByFile, stateChanges } = proposal;
  const outcomes = new Map<number, Outcome>();
  for (const { members, outcome } of stateChanges) if (outcome) for (const n of members) outcomes.set(n, outcome);
  const tree = new Tree(campaign.root);
  return findingsByFile.flatMap(({ path, bases, findings }) => {
    const open = findings.filter((finding) => {
      const outcome = outcomes.get(finding.n);
      const waits = outcome === 'no-fix' || (outcome === 'unsafe' && finding.route?.routing === 'routed-to-L2');
      return waits && matcher.finding(finding);
    });
    const digest = open.length && bases.find(([base]) => base === path)?.[1];
    if (!digest) return [];
    const lines = new Lines(ledger.blobs.get(digest));
    const now = attempt(() => tree.read(path));
    const isCurrent = !(now instanceof FixError) && Boolean(now?.bytes.equals(lines.bytes));
    return open.map((finding) => ({ finding, lines, isCurrent }));
  });
}

const gap = (reason: string): Coverage => coverageOf('interpreter', '.', reason);

/** Asks the interpreter about what a first plan leaves open. Its failure costs only its own proposals. */
export async function interpret(step: Step, selector: Selector, firstPlan: FirstPlan): Promise<Sourced[]> {
  const { settings, interpreter } = configurationOf(step);
  if (!interpreter) return [];
  const open = openFindings(step, await firstPlan(), new Matcher(selector));
  if (!open.length) return [];
  const findings: ReportedFinding[] = [];
  const coverage: Coverage[] = [];
  let answered = 0;
  await withScratch(step, settings, async (scratch) => {
    for (const batch of batches(open.slice(0, MOST_FINDINGS), FINDINGS_PER_QUESTION)) {
      const summary = `Asking the interpreter about ${counted(batch.length, 'finding')}`;
      record(step, { type: 'interpreting', summary });
      const { reply, failure } = await askInterpreter(scratch, interpreter, requestFor(batch), ReplySchema);
      if (!reply) return void coverage.push(gap(failure));
      for (const finding of findingsIn(reply.proposals, batch)) findings.push(finding);
      answered += batch.length;
    }
  });
  const unanswered = open.length - answered;
  if (unanswered) coverage.push(gap(`${counted(unanswered, 'finding')} with no fix went without an answer`));
  const current = open.filter(({ isCurrent }) => isCurrent);
  const sources = new Map(current.map(({ finding, lines }) => [finding.path, `${lines.bytes}`]));
  const note = `The interpreter wrote ${counted(findings.length, 'fix')}. None of its text has been run.`;
  const report = { findings, sources, coverage };
  const origin = { directory: step.campaign.root };
  return [{ name: 'the interpreter', report, origin, notes: findings.length ? [note] : [], answers: true }];
}
