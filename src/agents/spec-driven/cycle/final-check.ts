// Ends a cycle by checking the specs and tickets again, and says what is left for the operator.
import { landedChanges } from '../../../campaigns/landed.ts';
import type { Agenda, AgendaLine, FinalCheck, Outcome } from '../../../core/index.ts';
import { counted, StepError } from '../../../core/index.ts';
import { compare } from '../../../findings/checks/delta.ts';
import { faultsOf, identified } from '../../../findings/specs/check.ts';
import type { Fault } from '../../../findings/specs/checks/fault.ts';
import { filesOf, overlaid, SpecTree } from '../../../findings/specs/tree.ts';
import { readAtRest, record, type Step } from '../../../remediation/step.ts';
import { Cycle } from './state.ts';

const SHOWN = 10;
// With any other outcome a fix was turned down, or was never part of the plan.
const FAILED: readonly Outcome[] = ['vetoed', 'stale', 'deferred'];

type Unfixed = { line: AgendaLine; n: number; reason: string; awaitsTask: boolean };

const comparable = (fault: Fault) => ({ ...fault, line: 0, text: fault.line?.text ?? '', fault });

/** The tree is checked with and without the cycle's changes, so that what others did meanwhile is not held against it. */
function checkTree({ ledger, campaign }: Step, lines: readonly AgendaLine[]): Omit<FinalCheck, 'unfixed'> {
  const files = filesOf(campaign.root);
  const landed = landedChanges(ledger, campaign);
  const originals = new Map(landed.map(({ path, before }) => [path, before ? ledger.blobs.get(before) : null]));
  const headed = lines.filter(({ rule }) => rule === 'sdd/header').map(({ path }) => path);
  const changed = new Set([...originals.keys(), ...headed]);
  const before = faultsOf(new SpecTree(overlaid(files, originals)), changed);
  const after = faultsOf(new SpecTree(files), changed);
  const delta = compare(before.map(comparable), after.map(comparable), []);
  const errors = delta.introduced.filter(({ severity }) => severity === 'error');
  const introduced = new Set(errors.map((finding) => (finding as ReturnType<typeof comparable>).fault));
  const meant = new Set(lines.map(({ findingId }) => findingId));
  const returned = [...identified(campaign.root, after).byId]
    .filter(([id, fault]) => introduced.has(fault) || meant.has(id))
    .map(([id, { rule, path, line, message }]) => ({ id, rule, path, line: line?.number, message }));
  return { returned, legacy: delta.legacy.filter(({ severity }) => severity === 'error').length };
}

/** What the cycle set out to fix and did not, each with the reason. */
function unfixedIn({ ledger, campaign }: Step, cycle: Cycle, { lines }: Agenda): Unfixed[] {
  const numbers = cycle.numbers();
  const states = ledger.events.findingStates(campaign.id);
  return lines.flatMap((line) => {
    const n = numbers.get(line.findingId);
    if (n === undefined || line.action === 'ask' || line.action === 'drop') return [];
    const { outcome, reason, status } = states.of(n);
    if (status !== 'merged')
      return !FAILED.includes(outcome) ? [] : [{ line, n, reason: `${outcome}: ${reason}`, awaitsTask: false }];
    return line.tasks.flatMap((name) => {
      const task = cycle.stateOf({ name });
      const why = task.state === 'failed' ? `${name}: ${task.reason}` : `${name} is reopened for it`;
      return task.state === 'done' ? [] : [{ line, n, reason: why, awaitsTask: task.state === 'reopened' }];
    });
  });
}

/** Ends a cycle with the check. Throws the halt, if there is one. */
export async function checkCycle(step: Step): Promise<void> {
  const { ledger, campaign } = step;
  const cycle = new Cycle(ledger, campaign.id);
  const { agenda } = cycle;
  if (!agenda || campaign.end || !ledger.plans.heads(campaign.id).length) return;
  const { applied, rejected } = ledger.events.findingStates(campaign.id).counts();
  if (rejected && !applied && !cycle.reopenedBy) throw new StepError('H_NO_AGREE: the plan was rejected');

  const open = unfixedIn(step, cycle, agenda);
  const openIds = new Set(open.map(({ line }) => line.findingId));
  const acted = agenda.lines.filter(({ action }) => action !== 'ask' && action !== 'drop');
  const attempted = acted.filter(({ findingId }) => !openIds.has(findingId));
  const numbers = cycle.numbers();
  const states = ledger.events.findingStates(campaign.id);
  const landed = attempted.filter(({ findingId }) => states.statusOf(numbers.get(findingId) ?? -1) === 'merged');
  const { returned, legacy } = await readAtRest(step, () => checkTree(step, landed));
  const failed = open.filter(({ awaitsTask }) => !awaitsTask);
  const problems = [
    ...failed.map(({ line, reason }) => `${line.label} is not fixed: ${reason.split('\n')[0]}`),
    ...returned.map(({ path, line, message }) => `${path}${line ? `:${line}` : ''}: ${message}`),
  ];
  ledger.transaction(() => {
    cycle.setFinalCheck({ returned, legacy, unfixed: [...new Set(failed.map(({ line }) => line.findingId))] });
    // A reopen that has landed is not yet a fix of the finding.
    const waiting = open.filter(({ n }) => states.statusOf(n) === 'merged');
    record(step, {
      type: 'sdd-checked',
      key: `sdd-checked ${campaign.id}`,
      summary: `The final check ${problems.length ? `found ${counted(problems.length, 'problem')}` : 'passed'}`,
      stateChanges: waiting.map(({ n, reason }) => ({ members: [n], outcome: 'deferred', reason })),
    });
  });
  if (!problems.length) return;
  const rest = problems.length > SHOWN ? [`and ${problems.length - SHOWN} more`] : [];
  const heading = 'H_VERIFY_FAIL: the final check failed. `remedy sdd fix --again` plans a cycle for what is left.';
  throw new StepError([heading, ...problems.slice(0, SHOWN), ...rest].join('\n'));
}
