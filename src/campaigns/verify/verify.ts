// Verifies what a campaign or a person claims about the checkout.
import { CYCLE_RULES, counted, coverageOf, messageOf, type Verification } from '../../core/index.ts';
import { recordsOf } from '../../findings/export/unplanned.ts';
import type { ReportedFinding } from '../../findings/reports/report.ts';
import { pathMatcher } from '../../plans/matching.ts';
import { headCommit } from '../../platform/git/queries.ts';
import type { Blobs } from '../../platform/ledger/blobs.ts';
import type { Campaign } from '../../platform/ledger/campaigns.ts';
import type { FindingStates } from '../../platform/ledger/finding-states.ts';
import type { FileEntry } from '../../platform/ledger/findings.ts';
import type { Ledger } from '../../platform/ledger/ledger.ts';
import type { Plugin } from '../../remediation/plugin.ts';
import { configurationOf, readAtRest, record, type Step } from '../../remediation/step.ts';
import { landedChanges } from '../landed.ts';
import { absenceInquiries } from './absent.ts';
import { askDetectors, type DetectorContext } from './detector.ts';
import { Frozen } from './frozen.ts';
import { type Conclusions, conclusionsOf, type Inquiry } from './inquiry.ts';
import { resolutionInquiry, unpulledInquiry } from './resolved.ts';
import { Rewrite } from './rewrite.ts';
import { removalInquiries } from './trace.ts';

export interface VerificationContext extends Omit<DetectorContext, 'campaign'> {
  campaign?: Campaign;
  detectors?: Plugin['detectors'];
  /** Names that a person claims to be gone. */
  absent: readonly string[];
  /** The scope of the claims. The whole repository by default. */
  paths?: readonly string[];
  /** Runs a synchronous read at a moment when no landing is half done. */
  atRest<T>(read: () => T): Promise<T>;
}

type Inquire = (frozen: Frozen) => Inquiry[];

function correctionOf({ mechanism, path, line, message }: Conclusions['hits'][number]): ReportedFinding {
  const place = line ? ({ kind: 'lines', counting: { unit: 'byte', countsBom: false }, line } as const) : undefined;
  const rule = `verify/${mechanism}`;
  return { tool: 'remedy verify', rule, severity: 'error', message, path, place, fixes: [], selfEvident: true };
}

/** How many fixes stand in these files, and in which some were undone. An executor's changes are no findings. */
function tally(states: FindingStates, entries: readonly FileEntry[]): { count: number; undone: Set<string> } {
  const result = { count: 0, undone: new Set<string>() };
  for (const { path, first, rules, ruleIndexes } of entries) {
    ruleIndexes.forEach((rule, index) => {
      const { outcome } = states.of(first + index);
      if (outcome === 'undone') result.undone.add(path);
      else if (outcome === 'applied' && rules[rule] !== CYCLE_RULES.work) result.count++;
    });
  }
  return result;
}

/** The engine still holds the plan that has just landed, which spares a query for each of its files. */
function withLastPlan(ledger: Ledger, campaign: Campaign): Pick<Blobs, 'get'> {
  const landing = ledger.landings.ofCampaign(campaign.id).at(-1);
  const plan = landing && ledger.plans.load(landing.planDigest);
  const held = new Map(plan?.header.files.map(([path, version]) => [version?.digest, plan.files.get(path)?.bytes]));
  return { get: (digest) => held.get(digest) ?? ledger.blobs.get(digest) };
}

/** What a campaign claims by landing its fixes. The scanners run now, and the function that comes back reads the tree. */
async function claimsOf(context: VerificationContext, campaign: Campaign, paths: string[]): Promise<Inquire> {
  const { ledger } = context;
  const isInScope = pathMatcher(paths);
  const entries = ledger.findings.entries(campaign.id);
  const inScope = entries.filter(({ path }) => isInScope(path));
  const { count, undone } = tally(ledger.events.findingStates(campaign.id), inScope);
  const head = ledger.plans.heads(campaign.id).at(-1);
  if (!count || !head) return () => [];
  const blobs = context.isFresh ? withLastPlan(ledger, campaign) : ledger.blobs;
  const rewrites = landedChanges(ledger, campaign).map((change) => new Rewrite(blobs, change));
  const owner = `campaign ${campaign.id}`;
  // Fixes that resolve no finding can still take an export away.
  if (!context.detectors) return (frozen) => removalInquiries(frozen, rewrites, owner);
  if (ledger.reviews.ofCampaign(campaign.id).length) {
    const frozen = new Frozen(context.root);
    const behind = rewrites.filter(({ path, before }) => frozen.digest(path) === before).map(({ path }) => path);
    if (behind.length) return () => [unpulledInquiry({ owner, count, paths }, behind)];
  }
  const { settings } = ledger.plans.header(head.digest);
  const detectors = context.detectors(ledger, campaign, settings);
  const detector = await askDetectors({ ...context, campaign }, detectors, isInScope);
  const reported = new Set(entries.map(({ path }) => path));
  const coverage = campaign.intake?.coverage ?? [];
  return (frozen) => [
    resolutionInquiry(frozen, { owner, count, paths, rewrites, undone, reported, coverage, detector }),
    ...removalInquiries(frozen, rewrites, owner),
  ];
}

/** Tests a campaign's claims, and a person's, against the checkout. It writes nothing there. */
export async function verifyClaims(context: VerificationContext): Promise<Verification> {
  const { ledger, root, campaign, absent } = context;
  const paths = context.paths?.length ? [...context.paths] : ['.'];
  const inquire = campaign && (await claimsOf(context, campaign, paths));
  return context.atRest(() => {
    const frozen = new Frozen(root);
    const inquiries = inquire?.(frozen) ?? [];
    inquiries.push(...absenceInquiries(frozen, [...new Set(absent)], paths, 'operator'));
    const { claims, questions, hits, limits, stopped } = conclusionsOf(inquiries);
    const reported = new Map(hits.map((hit) => [correctionOf(hit), hit.claim.owner]));
    const corrections = recordsOf(ledger, root, [...reported.keys()]).map(({ finding, reported: source }) => ({
      ...finding,
      entities: [...finding.entities, `owner:${reported.get(source)}`],
    }));
    const revision = { commit: headCommit(root), digest: frozen.revision };
    return { campaign: campaign?.id, revision, claims, questions, corrections, limits, stopped };
  });
}

/** What goes wrong here is a limit of the verification, and no failure of the campaign. */
async function verificationOf(step: Step): Promise<Verification> {
  const { id: campaign, root } = step.campaign;
  try {
    const { absent = [], paths } = configurationOf(step).options;
    const atRest = <T>(read: () => T): Promise<T> => readAtRest(step, read);
    const { detectors } = step.plugin;
    return await verifyClaims({ ...step, detectors, root, absent, paths, isFresh: true, atRest });
  } catch (error) {
    step.signal.throwIfAborted();
    const stopped = `The claims were not verified: ${messageOf(error)}`;
    const limit = coverageOf('remedy verify', '.', stopped);
    return { campaign, claims: [], questions: [], corrections: [], limits: [limit], stopped };
  }
}

/** Verifies what a campaign that has ended claims, once, and stores the result. */
export async function verifyCampaign(step: Step): Promise<void> {
  const { ledger, campaign } = step;
  if (!campaign.isVerifying) return;
  const started = performance.now();
  const verification = await verificationOf(step);
  const { claims, corrections, limits, stopped } = verification;
  const result = `${counted(corrections.length, 'correction request')}, ${counted(limits.length, 'limit')}`;
  ledger.transaction(() => {
    ledger.verifications.set(campaign.id, verification);
    ledger.campaigns.update(campaign.id, { isVerifying: false });
    const event = { key: `verified ${campaign.id}`, data: { milliseconds: Math.round(performance.now() - started) } };
    if (claims.length)
      record(step, { ...event, type: 'verified', summary: `Verified ${counted(claims.length, 'claim')}: ${result}` });
    else if (limits.length) record(step, { ...event, type: 'unverified', summary: stopped });
  });
}
