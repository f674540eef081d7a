import { required } from '../../core/collections.ts';
import { canonicalHash, sha256 } from '../../core/hash.ts';
import type { Fix, Plan } from '../../core/model/records.ts';
import type { Queue } from '../../core/model/review.ts';
import { pathsOf } from '../../plans/render.ts';
import { packSelection, unpackSelection } from '../../plans/selection.ts';
import { movementsOf } from '../../plans/skipped.ts';
import type { Ledger } from '../../platform/ledger/ledger.ts';
import { configurationOf, record, type Step } from '../../remediation/step.ts';
import type { CodeOwners } from './codeowners.ts';
import { requireCodeOwners } from './owners.ts';
import { splitIntoShares } from './shares.ts';

/** The plan that intake made, or an empty one: a scan that finds nothing still has earlier reviews to look after. */
function wholePlan(step: Step): Plan {
  const { id, repository } = step.campaign;
  const { plans } = step.ledger;
  if (plans.findHead(id)) return plans.current(id);
  const binding = { name: id, campaign: id, repository, parent: null, evidenceDigest: sha256('') };
  return plans.add({ ...binding, settings: configurationOf(step).settings }, { files: new Map(), fixes: [] });
}

function ownersFor(step: Step, { fixes }: Plan): CodeOwners {
  const owners = requireCodeOwners(step);
  const faults = [...owners.faults];
  if (fixes.length && !fixes.some((fix) => pathsOf(fix).some((file) => owners.ownersOf(file).length)))
    faults.push(`${owners.name} gives no changed file an owner. Its patterns are read as globs, as GitHub reads them.`);
  for (const summary of faults) record(step, { type: 'codeowners-fault', summary });
  return owners;
}

/** Puts the fixes of a campaign that is split or reviewed in a queue, once. Undefined for any other campaign. */
export function ensureQueue(step: Step): Queue | undefined {
  const { ledger, campaign } = step;
  return ledger.transaction(() => {
    const existing = ledger.memos.get<Queue>('queue', campaign.id);
    const head = ledger.plans.findHead(campaign.id);
    if (existing || head?.offers || head?.phase === 'closed' || campaign.request.undo) return existing;
    const {
      review,
      split = [],
      maxFixes,
      maxFiles,
      scanners,
      fixers,
      docs,
      rules,
      paths,
      ids,
    } = configurationOf(step).options;
    if (!review && !(head && (split.length || maxFixes || maxFiles))) return undefined;

    const whole = wholePlan(step);
    const owners = split.includes('owner') ? ownersFor(step, whole) : undefined;
    const found = ledger.sheets.findings(
      campaign.id,
      whole.fixes.map(({ n }) => n),
    );
    const tools = campaign.request.reports.length
      ? [...new Set(Array.from(found.values(), ({ finding }) => finding.tool))]
      : [];
    const origin = { scanners, fixers, docs, tools: tools.sort(), directory: campaign.request.directory };
    const scope = canonicalHash({ ...origin, split: split.toSorted(), rules, paths, ids }).slice(0, 12);
    const shares = splitIntoShares(
      whole.fixes,
      {
        by: split,
        maxFixes,
        maxFiles,
        findingOf: (n) => required(found.get(n), `Finding ${n}`).finding,
        ownersOf: (file) => owners?.ownersOf(file) ?? [],
      },
      scope,
    );
    const queue: Queue = {
      whole: whole.digest,
      shares: ledger.blobs.putJson(shares),
      scope,
      taken: packSelection(new Set()),
      waiting: whole.fixes.length,
      finished: -1,
      opened: [],
    };
    ledger.plans.updateHead(campaign.id, { phase: 'closed' });
    ledger.memos.set('queue', campaign.id, queue);
    return queue;
  });
}

export function queuedFixes(ledger: Ledger, campaign: string, queue: Queue): Fix[] {
  const fixes = ledger.plans.fixes(queue.whole);
  const taken = unpackSelection(fixes, queue.taken);
  const standings = ledger.events.standings(campaign);
  return fixes.filter(({ n }) => !taken.has(n) && standings.of(n).outcome === 'ready');
}

/** The campaign's fixes outside this plan that answer findings which a fix that has yet to land brings about. */
export function followUpsBeyond({ ledger, campaign }: Step, plan: Plan): Fix[] {
  const queue = ledger.memos.get<Queue>('queue', campaign.id);
  if (!queue) return [];
  const own = new Set(plan.fixes.map(({ n }) => n));
  const standings = ledger.events.standings(campaign.id);
  const isToCome = (n: number): boolean => ['ready', 'deferred'].includes(standings.of(n).outcome);
  return ledger.plans
    .fixes(queue.whole)
    .filter(({ n, followsUp, needs }) => followsUp && !own.has(n) && isToCome(n) && needs?.some(isToCome));
}

export function defer(step: Step, fixes: readonly { n: number }[], reason: string): void {
  if (!fixes.length) return;
  const movements = movementsOf(fixes.map(({ n }) => ({ n, outcome: 'deferred', reason })));
  record(step, { type: 'deferred', summary: `${fixes.length} deferred: ${reason}`, movements });
}

/** Gives every fix that still waits in the queue a reason for staying out. */
export function emptyQueue(step: Step, reason: string): void {
  const { ledger, campaign } = step;
  const queue = ledger.memos.get<Queue>('queue', campaign.id);
  if (!queue?.waiting) return;
  defer(step, queuedFixes(ledger, campaign.id, queue), reason);
  ledger.memos.set('queue', campaign.id, { ...queue, waiting: 0 });
}
