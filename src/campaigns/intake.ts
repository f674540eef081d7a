// The first step of a campaign: it takes the findings in, and stores the plan with all of their fixes.
import fs from 'node:fs';
import path from 'node:path';
import { canonicalHash, counted, InputError, NO_SETUP } from '../core/index.ts';
import { markCautions } from '../findings/import/cautions.ts';
import { routingCoverage } from '../findings/import/routing.ts';
import { headCommit } from '../platform/git/queries.ts';
import { campaignFolder } from '../platform/settings/home.ts';
import { unprotected } from '../remediation/review/build.ts';
import { placed, worktreeOf } from '../remediation/review/place.ts';
import { ReviewRemote } from '../remediation/review/remote.ts';
import { prepareWorktree } from '../remediation/review/worktree.ts';
import { configurationOf, optionsOf, readAtRest, record, type Step } from '../remediation/step.ts';
import { rememberOwners, requireCodeOwners } from './shares/codeowners.ts';
import { ensureQueue } from './shares/queue.ts';

/** Refuses a review campaign unless its default branch is protected, and makes its worktree. */
async function prepareReviews(step: Step): Promise<void> {
  const { review, once } = optionsOf(step);
  if (once && !review) throw new InputError('--once needs --review');
  if (!review) return;
  const remote = await ReviewRemote.of(step);
  if (once && !remote.forge) throw new InputError('--once keeps its state on a forge, and this repository has none');
  if (!(await remote.checkProtection())) {
    const way = 'Protect the branch; or run without --review, and sign with `remedy approve PLAN --branch`.';
    throw new InputError(`Review mode is refused: ${unprotected(remote.defaultBranch)}.\n${way}`);
  }
  const summary = 'There is no forge, so the branches stay in this repository';
  if (!remote.forge) record(step, { type: 'local-review', key: `local ${step.campaign.id}`, summary });
  await prepareWorktree(step, await remote.base());
  rememberOwners(step, worktreeOf(step.home, step.campaign.id));
}

/** All that takes long is done before the transaction, so that other campaigns can write to the ledger meanwhile. */
async function plan(step: Step): Promise<void> {
  const { ledger, campaign } = step;
  const { id, root, repository } = campaign;
  const { settings, options } = configurationOf(step);
  const intake = await step.plugin.source(step);
  const { findingsByFile, content, stateChanges } = await readAtRest(step, intake.propose);
  const cautions = markCautions(root, findingsByFile, content.fixes);
  const findings = ledger.blobs.batched(() => ledger.findings.prepare(findingsByFile));
  const binding = { name: id, campaign: id, repository, parent: null, settings, evidenceDigest: findings.digest };
  const whole = content.fixes.length ? ledger.plans.prepare(binding, content) : undefined;
  const commit = headCommit(root);

  ledger.transaction(() => {
    if (ledger.campaigns.get(id).intake) return;
    findings.addTo(id);
    const count = ledger.findings.count(id);
    const coverage = [...intake.coverage, ...routingCoverage(findingsByFile)];
    const notes = [...intake.notes, ...cautions];
    const configurationHash = canonicalHash(settings);
    ledger.campaigns.setIntake(id, { findings: count, configurationHash, commit, coverage, notes });
    const summary = `Read ${counted(count, 'finding')} from ${intake.names.join(', ')}`;
    record(step, { type: 'found', summary, stateChanges });
    intake.afterStoring();
    if (whole) {
      ledger.plans.add(whole);
      ledger.plans.updateHead(id, { commit: commit ?? null });
    } else if (intake.failures.length) {
      // With a tool that crashed, an empty plan does not mean that there is nothing to do.
      const advice = options.review && !settings.setup ? [NO_SETUP] : [];
      ledger.campaigns.end(id, 'halted', [...intake.failures, ...advice].join('\n'));
    }
  });
}

/** Takes the campaign's findings in, once. Input that cannot be used ends the campaign. */
export async function takeInFindings(step: Step): Promise<void> {
  const { ledger, home, campaign } = step;
  if (campaign.end || campaign.stopping) return;
  try {
    if (!campaign.intake) {
      await prepareReviews(step);
      // The owners are checked before the scan, which may take long.
      if (optionsOf(step).split?.includes('owner')) requireCodeOwners(step);
      await plan({ ...step, campaign: placed(ledger, home, campaign) });
    }
    if (!ledger.campaigns.get(campaign.id).end) ensureQueue(step);
  } catch (error) {
    if (!(error instanceof InputError) || campaign.intake) throw error;
    ledger.campaigns.end(campaign.id, 'invalid', error.message);
  }
  fs.rmSync(path.join(campaignFolder(home, campaign.id), 'reports'), { recursive: true, force: true });
}
