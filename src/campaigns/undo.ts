// An undo is a campaign of its own, whose findings are the landed fixes of another.
import type { FileFindings, Finding, FixSet, PlanContent, SkippedFix, StateChange } from '../core/index.ts';
import { counted, indexBy, numbersOf, PositionMap, required, sha256 } from '../core/index.ts';
import type { Proposal } from '../findings/import/proposal.ts';
import type { KnownChange } from '../plans/drafts.ts';
import { pathsOf } from '../plans/render.ts';
import { Reversal } from '../plans/reversal.ts';
import { unpackNumbers } from '../plans/selection.ts';
import { stateChangesOf } from '../plans/skipped.ts';
import { WritableFiles } from '../platform/files/tree.ts';
import type { Campaign } from '../platform/ledger/campaigns.ts';
import type { Ledger } from '../platform/ledger/ledger.ts';
import type { Landed, Plugin } from '../remediation/plugin.ts';
import { record, type Step } from '../remediation/step.ts';
import { ONE_PLAN } from './shares/queue.ts';

function changesAfter(ledger: Ledger, original: Campaign, landing: string, path: string): KnownChange[] {
  const all = ledger.transitions.since(original.repository, original.startedAt, path);
  const own = all.findIndex((transition) => transition.landing === landing);
  return all
    .slice(own + 1)
    .flatMap(({ path: changed, before, after, splices, landing: by }) =>
      before && after && changed === path && by !== landing
        ? [{ before: ledger.blobs.get(before), after: ledger.blobs.get(after), map: new PositionMap(splices) }]
        : [],
    );
}

/** The change that takes the wanted fixes back, by the numbers that they have in their own campaign. */
function reverse(ledger: Ledger, original: Campaign, wanted: FixSet): [PlanContent, SkippedFix[]] {
  const disk = new WritableFiles(original.root);
  const states = ledger.events.findingStates(original.id);
  const isApplied = (n: number): boolean => states.of(n).outcome === 'applied';
  const reversal = new Reversal((path) => disk.require(path), isApplied);
  const seen = new Set<number>();
  // A fix leaves its plan when it lands, so the last landing whose plan held it is the one that wrote it.
  for (const { id, planDigest } of ledger.landings.ofCampaign(original.id).toReversed()) {
    const applied = ledger.plans.fixes(planDigest).flatMap(({ n }) => (isApplied(n) && !seen.has(n) ? [n] : []));
    for (const n of applied) seen.add(n);
    const own = applied.filter((n) => wanted.has(n));
    if (!own.length) continue;
    const laterChanges = (path: string): KnownChange[] => changesAfter(ledger, original, id, path);
    reversal.takeBack({ plan: ledger.plans.load(planDigest), applied: new Set(applied), laterChanges }, own);
  }
  return [reversal.finish(), reversal.skips];
}

function findingsByFileOf(step: Step, undone: readonly Finding[], { fixes, files }: PlanContent): FileFindings[] {
  const { ledger, campaign } = step;
  const byNumber = indexBy(fixes, ({ n }) => n);
  const findings = undone.map(({ id: original, tool, rule, severity, path, line, message: claim }, n): Finding => {
    const id = sha256(campaign.id + original + n);
    const message = `Take back the fix of: ${claim}`;
    const { edits, operations } = byNumber.get(n) ?? {};
    return {
      ...{ n, id: `finding:${id}`, tool, rule, severity, path, line, message },
      evidence: { column: 0, line: '', message, text: '' },
      remediations: edits ? [{ id: `remediation-${sha256(id).slice(0, 32)}`, safety: 'safe', edits, operations }] : [],
    };
  });
  // A file's findings need consecutive numbers, but may come from several rounds.
  let run = 0;
  const runs = Map.groupBy(findings, ({ n, path }) => (path === findings[n - 1]?.path ? run : ++run));
  return [...runs.values()].map((own) => ({
    path: (own[0] as Finding).path,
    bases: [...new Set(own.flatMap(({ remediations }) => remediations.flatMap(pathsOf)))].map((path) => [
      path,
      ledger.blobs.putFile(files.get(path) ?? null)?.digest ?? null,
    ]),
    findings: own,
  }));
}

/** The undo's findings and plan, with each finding's number in the campaign that is undone. */
function proposeUndo(step: Step): Proposal & { originals: number[] } {
  const { ledger, campaign } = step;
  const undo = required(campaign.request.undo, 'The campaign to undo');
  const [reversed, causes] = reverse(ledger, ledger.campaigns.get(undo.campaign), unpackNumbers(undo.selection));
  const originals = numbersOf([...reversed.fixes, ...causes]).sort((a, b) => a - b);
  const numbers = new Map(originals.map((original, n) => [original, n]));
  const renumbered = <T extends { n: number }>(each: T): T => ({ ...each, n: numbers.get(each.n) });
  const content = { files: reversed.files, fixes: reversed.fixes.map(renumbered) };
  const undone = Array.from(ledger.findings.numbered(undo.campaign, originals).values(), ({ finding }) => finding);

  const ready: StateChange = { outcome: 'ready', members: numbersOf(content.fixes) };
  const stateChanges = [ready, ...stateChangesOf(causes.map(renumbered))];
  return { originals, findingsByFile: findingsByFileOf(step, undone, content), content, stateChanges };
}

/** Marks the findings whose fixes an undo campaign has just taken back. */
function markUndone({ ledger, campaign }: Step, { fixes: landed }: Landed): void {
  const { undo } = campaign.request;
  if (!undo || !landed.length) return;
  const originals = required(ledger.undoneFindings.get(campaign.id), 'The undone findings');
  const members = landed.map((n) => originals[n] as number).sort((a, b) => a - b);
  // What was verified of those fixes is no longer true.
  ledger.verifications.delete(undo.campaign);
  record(
    { ledger, campaign: ledger.campaigns.get(undo.campaign) },
    {
      type: 'undone',
      summary: `Campaign ${campaign.id} took back ${counted(members.length, 'fix')}`,
      data: { by: campaign.id },
      stateChanges: [{ members, outcome: 'undone', reason: `campaign ${campaign.id} took it back` }],
    },
  );
}

export const undoPlugin: Plugin = {
  options: ONE_PLAN,
  async source(step) {
    const { ledger, campaign } = step;
    let originals: number[] = [];
    return {
      names: [`campaign ${campaign.request.undo?.campaign}, to take their fixes back`],
      coverage: [],
      notes: [],
      failures: [],
      propose() {
        const proposal = ledger.blobs.batched(() => proposeUndo(step));
        originals = proposal.originals;
        return proposal;
      },
      afterStoring: () => ledger.undoneFindings.set(campaign.id, originals),
    };
  },
  // An undo brings back what was there before, faults included, so nothing vetoes it.
  checks: { ofPlan: async () => [], ofApproved: async () => [], ofPart: async () => null },
  afterLanding: markUndone,
};
