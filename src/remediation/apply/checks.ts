// Runs the checks over approved fixes before they are written.
import type { Fix, FixSet, Plan, SkippedFix } from '../../core/index.ts';
import { counted, numbersOf, StepError, sha256 } from '../../core/index.ts';
import { BUILT_IN, builtInVetoes } from '../../findings/checks/built-in.ts';
import { hasChecks, withChecks } from '../../findings/checks/configured.ts';
import { Examiner, recordResults } from '../../findings/checks/examiner.ts';
import { attribute, type Examine, explain, type FailedCheck } from '../../findings/checks/failure.ts';
import { stillReported } from '../../findings/checks/unconfirmed.ts';
import { pathsOf } from '../../plans/render.ts';
import { packSelection, readyFixes } from '../../plans/selection.ts';
import { withConsequences } from '../../plans/skipped.ts';
import { type Authority, authorise, isOutdated } from '../decide/approval.ts';
import type { Checks } from '../plugin.ts';
import { record, type Step } from '../step.ts';

const ANSWERS = 'check answers';

/** The campaign's fixes outside this plan that answer findings which a fix that has yet to land brings about. */
function followUpsBeyond({ ledger, campaign }: Step, plan: Plan): Fix[] {
  const queue = ledger.queues.get(campaign.id);
  if (!queue) return [];
  const own = new Set(numbersOf(plan.fixes));
  const states = ledger.events.findingStates(campaign.id);
  const isToCome = (n: number): boolean => ['ready', 'deferred'].includes(states.of(n).outcome);
  return ledger.plans
    .fixes(queue.whole)
    .filter(({ n, followsUp, needs }) => followsUp && !own.has(n) && isToCome(n) && needs?.some(isToCome));
}

/** Gives `use` a way to put selections before the checks, and keeps what they said of the last one that passed. */
async function examining<T>(step: Step, authority: Authority, use: (examine: Examine) => Promise<T>): Promise<T> {
  const { landing, plan, approved } = authority;
  const { ledger, campaign, home, env, signal } = step;
  const { settings, name } = plan.header;
  const changed = [...new Set(plan.fixes.filter(({ n }) => approved.has(n)).flatMap(pathsOf))].sort();
  const context = { home, root: landing.root, env, signal, cache: ledger.cache, settings, base: plan.files, changed };
  return withChecks({ ...context, isKept: true }, async (checks) => {
    const examiner = new Examiner(plan, checks, settings.baseline, followUpsBeyond(step, plan));
    const result = await use(async (selection, focus) => {
      signal.throwIfAborted();
      const failedCheck = await examiner.examine(selection, focus);
      if (!checks.length || !selection.size) return failedCheck;
      const verdict = failedCheck ? explain(failedCheck).summary : `the ${focus?.by ?? 'checks'} passed`;
      record(step, { type: 'checked', summary: `With ${counted(selection.size, 'fix')}, ${verdict}` });
      return failedCheck;
    });
    const { cleared } = examiner;
    if (!cleared) return result;
    recordResults(ledger, name, cleared.results);
    const unconfirmed = stillReported(plan, cleared, (numbers) => ledger.findings.numbered(campaign.id, numbers));
    ledger.landings.update(landing.id, { unconfirmed: packSelection(new Set(unconfirmed)) });
    return result;
  });
}

/** Records each answer, so that a search that was cut short repeats no run. A full pass is always made afresh. */
function resumable({ ledger }: Step, landing: string, examine: Examine): Examine {
  let runs = 0;
  return async (selection, focus) => {
    const key = `${landing} ${runs++} ${sha256(packSelection(selection))}`;
    const known = ledger.cache.get<FailedCheck | null>(ANSWERS, key);
    if (known !== undefined) return known;
    const failedCheck = await examine(selection, focus);
    if (failedCheck || focus) ledger.cache.set(ANSWERS, key, failedCheck);
    return failedCheck;
  };
}

function halt(failedCheck: FailedCheck, when: string, way: string): never {
  const { summary, output = '' } = explain(failedCheck);
  throw new StepError(`Nothing was written. ${when}, ${summary}. ${way}\n${output}`.trimEnd());
}

async function commandVetoes(step: Step, authority: Authority, selection: FixSet): Promise<SkippedFix[]> {
  const { plan } = authority;
  const { settings } = plan.header;
  if (!selection.size || !hasChecks(settings)) return [];
  return examining(step, authority, async (examine) => {
    const mend =
      'Make it print a report ([] when it finds nothing) and approve the plan again, or start a campaign without it.';
    const unfixed = await examine(new Set());
    if (unfixed?.failure !== undefined) halt(unfixed, 'Without any fix', mend);
    if (settings.allOrNothing) {
      const failedCheck = await examine(selection);
      if (failedCheck) halt(failedCheck, 'With these fixes', 'Run without --all-or-nothing to land those that pass.');
      return [];
    }
    const fixes = plan.fixes.filter(({ n }) => selection.has(n));
    const recorded = resumable(step, authority.landing.id, examine);
    const found = await attribute({ plan, fixes, examine: recorded, budget: settings.searchBudget });
    return Array.isArray(found) ? found : halt(found, 'Without any fix', mend);
  });
}

/** The built-in checks, and those that the settings name. */
export const configuredChecks: Checks = {
  async ofPlan({ ledger }, plan) {
    const { vetoes, delta } = await builtInVetoes(plan, readyFixes(plan.fixes), plan.header.settings.baseline);
    if (delta.legacy.length) recordResults(ledger, plan.header.name, [{ by: BUILT_IN, delta }]);
    return vetoes;
  },
  async ofApproved(step, authority) {
    const { plan, approved } = authority;
    // The ready fixes passed together when the plan was offered. Any other selection has not been checked.
    const ready = readyFixes(plan.fixes);
    const isChecked = approved.size === ready.size && approved.isSubsetOf(ready);
    const builtIn = isChecked ? [] : (await builtInVetoes(plan, approved, plan.header.settings.baseline)).vetoes;
    const rest = approved.difference(new Set(numbersOf(builtIn)));
    return [...builtIn, ...(await commandVetoes(step, authority, rest))];
  },
  ofPart: (step, authority, selection) => examining(step, authority, (examine) => examine(selection)),
};

/** Checks the approved fixes before any is written. False when the plan changed after its approval. */
export async function checkApproved(step: Step, id: string): Promise<boolean> {
  if (isOutdated(step, step.ledger.landings.get(id))) return false;
  const authority = authorise(step, id);
  if (authority.landing.vetoes) return true;
  const vetoes = await step.plugin.checks.ofApproved(step, authority);
  step.ledger.landings.update(id, { vetoes: withConsequences(authority.plan.fixes, vetoes) });
  return true;
}
