import { attempt, batches, type Coverage, clip, counted, FixError, Lines, type Selector } from '../core/index.ts';
import type { Proposal } from '../findings/import/proposal.ts';
import { askInterpreter } from '../findings/interpreter/ask.ts';
import { findingsIn, type OpenFinding, ReplySchema, requestFor } from '../findings/interpreter/findings.ts';
import type { ReportedFinding } from '../findings/reports/report.ts';
import { Matcher } from '../plans/matching.ts';
import { Tree } from '../platform/files/tree.ts';
import { withScratch } from '../remediation/scratch.ts';
import { configurationOf, record, type Step } from '../remediation/step.ts';
import type { Sourced } from './sources.ts';

const FINDINGS_PER_QUESTION = 50;
// An agent's answers cost time and money, and a person must read them all.
const MOST_FINDINGS = 500;

/** The selected findings that have no fix, or one that waits for interpretation. */
function openFindings(
  { ledger, campaign }: Step,
  { findingsByFile, stateChanges }: Proposal,
  matcher: Matcher,
): OpenFinding[] {
  const outcomes = new Map(
    stateChanges.flatMap(({ members, outcome }) => (outcome ? members.map((n) => [n, outcome] as const) : [])),
  );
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

const gap = (reason: string): Coverage => ({
  analyzer: 'interpreter',
  scope: '.',
  status: 'not-analyzed',
  reason: clip(reason, 1024),
});

/** Asks the interpreter about what a first plan leaves open. Its failure costs only its own proposals. */
export async function interpret(
  step: Step,
  selector: Selector,
  firstPlan: () => Promise<Proposal>,
): Promise<Sourced[]> {
  const { settings, interpreter } = configurationOf(step);
  if (!interpreter) return [];
  const open = openFindings(step, await firstPlan(), new Matcher(selector));
  if (!open.length) return [];
  const findings: ReportedFinding[] = [];
  const coverage: Coverage[] = [];
  let answered = 0;
  await withScratch(step, settings, async (scratch) => {
    for (const batch of batches(open.slice(0, MOST_FINDINGS), FINDINGS_PER_QUESTION)) {
      record(step, {
        type: 'interpreting',
        summary: `Asking the interpreter about ${counted(batch.length, 'finding')}`,
      });
      const { reply, failure } = await askInterpreter(scratch, interpreter, requestFor(batch), ReplySchema);
      if (!reply) return void coverage.push(gap(failure));
      for (const finding of findingsIn(reply.proposals, batch)) findings.push(finding);
      answered += batch.length;
    }
  });
  if (answered < open.length)
    coverage.push(gap(`${counted(open.length - answered, 'finding')} with no fix went without an answer`));
  const sources = new Map(
    open.flatMap(({ finding, lines, isCurrent }) => (isCurrent ? [[finding.path, `${lines.bytes}`] as const] : [])),
  );
  const notes = findings.length
    ? [`The interpreter wrote ${counted(findings.length, 'fix')}. None of its text has been run.`]
    : [];
  return [
    {
      name: 'the interpreter',
      report: { findings, sources, coverage },
      origin: { directory: step.campaign.root },
      notes,
      answers: true,
    },
  ];
}
