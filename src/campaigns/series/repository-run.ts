// The steps that run on the worker that takes a repository. It acts only on an order in its own ledger.
import fs from 'node:fs';
import path from 'node:path';
import type { CampaignRequest, RepositoryClaim, RunRef, RunResult, Series } from '../../core/index.ts';
import { InputError, messageOf, required, sha256, tokenOf } from '../../core/index.ts';
import { toolsForBareRun } from '../../findings/detection.ts';
import { findRoot } from '../../platform/files/tree.ts';
import { locateForge } from '../../platform/forges/locate.ts';
import { Git, type Shell } from '../../platform/git/git.ts';
import { repositoryOf } from '../../platform/identity/repository.ts';
import type { Ledger } from '../../platform/ledger/ledger.ts';
import { configure } from '../../platform/settings/settings.ts';
import { isStalled } from '../../remediation/retries.ts';
import { credentialsFor } from '../../remediation/review/remote.ts';
import { campaignState, isBusy } from '../../remediation/state.ts';
import { isUrl } from './list.ts';
import { measure } from './measure.ts';
import { campaignIdOf } from './sweep.ts';

const MOST_TOKENS = 100;

export interface Host extends Shell {
  ledger: Ledger;
  home: string;
}

async function refreshClone(host: Host, { flags }: Series, url: string, folder: string): Promise<void> {
  const forge = flags.forge === 'none' ? undefined : await locateForge(url, flags.forge, host.env);
  const variables = forge && credentialsFor(forge, host.env);
  if (fs.existsSync(folder)) {
    // Its own remedy.config.json is read from here.
    await new Git(folder, host).run(['pull', '--quiet', '--ff-only'], { variables });
    return;
  }
  const draft = `${folder}.draft`;
  fs.rmSync(draft, { recursive: true, force: true });
  await new Git(host.home, host).run(['clone', '--quiet', '--', url, draft], { variables });
  fs.renameSync(draft, folder);
}

function requireCheckout(root: string): void {
  if (!fs.statSync(root, { throwIfNoEntry: false })?.isDirectory()) throw new InputError(`${root} is not a folder`);
  if (findRoot(root) !== root) throw new InputError(`${root} is not a repository's root: it lies in ${findRoot(root)}`);
}

/** Records the repository's campaign for this round. If the repository cannot be cloned or opened, it ends at once. */
export async function claimRepository(host: Host, ref: RunRef): Promise<Omit<RepositoryClaim, 'taskQueue'>> {
  const { ledger, home } = host;
  const series = ledger.series.get(ref.series);
  const entry = required(series.repositories[ref.position], 'The repository');
  const root = isUrl(entry) ? path.join(home, 'clones', sha256(entry).slice(0, 16)) : entry;
  const id = campaignIdOf(ref);
  if (!ledger.campaigns.find(id)) {
    const { directory, flags } = series;
    const request: CampaignRequest = { directory, reports: [], flags, series: series.id };
    let problem: string | undefined;
    try {
      await (isUrl(entry) ? refreshClone(host, series, entry, root) : requireCheckout(root));
      const place = { root, directory: path.join(root, series.directory), env: host.env, notify: () => {} };
      request.detected = toolsForBareRun(place, configure(home, root, request).options);
    } catch (error) {
      host.signal?.throwIfAborted();
      problem = messageOf(error);
    }
    ledger.transaction(() => {
      if (ledger.campaigns.find(id)) return;
      ledger.campaigns.add({ id, root, repository: problem ? '' : repositoryOf(ledger, root), request });
      if (problem) ledger.campaigns.end(id, 'invalid', problem);
    });
  }
  // A review goes on until it is decided. A plan for the checkout gives way to the newer scan's.
  const replaces = ledger.campaigns
    .ofCheckout(root)
    .filter((earlier) => earlier.request.series === series.id && earlier.id !== id)
    .filter((earlier) => !earlier.end && !ledger.reviews.ofCampaign(earlier.id).length)
    .filter((earlier) => !isBusy(campaignState(ledger, earlier)) || isStalled(home, earlier.id));
  return { campaign: id, replaces: replaces.map((earlier) => earlier.id) };
}

/** How the repository's campaign stands, once it needs a person or has ended. Undefined until then. */
export function describeRun({ ledger, home }: Host, ref: RunRef): RunResult | undefined {
  const campaign = ledger.campaigns.get(campaignIdOf(ref));
  const { id, intake, request } = campaign;
  const state = campaignState(ledger, campaign);
  if (isBusy(state) && !isStalled(home, id)) return undefined;
  const isBroken = state !== 'waiting' && state !== 'done' && state !== 'cancelled';
  // A scanner that crashed reports little, which is no progress.
  const folder = request.directory || '.';
  const isBlind = intake?.coverage.some(({ status, scope }) => status === 'not-analyzed' && scope === folder);
  const hasFailedReview = ledger.reviews.ofCampaign(id).some(({ problem, hasFailed }) => problem && hasFailed);
  const waiting = ledger.plans.heads(id).filter(({ phase }) => phase === 'waiting');
  return {
    state,
    campaign: id,
    outcomes: ledger.events.findingStates(id).counts(),
    plans: waiting.slice(0, MOST_TOKENS).map(tokenOf),
    hasFailed: isBroken || !!isBlind || hasFailedReview,
    measure: intake && !isBroken && !isBlind ? measure(ledger, campaign) : undefined,
  };
}
