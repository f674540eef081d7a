// Verifies a merged pull request before its fixes count as landed.
import path from 'node:path';
import type { BranchBuild, Finding, FixSet, Plan, Settings, SkippedFix } from '../../core/index.ts';
import { attempt, counted, FixError, grouped, numbersOf, StepError } from '../../core/index.ts';
import { candidatesOf } from '../../findings/import/candidates.ts';
import { ReportFiles } from '../../findings/import/report-files.ts';
import { runReporter } from '../../findings/scan/reporter.ts';
import { packSelection, readyFixes, withDependants } from '../../plans/selection.ts';
import { skipped } from '../../plans/skipped.ts';
import { Tree, WritableFiles } from '../../platform/files/tree.ts';
import { Git } from '../../platform/git/git.ts';
import { firstFailure } from '../apply/gates.ts';
import { settle } from '../apply/settle.ts';
import { withScratch } from '../scratch.ts';
import { configurationOf, record, type Step } from '../step.ts';
import { worktreeCommit } from './build.ts';
import { endReview, findingsOf, fixesBuilt, freeBranch } from './lifecycle.ts';
import { checkoutOf } from './place.ts';
import { moveLocalBranch } from './publish.ts';
import { droppedFixes } from './survivors.ts';

/** Those of the findings that the scanners report in the worktree. */
async function stillReported(step: Step, settings: Settings, findings: readonly Finding[]): Promise<number[]> {
  if (!settings.scanners.length || !findings.length) return [];
  const reported = new Set<string>();
  await withScratch(step, settings, async (scratch) => {
    const present = new Set(scratch.files);
    const files = [...new Set(findings.map((finding) => finding.path))].filter((file) => present.has(file));
    for (const scanner of settings.scanners) {
      const { reports, failure } = await runReporter(scratch, scanner, { files, allowSilence: true });
      if (!reports) throw new StepError(`The merged revision could not be scanned: ${failure}`);
      const origin = { directory: path.join(scratch.root, scanner.cwd), justMade: true };
      const disk = new WritableFiles(scratch.root);
      const found = reports.flatMap((report) => candidatesOf(report, new ReportFiles(report, origin, disk)));
      for (const { candidates } of found) for (const { finding } of candidates) reported.add(finding.id);
    }
  });
  return findings.flatMap(({ n, id }) => (reported.has(id) ? [n] : []));
}

/** The presented fixes that do not count as merged, each with the cause. */
async function shortfall(step: Step, plan: Plan, published: FixSet): Promise<SkippedFix[]> {
  const { settings } = configurationOf(step);
  const tree = new Tree(step.campaign.root);
  const dropped = droppedFixes(plan, published, (file) => {
    const state = attempt(() => tree.read(file));
    return state instanceof FixError ? null : state;
  });
  const kept = [...published].filter((n) => !dropped.has(n));

  const reported = await stillReported(step, settings, findingsOf(step, kept));
  const failure = kept.length ? await firstFailure(step, settings) : null;
  const lost = skipped(dropped, 'deferred', 'it was dropped from the review before the merge');
  const cause = failure ? `on that revision the ${failure.what}` : 'its scanner still reports it';
  return [...lost, ...skipped(failure ? kept : reported, 'deferred', `it was merged, but ${cause}`)];
}

function conclude(step: Step, plan: Plan, published: BranchBuild, causes: SkippedFix[], description: string): void {
  const { name } = plan.header;
  const { ledger, campaign } = step;
  const states = ledger.events.findingStates(campaign.id);
  // A regeneration that the merge overtook may have put some fixes past saving.
  const isFinal = (n: number): boolean => !['proposed', 'in-review'].includes(states.statusOf(n));
  const final = numbersOf(plan.fixes).filter(isFinal);
  const skips = [
    ...causes.filter(({ n }) => !isFinal(n)),
    ...final.map((n) => ({ n, ...states.of(n) }) as SkippedFix),
  ].map(({ n, outcome, reason }) => ({ n, outcome, reason }));
  // The bytes are on the branch whatever a group says, so only what a fix needs can hold it back.
  const untied = { ...plan, fixes: plan.fixes.map((fix) => ({ ...fix, group: undefined })) };
  const out = withDependants(untied.fixes, numbersOf(skips));
  const presented = [...fixesBuilt(step, published)];
  const merged = presented.filter((n) => !out.has(n));
  if (ledger.plans.head(name).digest !== plan.digest) ledger.plans.add(plan);
  record(step, {
    type: 'verified',
    summary: `${description}: ${grouped(merged.length)} of ${counted(presented.length, 'fix')} verified`,
    stateChanges: [
      { members: merged, status: 'in-review' },
      { members: presented.filter((n) => out.has(n) && !isFinal(n)), status: 'proposed' },
    ],
  });
  const landing = { id: published.landing ?? name, root: campaign.root };
  settle(step, landing, untied, merged.length ? packSelection(new Set(merged)) : undefined, skips);

  const review = ledger.reviews.get(name);
  const summary = `${description}${merged.length < presented.length ? `, but ${counted(presented.length - merged.length, 'fix')} did not pass verification` : ''}`;
  if (!readyFixes(ledger.plans.current(name).fixes).size || ledger.plans.head(name).phase === 'closed') {
    endReview(step, name, 'merged', summary, 'its review has ended');
    return;
  }
  record(step, { type: 'review-merged', summary, data: { url: review.pull?.url } });
  // The fixes that were not on the branch get a review of their own.
  const part = ledger.events.ofType(campaign.id, 'verified').filter((event) => event.plan === name).length;
  const branch = freeBranch(step, `${review.share}-rest${part}`);
  ledger.reviews.advance(name, { state: 'unopened' });
  ledger.reviews.update(name, { seen: undefined, problem: undefined, branch });
}

/** Reads an accepted merge back from the real revision, scans it and gates it. Only what passes all three is merged. */
export async function verifyMerge(step: Step, name: string): Promise<void> {
  const { ledger, campaign } = step;
  const { published, merge, end, pull, branch } = ledger.reviews.get(name);
  if (end || !published || !merge?.by) return;
  if (worktreeCommit(step, name) !== merge.commit) throw new StepError('The worktree is not at the merged revision');
  const plan = ledger.plans.load(published.planDigest);
  const causes = await shortfall(step, plan, fixesBuilt(step, published));
  await moveLocalBranch(new Git(checkoutOf(campaign), step), branch);
  const description = `${pull?.url ?? branch} was merged as ${merge.commit.slice(0, 10)}, accepted by ${merge.by}`;
  ledger.transaction(() => {
    if (ledger.reviews.get(name).published && !ledger.reviews.get(name).end)
      conclude(step, plan, published, causes, description);
  });
}
