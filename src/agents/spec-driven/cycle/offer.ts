// Turns what an executor has changed into a plan that a person can approve.
import { isUtf8 } from 'node:buffer';
import type { AgendaTask, Execution, FileState } from '../../../core/index.ts';
import { attempt, CYCLE_RULES, counted, FixError, StepError } from '../../../core/index.ts';
import { candidatesOf } from '../../../findings/import/candidates.ts';
import { propose } from '../../../findings/import/proposal.ts';
import { ReportFiles } from '../../../findings/import/report-files.ts';
import type { Report, ReportedFinding } from '../../../findings/reports/report.ts';
import { findingOf } from '../../../findings/scan/fixer.ts';
import { reportedFix } from '../../../findings/specs/check.ts';
import { Header, isSource } from '../../../findings/specs/header.ts';
import { Page } from '../../../findings/specs/page.ts';
import { close } from '../../../findings/specs/rounds.ts';
import { indexChanges, joined, rowChanges } from '../../../findings/specs/trackers.ts';
import { filesOf, overlaid, SpecTree } from '../../../findings/specs/tree.ts';
import { WritableFiles } from '../../../platform/files/tree.ts';
import { headCommit } from '../../../platform/git/queries.ts';
import { configurationOf, isBeingWritten, readAtRest, record, type Step } from '../../../remediation/step.ts';
import { taskNamed } from './execute.ts';
import { proofsOf } from './regression.ts';
import { Cycle } from './state.ts';

type Finished = Extract<Execution, { at: string }>;

/** A new file with no header would veto the whole work, and Remedy knows what it should say. */
function withHeader({ id }: AgendaTask, path: string, file: FileState | null): FileState | null {
  if (!file || !isSource(path) || !isUtf8(file.bytes)) return file;
  const header = new Header(path, file.bytes);
  if (!header.missing.length) return file;
  return { ...file, bytes: Buffer.from(new Page(path, file.bytes.toString()).edited([header.completion([id])])) };
}

/** The executor's changes and the close of its round, as one group. Throws FixError. */
function reportOf(step: Step, cycle: Cycle, task: AgendaTask, execution: Finished, disk: WritableFiles): Report {
  const { ledger, campaign } = step;
  const { root } = campaign;
  const changes = new Map<string, { before: FileState | null; after: FileState | null }>(
    execution.changes.map(({ path, before, after }) => {
      const file = ledger.blobs.getFile(after);
      return [path, { before: ledger.blobs.getFile(before), after: before ? file : withHeader(task, path, file) }];
    }),
  );
  const tests = proofsOf(cycle, task, [...changes.keys()]);
  const files = [...changes.keys()].filter((file) => file !== task.ticket && !tests.some((test) => test.file === file));

  const current = disk.require(task.ticket);
  const { before, after } = changes.get(task.ticket) ?? { before: current, after: current };
  const tree = new SpecTree(overlaid(filesOf(root), new Map([[task.ticket, after?.bytes ?? null]])));
  const ticket = tree.tickets.find(({ path }) => path === task.ticket);
  if (!ticket || !after) throw new FixError('stale', `${task.ticket} is gone`);
  const closed = ticket.page.edited(close(ticket, task, { at: execution.at, files, tests }));
  changes.set(task.ticket, { before, after: { mode: after.mode, bytes: Buffer.from(closed) } });

  // The task and round are in each message, so that rejecting this work does not reject a later round's.
  const author = `${task.name} round ${task.round}`;
  const findings = [...changes].map(([path, change]) => findingOf(author, root, { path, ...change }));
  const entries = [{ ticket, status: task.finishes ? 'DONE' : 'TODO' } as const];
  const sync = joined([...rowChanges(tree, entries).values(), ...indexChanges(tree, [ticket.scope], entries).values()]);
  for (const { path } of sync.edits.slice(0, 1)) {
    const message = `${author} is closed in the trackers`;
    findings.push({ tool: '', rule: '', severity: 'warn', path, message, fixes: [reportedFix(sync, message)] });
  }
  const work = { tool: 'executor', rule: CYCLE_RULES.work, group: task.name, selfEvident: true } as const;
  const asWork = (finding: ReportedFinding): ReportedFinding => ({ ...finding, ...work });
  const old = [...changes].filter(([, { before }]) => before);
  const sources = old.map(([path, { before }]) => [`${root}/${path}`, `${before?.bytes}`] as const);
  return { findings: findings.map(asWork), sources: new Map(sources) };
}

function openPlan(step: Step, cycle: Cycle, task: AgendaTask, execution: Finished): void {
  const { ledger, home, campaign } = step;
  const { id, root, repository } = campaign;
  const { settings } = configurationOf(step);
  const disk = new WritableFiles(root);
  const fail = (reason: string): void => {
    const failure = `its changes cannot land: ${reason}`;
    cycle.setExecution(task.name, { failure });
    record(step, { type: 'task-failed', summary: `${task.name} failed: ${failure}`, data: { task: task.name } });
  };
  const report = attempt(() => reportOf(step, cycle, task, execution, disk));
  if (report instanceof FixError) {
    fail(report.message);
    return;
  }
  const files = candidatesOf(report, new ReportFiles(report, { directory: root }, disk));
  const firstNumber = ledger.findings.count(id);
  const context = { ledger, home, repository, disk, settings, selector: {}, firstNumber };
  const { findingsByFile, content, stateChanges } = propose(files, context);
  const { digest: evidenceDigest, addTo } = ledger.findings.prepare(findingsByFile);
  addTo(id);
  const name = cycle.planOf(task.name);
  const summary = `${task.name} comes back with changes to ${counted(content.files.size, 'file')}`;
  record({ ...step, plan: name }, { type: 'found', summary, stateChanges });
  if (!content.fixes.length) {
    fail([...new Set(stateChanges.flatMap(({ reason }) => reason ?? []))].join('; '));
    return;
  }
  cycle.setWork(task.name, content.fixes[0]?.n ?? firstNumber);
  const binding = { name, campaign: id, repository, parent: null, settings, evidenceDigest };
  ledger.plans.add(ledger.plans.prepare(binding, content));
  ledger.plans.updateHead(name, { commit: headCommit(root) ?? null });
}

/** Makes a plan of what the executor changed, once. */
export function offerWork(step: Step, name: string): Promise<void> {
  const { ledger, campaign } = step;
  const cycle = new Cycle(ledger, campaign.id);
  const task = taskNamed(cycle, name);
  const plan = cycle.planOf(name);
  return readAtRest(step, () =>
    ledger.transaction(() => {
      const execution = cycle.execution(name);
      if (!execution) throw new StepError('The executor has not run');
      // No file is swapped while this transaction lasts. If one was just before it, `readAtRest` comes back here.
      const isDue = !ledger.plans.findHead(plan) && !ledger.campaigns.get(campaign.id).end && !isBeingWritten(step);
      if (isDue && execution.failure === undefined) openPlan(step, cycle, task, execution);
    }),
  );
}
