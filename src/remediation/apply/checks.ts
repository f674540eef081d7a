import { regressionVetoes } from '../../agents/spec-driven/cycle/regression.ts';
import { followUpsBeyond } from '../../campaigns/shares/queue.ts';
import { sha256 } from '../../core/hash.ts';
import type { Setback } from '../../core/model/records.ts';
import { counted } from '../../core/words.ts';
import { builtInVetoes } from '../../findings/checks/built-in.ts';
import { hasChecks, withChecks } from '../../findings/checks/configured.ts';
import { Examiner } from '../../findings/checks/examiner.ts';
import { accountOf, attribute, type Examine, type Objection } from '../../findings/checks/failure.ts';
import { recordResults } from '../../findings/checks/summary.ts';
import { stillReported } from '../../findings/checks/unconfirmed.ts';
import { minus } from '../../plans/bisect/units.ts';
import { pathsOf } from '../../plans/render.ts';
import { packSelection, readyFixes } from '../../plans/selection.ts';
import { withConsequences } from '../../plans/skipped.ts';
import { type Authority, authorise, isOutdated } from '../decide/approval.ts';
import { record, type Step, StepError } from '../step.ts';

const ANSWERS = 'check answers';

/** Gives `use` a way to put selections before the checks, and keeps what they said of the last one that passed. */
async function examining<T>(
  step: Step,
  { landing, plan, approved }: Authority,
  use: (examine: Examine) => Promise<T>,
): Promise<T> {
  const { ledger, campaign, home, env, signal } = step;
  const { settings, name } = plan.header;
  const changed = [...new Set(plan.fixes.filter(({ n }) => approved.has(n)).flatMap(pathsOf))].sort();
  const context = { home, root: landing.root, env, signal, memos: ledger.memos, settings, base: plan.files, changed };
  return withChecks({ ...context, isKept: true }, async (checks) => {
    const examiner = new Examiner(plan, checks, settings.baseline, followUpsBeyond(step, plan));
    const result = await use(async (selection, focus) => {
      signal.throwIfAborted();
      const objection = await examiner.examine(selection, focus);
      if (!checks.length || !selection.size) return objection;
      const verdict = objection ? accountOf(objection).summary : `the ${focus?.by ?? 'checks'} passed`;
      record(step, { type: 'checked', summary: `With ${counted(selection.size, 'fix')}, ${verdict}` });
      return objection;
    });
    const { cleared } = examiner;
    if (!cleared) return result;
    recordResults(ledger, name, cleared.results);
    const unconfirmed = stillReported(plan, cleared, (numbers) => ledger.sheets.findings(campaign.id, numbers));
    ledger.landings.update(landing.id, { unconfirmed: packSelection(new Set(unconfirmed)) });
    return result;
  });
}

/** Records each answer, so that a search that was cut short repeats no run. A full pass is always made afresh. */
function resumable({ ledger }: Step, landing: string, examine: Examine): Examine {
  let runs = 0;
  return async (selection, focus) => {
    const key = `${landing} ${runs++} ${sha256(packSelection(selection))}`;
    const known = ledger.memos.get<Objection | null>(ANSWERS, key);
    if (known !== undefined) return known;
    const objection = await examine(selection, focus);
    if (objection || focus) ledger.memos.set(ANSWERS, key, objection);
    return objection;
  };
}

function halt(objection: Objection, when: string, way: string): never {
  const { summary, output = '' } = accountOf(objection);
  throw new StepError(`Nothing was written. ${when}, ${summary}. ${way}\n${output}`.trimEnd());
}

async function commandVetoes(step: Step, authority: Authority, selection: ReadonlySet<number>): Promise<Setback[]> {
  const { plan } = authority;
  const { settings } = plan.header;
  if (!selection.size || !hasChecks(settings)) return [];
  return examining(step, authority, async (examine) => {
    const mend =
      'Make it print a report ([] when it finds nothing) and approve the plan again, or start a campaign without it.';
    const unfixed = await examine(new Set());
    if (unfixed?.failure !== undefined) halt(unfixed, 'Without any fix', mend);
    if (settings.allOrNothing) {
      const objection = await examine(selection);
      if (objection) halt(objection, 'With these fixes', 'Run without --all-or-nothing to land those that pass.');
      return [];
    }
    const fixes = plan.fixes.filter(({ n }) => selection.has(n));
    const found = await attribute({
      plan,
      fixes,
      examine: resumable(step, authority.landing.id, examine),
      budget: settings.searchBudget,
    });
    return Array.isArray(found) ? found : halt(found, 'Without any fix', mend);
  });
}

/** Checks the approved fixes before any is written. False when the plan changed after its approval. */
export async function checkApproved(step: Step, id: string): Promise<boolean> {
  if (isOutdated(step, step.ledger.landings.get(id))) return false;
  const authority = authorise(step, id);
  const { landing, plan, approved } = authority;
  if (landing.vetoes) return true;
  if (step.campaign.request.undo) {
    step.ledger.landings.update(id, { vetoes: [] });
    return true;
  }
  // The ready fixes passed together when the plan was offered. Any other selection has not been checked.
  const ready = readyFixes(plan.fixes);
  const isChecked = approved.size === ready.size && [...approved].every((n) => ready.has(n));
  const builtIn = isChecked ? [] : (await builtInVetoes(plan, approved, plan.header.settings.baseline)).vetoes;
  const rest = minus(approved, new Set(builtIn.map(({ n }) => n)));
  const objected = [...builtIn, ...(await commandVetoes(step, authority, rest))];
  const vetoes = withConsequences(plan.fixes, objected.length ? objected : await regressionVetoes(step, authority));
  step.ledger.landings.update(id, { vetoes });
  return true;
}

/** The checks' objection to a part of what they passed as a whole, such as what is left without a gate's culprits. */
export function checkPart(step: Step, authority: Authority, selection: ReadonlySet<number>): Promise<Objection | null> {
  return examining(step, authority, (examine) => examine(selection));
}
