import { type Coverage, clip, coverageOf, type Verification, type VerificationSummary } from '../../../core/index.ts';
import type { Project } from '../project.ts';

/** The verification that a campaign ended with. It reads the ledger and starts nothing. */
export function verificationOf(project: Project, campaign?: string): Verification | undefined {
  return project.ledger.verifications.get(project.campaign(campaign).id);
}

export function verificationSummary(project: Project, campaign: string): VerificationSummary | undefined {
  const verification = verificationOf(project, campaign);
  if (!verification) return undefined;
  const { claims, corrections, limits } = verification;
  return { claims: claims.map(({ statement }) => statement), corrections: corrections.length, limits };
}

/** What the latest verification that claimed anything could not establish, and what it found to be false. */
export function verificationLimits(project: Project): Coverage[] {
  for (const { id } of project.ledger.campaigns.ofCheckout(project.root)) {
    const { claims = [], limits = [] } = verificationOf(project, id) ?? {};
    if (!claims.length && !limits.length) continue;
    const refuted = claims.filter(({ standing }) => standing === 'refuted');
    const reasons = refuted.map(({ statement }) => clip(statement, 1024));
    return [...reasons.map((reason) => coverageOf('remedy verify', '.', reason, 'partial')), ...limits];
  }
  return [];
}
