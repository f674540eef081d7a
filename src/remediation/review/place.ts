// Decides whether a step works in the user's checkout or in Remedy's worktree.
import path from 'node:path';
import type { Campaign } from '../../platform/ledger/campaigns.ts';
import type { Ledger } from '../../platform/ledger/ledger.ts';
import { campaignFolder } from '../../platform/settings/home.ts';

export const worktreeOf = (home: string, campaign: string): string => path.join(campaignFolder(home, campaign), 'tree');

/** The user's own checkout, wherever the step works. */
export const checkoutOf = ({ checkout, root }: Campaign): string => checkout ?? root;

/**
 * The campaign as a step is to see it. A review's steps work in Remedy's own worktree, and so do the scanners that
 * start a review campaign. A report file is read against the checkout that it was made in.
 */
export function placed(ledger: Ledger, home: string, campaign: Campaign, plan?: string): Campaign {
  const scansWorktree = (): boolean => !campaign.request.reports.length && !!ledger.worktrees.get(campaign.id);
  const inWorktree = plan ? ledger.reviews.find(plan) : scansWorktree();
  return inWorktree ? { ...campaign, root: worktreeOf(home, campaign.id), checkout: checkoutOf(campaign) } : campaign;
}
