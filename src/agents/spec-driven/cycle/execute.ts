// Dispatches reopened tasks to the user's executor command.
import type { AgendaTask, Command, Execution, KeptChange, Settings } from '../../../core/index.ts';
import { FixError, InputError, StepError } from '../../../core/index.ts';
import type { Ticket } from '../../../findings/specs/ticket.ts';
import { filesOf, isTracker, SpecTree } from '../../../findings/specs/tree.ts';
import type { Scratch } from '../../../platform/scratch/scratch.ts';
import { signedFixes } from '../../../remediation/decide/approval.ts';
import { withScratch } from '../../../remediation/scratch.ts';
import { record, type Step } from '../../../remediation/step.ts';
import { fixersOf, proofsOf } from './regression.ts';
import { Cycle } from './state.ts';

const QUOTED_LENGTH = 2000;

/** The settings under which people approved the reopens, proved from their signatures. Undefined while none landed. */
function approvedSettings(step: Step, cycle: Cycle): Settings | undefined {
  const { reopenedBy } = cycle;
  const { landings, plans } = step.ledger;
  // Reopens that were merged on a forge have no landing in this checkout.
  const landing = landings.ofCampaign(step.campaign.id).find(({ id }) => id === reopenedBy?.landing);
  if (!reopenedBy || landing?.root !== step.campaign.root) return undefined;
  const plan = plans.load(landing.planDigest);
  if (!signedFixes(step, plan, landing.id).has(reopenedBy.n))
    throw new StepError('No signed approval covers the reopens');
  return plan.header.settings;
}

/** The names of the tasks to dispatch, batch by batch. None unless they were reopened and there is an executor. */
export function batchesToDispatch(step: Step): string[][] {
  const cycle = new Cycle(step.ledger, step.campaign.id);
  return approvedSettings(step, cycle)?.executor ? (cycle.agenda?.batches ?? []) : [];
}

export function taskNamed(cycle: Cycle, name: string): AgendaTask {
  const task = cycle.agenda?.tasks.find((each) => each.name === name);
  if (!task) throw new StepError('The campaign has no such task');
  return task;
}

function briefOf(cycle: Cycle, task: AgendaTask): unknown {
  const { id, ticket, round, phases, files, tests, findings } = task;
  const instructions = [
    `Execute phases ${phases.join(' and ')} of round ${round} in ${ticket}.`,
    'Fix the findings, and add the regression tests: they must fail without the fix and pass with it.',
    'A finding with "fixedBy" was fixed by those tasks, and may need only its test.',
    'Skip your own audit, and leave the trackers alone.',
  ].join(' ');
  const own = (cycle.agenda?.lines ?? [])
    .filter(({ label }) => findings.includes(label))
    .map(({ label, path, line, message, cause, note, specs }) => {
      const fixedBy = fixersOf(cycle, task, label).map((fixer) => fixer.id);
      return { label, path, line, message, cause, note, specs, fixedBy };
    });
  const work = { task: id, ticket, round, phases, files, tests, findings: own };
  return { type: 'executor-request', schemaVersion: 1, instructions, skipAudit: true, ...work };
}

async function execute(scratch: Scratch, executor: Command, cycle: Cycle, task: AgendaTask): Promise<Execution> {
  const { ledger } = cycle;
  using brief = scratch.file(`${JSON.stringify(briefOf(cycle, task))}\n`);
  const command = { ...executor, run: `export REMEDY_TASK=${task.id} REMEDY_SKIP_AUDIT=1\n${executor.run}` };
  const { exitCode, ending, output } = await scratch.run(command, { stdin: brief.descriptor });
  if (exitCode !== 0) return { failure: `the executor ${ending}\n${output.slice(-QUOTED_LENGTH)}`.trim() };
  const changes: KeptChange[] = [];
  // The trackers are shared between tasks, so Remedy keeps them itself.
  for (const { path: changed, before, after } of scratch.changes().filter((change) => !isTracker(change.path))) {
    if (before instanceof FixError) return { failure: `${changed}: ${before.message}` };
    if (after instanceof FixError) return { failure: `${changed}: ${after.message}` };
    changes.push({ path: changed, before: ledger.blobs.putFile(before), after: ledger.blobs.putFile(after) });
  }
  const written = changes.flatMap((change) => (change.after ? [change.path] : []));
  const missing = proofsOf(cycle, task, written).find((test) => !test.isWritten && !written.includes(test.file));
  if (missing) return { failure: `the executor wrote no regression test in ${missing.file}` };
  return { at: new Date().toISOString().replace(/\.\d+/, ''), changes };
}

/** Why a task cannot start: something that it depends on is not done. */
function reasonToWait({ campaign }: Step, cycle: Cycle, task: AgendaTask): string | undefined {
  const unfinished = task.after.find((name) => cycle.stateOf({ name }).state !== 'done');
  if (unfinished) return `it waits for ${unfinished}, which is not done`;
  const tree = new SpecTree(filesOf(campaign.root));
  const ticket = tree.tickets.find((each) => each.path === task.ticket);
  if (!ticket?.rounds.some(({ number }) => number === task.round)) return `${task.ticket} no longer has its round`;
  const isBusy = ({ status }: Ticket): boolean => status === 'IN_PROGRESS' || status === 'BLOCKED';
  const busy = [ticket, ...tree.dependenciesOf(ticket)].find(isBusy);
  return busy && `it waits for ${busy.id}, which is ${busy.status}`;
}

/** Runs the executor on one task in a scratch copy, and keeps what it changed. The checkout is not touched. */
export async function runExecutor(step: Step, name: string): Promise<void> {
  const { ledger, campaign } = step;
  const cycle = new Cycle(ledger, campaign.id);
  const task = taskNamed(cycle, name);
  const settings = approvedSettings(step, cycle);
  const executor = settings?.executor;
  if (!executor || campaign.end) throw new StepError('No signed approval covers running the executor');
  if (cycle.execution(name)) return;
  const attempt = async (): Promise<Execution> => {
    const failure = reasonToWait(step, cycle, task);
    if (failure) return { failure };
    record(step, { type: 'dispatched', summary: `Dispatched ${name}, round ${task.round}`, data: { task: name } });
    try {
      return await withScratch(step, settings, (scratch) => execute(scratch, executor, cycle, task));
    } catch (error) {
      if (error instanceof InputError) return { failure: error.message };
      throw error;
    }
  };
  const execution = await attempt();
  ledger.transaction(() => {
    if (cycle.execution(name)) return;
    cycle.setExecution(name, execution);
    const summary = execution.failure ? `${name} failed: ${execution.failure}` : `The executor finished ${name}`;
    record(step, { type: execution.failure ? 'task-failed' : 'executed', summary, data: { task: name } });
  });
}
