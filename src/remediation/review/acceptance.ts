// Finds the person who accepted a merge, by a signature or by a review on the forge.
import { type BranchBuild, InputError, required } from '../../core/index.ts';
import type { PullRequest } from '../../platform/forges/forge.ts';
import { signedFixes } from '../decide/approval.ts';
import { configurationOf, type Step } from '../step.ts';
import { fixesBuilt } from './lifecycle.ts';
import type { ReviewRemote } from './remote.ts';

/** Who has signed for every fix of a build, before it was made or since. */
export function signerOf(step: Step, build: BranchBuild): string | undefined {
  const { landings, plans, decisions } = step.ledger;
  const { planDigest, landing } = build;
  const published = [...fixesBuilt(step, build)];
  const before = landing ? [[landings.get(landing).planDigest, landing] as const] : [];
  for (const [digest, spentOn] of [...before, [planDigest, null] as const]) {
    try {
      const signed = signedFixes(step, plans.load(digest), spentOn);
      if (signed.size && published.every((n) => signed.has(n)))
        return decisions
          .approvals(digest, spentOn)
          .map(({ by }) => by)
          .join(' and ');
    } catch (error) {
      // The key is no longer listed.
      if (!(error instanceof InputError)) throw error;
    }
  }
  return undefined;
}

/** The people with write access who approved the very commit that was merged, if they are enough. */
export async function reviewerOf(step: Step, remote: ReviewRemote, pull: PullRequest): Promise<string | undefined> {
  const forge = required(remote.forge, 'The forge');
  const { options, settings } = configurationOf(step);
  const nobody = [await remote.self(), ...(options.bots ?? [])].map((name) => name?.toLowerCase());
  const people: string[] = [];
  for (const { by, isBot, approves, commit } of await forge.reviewerDecisions(pull.number)) {
    const counts = approves && commit === pull.head && !isBot && !nobody.includes(by.toLowerCase());
    if (counts && (await forge.canWrite(by))) people.push(by);
  }
  return people.length >= settings.quorum ? people.join(' and ') : undefined;
}
