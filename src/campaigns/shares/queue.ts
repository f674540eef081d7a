// Keeps the fixes of a split campaign that are in no plan yet.
import type { Config, Finding, Fix, Plan, Queue } from '../../core/index.ts';
import { canonicalHash, numbersOf, required, sha256 } from '../../core/index.ts';
import { pathsOf } from '../../plans/render.ts';
import { packSelection, unpackSelection } from '../../plans/selection.ts';
import { stateChangesOf } from '../../plans/skipped.ts';
import type { Ledger } from '../../platform/ledger/ledger.ts';
import { configurationOf, optionsOf, record, type Step } from '../../remediation/step.ts';
import { type CodeOwners, requireCodeOwners } from './codeowners.ts';
import { splitIntoShares } from './shares.ts';

/** The plan that intake made, or an empty one: a scan that finds nothing still has earlier reviews to look after. */
function wholePlan(step: Step): Plan {
  const { id, repository } = step.campaign;
  const { plans } = step.ledger;
  if (plans.findHead(id)) return plans.current(id);
  const binding = { name: id, campaign: id, repository, parent: null, evidenceDigest: sha256('') };
  return plans.prepare({ ...binding, settings: configurationOf(step).settings }, { files: new Map(), fixes: [] });
}

function ownersFor(step: Step, { fixes }: Plan): CodeOwners {
  const owners = requireCodeOwners(step);
  const faults = [...owners.faults];
  if (fixes.length && !fixes.some((fix) => pathsOf(fix).some((file) => owners.ownersOf(file).length)))
    faults.push(`${owners.name} gives no changed file an owner. Its patterns are read as globs, as GitHub reads them.`);
  for (const summary of faults) record(step, { type: 'codeowners-fault', summary });
  return owners;
}

/** The options of a campaign whose fixes must be offered together. */
export const ONE_PLAN: Config = { review: false, once: false, split: [], maxFixes: undefined, maxFiles: undefined };

/** Puts the fixes of a campaign that is split or reviewed in a queue, once. */
export function ensureQueue(step: Step): void {
  const { ledger, campaign } = step;
  const head = ledger.plans.findHead(campaign.id);
  if (ledger.queues.get(campaign.id) || head?.checked || head?.phase === 'closed') return;
  const { review, split = [], maxFixes, maxFiles, scanners, fixers, docs, rules, paths, ids } = optionsOf(step);
  if (!review && !(head && (split.length || maxFixes || maxFiles))) return;

  const whole = wholePlan(step);
  const owners = split.includes('owner') ? ownersFor(step, whole) : undefined;
  const found = ledger.findings.numbered(campaign.id, numbersOf(whole.fixes));
  const tools = new Set(campaign.request.reports.length ? found.values().map(({ finding }) => finding.tool) : []);
  const origin = { scanners, fixers, docs, tools: [...tools].sort(), directory: campaign.request.directory };
  const scope = canonicalHash({ ...origin, split: split.toSorted(), rules, paths, ids }).slice(0, 12);
  const findingOf = (n: number): Finding => required(found.get(n), `Finding ${n}`).finding;
  const ownersOf = (file: string): string[] => owners?.ownersOf(file) ?? [];
  const splitting = { by: split, maxFixes, maxFiles, findingOf, ownersOf };
  const shares = ledger.blobs.putJson(splitIntoShares(whole.fixes, splitting, scope));

  ledger.transaction(() => {
    if (ledger.queues.get(campaign.id)) return;
    ledger.plans.add(whole);
    ledger.plans.updateHead(campaign.id, { phase: 'closed' });
    const taken = packSelection(new Set());
    const waiting = whole.fixes.length;
    ledger.queues.set(campaign.id, { whole: whole.digest, shares, scope, taken, waiting, opened: [] });
  });
}

export function queuedFixes(ledger: Ledger, campaign: string, queue: Queue): Fix[] {
  const fixes = ledger.plans.fixes(queue.whole);
  const taken = unpackSelection(fixes, queue.taken);
  const states = ledger.events.findingStates(campaign);
  return fixes.filter(({ n }) => !taken.has(n) && states.of(n).outcome === 'ready');
}

export function defer(step: Step, fixes: readonly { n: number }[], reason: string): void {
  if (!fixes.length) return;
  const stateChanges = stateChangesOf(fixes.map(({ n }) => ({ n, outcome: 'deferred', reason })));
  record(step, { type: 'deferred', summary: `${fixes.length} deferred: ${reason}`, stateChanges });
}

/** Gives every fix that still waits in the queue a reason for staying out. */
export function emptyQueue(step: Step, reason: string): void {
  const { ledger, campaign } = step;
  const queue = ledger.queues.get(campaign.id);
  if (!queue?.waiting) return;
  defer(step, queuedFixes(ledger, campaign.id, queue), reason);
  ledger.queues.set(campaign.id, { ...queue, waiting: 0 });
}
