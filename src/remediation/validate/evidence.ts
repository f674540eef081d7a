// Checks that a plan's fixes are still wanted: by the settings, by people, and by their scanners.

import { indexBy, numbersOf } from '../../core/collections.ts';
import type { Command, Fix, LineShifts, Plan, SkippedFix, StateChange } from '../../core/index.ts';
import { attempt, counted, FixError, grouped, InputError, NO_BYTES, some } from '../../core/index.ts';
import { checkoutLines, connectedFiles, planOf } from '../../findings/scan/assembly.ts';
import { Confirmation, type Doubted } from '../../findings/scan/confirmation.ts';
import type { Rounds } from '../../findings/scan/rounds.ts';
import { type Drift, driftOf, moveFix } from '../../plans/drift.ts';
import { bind } from '../../plans/remainder.ts';
import { pathsOf } from '../../plans/render.ts';
import { suppressedFixes } from '../../plans/suppression.ts';
import { WritableFiles } from '../../platform/files/tree.ts';
import { correctionOf } from '../../platform/identity/finding-id.ts';
import { changedSettings, commandKey } from '../../platform/settings/settings.ts';
import { hasTools, runTools } from '../scratch.ts';
import { configurationOf, readAtRest, record, type Step } from '../step.ts';
import { revise, without } from './revision.ts';

/** The files in which only their producers can vouch for fixes: others changed them, or later rounds lost their text. */
function doubtfulFiles({ ledger, campaign }: Step, plan: Plan): Map<string, Drift> {
  const { scanners, fixers } = plan.header.settings;
  const producers = new Set([...scanners, ...fixers].map(commandKey));
  const hasLaterRounds = new Map<string, boolean>();
  for (const fix of plan.fixes) {
    if (!producers.has(fix.producer ?? '')) continue;
    for (const path of pathsOf(fix)) hasLaterRounds.set(path, hasLaterRounds.get(path) || !!fix.round);
  }
  const disk = new WritableFiles(campaign.root);
  const history = { ledger, repository: campaign.repository };
  const drifts = new Map<string, Drift>();
  for (const [path, isLayered] of hasLaterRounds) {
    const bound = plan.files.get(path);
    const now = disk.read(path);
    const drift = bound && now && !(now instanceof FixError) && driftOf(history, path, bound.bytes, now.bytes);
    if (drift && (drift.byOthers || isLayered)) drifts.set(path, drift);
  }
  return drifts;
}

function doubtedIn({ ledger, campaign }: Step, plan: Plan, files: Set<string>, drifts: Map<string, Drift>): Doubted[] {
  const inFiles = new Set(plan.fixes.flatMap((fix) => (pathsOf(fix).some((path) => files.has(path)) ? fix.n : [])));
  const isResolvedThere = (fix: Fix): boolean => !pathsOf(fix).length && !!fix.needs?.some((n) => inFiles.has(n));
  const fixes = plan.fixes.filter((fix) => inFiles.has(fix.n) || isResolvedThere(fix));
  const records = ledger.findings.numbered(campaign.id, numbersOf(fixes));
  const blobs = new Map<string, Buffer>();
  return fixes.flatMap((fix): Doubted[] => {
    const { finding, fileFindings } = records.get(fix.n) ?? {};
    if (!finding || !fileFindings || !(inFiles.has(fix.n) || files.has(finding.path))) return [];
    const bytesOf = (path: string): Buffer => {
      const digest = fileFindings.bases.find(([base]) => base === path)?.[1];
      return digest ? blobs.getOrInsertComputed(digest, () => ledger.blobs.get(digest)) : NO_BYTES;
    };
    const [remediation] = fix.producer ? finding.remediations : [];
    const moved = attempt(() => moveFix(fix, drifts));
    const relocated = moved instanceof FixError || !fix.edits.length ? undefined : moved.fix;
    const correction = remediation && correctionOf(remediation, bytesOf);
    return [{ finding, correction, relocated, isLater: !!fix.round }];
  });
}

/** Puts the new scan's fixes in the place of those that it confirms, and takes the others out as stale. */
function replaceFixes(
  step: Step,
  plan: Plan,
  doubted: readonly Doubted[],
  rounds: Rounds,
  confirmation: Confirmation,
  changed: string[],
): void {
  const { content: fresh } = planOf(rounds, ({ kept }) => confirmation.plannedFor(kept.finding)?.n);
  const again = indexBy(fresh.fixes, ({ n }) => n);
  const isDoubted = new Set(doubted.map(({ finding }) => finding.n));
  const fixes = plan.fixes.map((fix): Fix => {
    if (!isDoubted.has(fix.n)) return fix;
    const { edits = [], operations, round, needs = [] } = again.get(fix.n) ?? {};
    const all = [...needs, ...(fix.needs ?? []).filter((n) => !isDoubted.has(n))];
    return { ...fix, edits, operations, round, needs: all.length ? all : undefined, held: undefined };
  });
  const stale = doubted.flatMap(({ finding: { n, tool } }): SkippedFix[] =>
    again.has(n)
      ? []
      : [{ n, outcome: 'stale', reason: `its file has changed, and ${tool} has not proposed it again` }],
  );
  const { content, skips } = without(bind(fixes, new Map([...plan.files, ...fresh.files])), stale);

  const states = step.ledger.events.findingStates(step.campaign.id);
  const staying = new Set(numbersOf(content.fixes));
  const lineOf = checkoutLines(rounds);
  const confirmed: LineShifts = { members: [], shifts: [] };
  for (const { kept, fix } of rounds.state.cases) {
    const planned = fix && confirmation.plannedFor(kept.finding);
    if (!planned || !staying.has(planned.n)) continue;
    confirmed.members.push(planned.n);
    confirmed.shifts.push(lineOf(kept) - planned.line - states.lineShift(planned.n));
  }
  const cause = `${counted(changed.length, 'file')} changed (${some(changed)})`;
  const effects = [`${grouped(confirmed.members.length)} confirmed by a new scan`];
  const stateChanges: StateChange[] = [{ ...confirmed, outcome: 'ready' }];
  revise(step, plan, { content, cause, effects, skips, stateChanges, files: changed });
}

/**
 * Reruns the user's tools for the files that changed under their fixes. Where one fails, the plan stays as it is, and
 * checking the regions then relocates its fixes as unsafe.
 */
export async function rescanChanged(step: Step, name: string): Promise<void> {
  const plan = step.ledger.plans.current(name);
  const { settings } = plan.header;
  if (!hasTools(settings)) return;
  const drifts = await readAtRest(step, () => doubtfulFiles(step, plan));
  if (!drifts.size) return;
  const only = connectedFiles(plan.fixes, drifts.keys());
  const doubted = doubtedIn(step, plan, only, drifts);
  const confirmation = new Confirmation(doubted);
  const touching = plan.fixes.filter((fix) => pathsOf(fix).some((path) => only.has(path)));
  const producers = new Set(touching.map(({ producer }) => producer));
  const isProducer = (command: Command): boolean => producers.has(commandKey(command));
  const narrowed = { scanners: settings.scanners.filter(isProducer), fixers: settings.fixers.filter(isProducer) };
  try {
    const { options } = configurationOf(step);
    const tools = await runTools(step, { options, settings }, { ...narrowed, only, screen: confirmation.screen });
    if (tools.failures.length) throw new InputError(tools.failures.join('\n'));
    replaceFixes(step, plan, doubted, tools.rounds, confirmation, [...drifts.keys()]);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    record(step, { type: 'rescan-failed', summary: `The changed files could not be scanned again: ${error.message}` });
  }
}

function bindCurrentSettings(step: Step, plan: Plan): Plan {
  try {
    const { settings } = configurationOf(step);
    const changed = changedSettings(plan.header.settings, settings);
    if (!changed.length) return plan;
    return revise(step, plan, { content: plan, settings, cause: `The settings changed (${changed.join(', ')})` });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // The plan keeps waiting. No decision is accepted until the settings can be read.
    const { message: summary } = error;
    record(step, { type: 'settings-unreadable', key: `settings ${plan.digest} ${summary}`, summary });
    return plan;
  }
}

/** Brings a plan up to date with the settings, with what people have rejected since, and with its scanners. */
export async function validateEvidence(step: Step, name: string): Promise<void> {
  const plan = bindCurrentSettings(step, step.ledger.plans.current(name));
  const planned = new Set(numbersOf(plan.fixes));
  const suppressed = suppressedFixes(step.ledger, step.campaign, (n) => planned.has(n));
  if (suppressed.length) revise(step, plan, { ...without(plan, suppressed), cause: 'Fixes were taken out' });
  await rescanChanged(step, name);
}
