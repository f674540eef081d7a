// Reads and writes a spec-driven campaign's own records in the ledger.
import type { Agenda, AgendaTask, Execution, FinalCheck, Finding } from '../../../core/index.ts';
import { CYCLE_RULES } from '../../../core/index.ts';
import type { Ledger } from '../../../platform/ledger/ledger.ts';

export type TaskState = { state: 'planned' | 'reopened' | 'in-review' | 'done' } | { state: 'failed'; reason: string };

export class Cycle {
  readonly ledger: Ledger;
  readonly campaign: string;

  constructor(ledger: Ledger, campaign: string) {
    this.ledger = ledger;
    this.campaign = campaign;
  }

  get agenda(): Agenda | undefined {
    return this.ledger.agendas.get(this.campaign);
  }

  get finalCheck(): FinalCheck | undefined {
    return this.ledger.finalChecks.get(this.campaign);
  }

  setAgenda(agenda: Agenda): void {
    this.ledger.agendas.set(this.campaign, agenda);
  }

  setFinalCheck(result: FinalCheck): void {
    this.ledger.finalChecks.set(this.campaign, result);
  }

  planOf(task: string): string {
    return `${this.campaign}-${task}`;
  }

  execution(task: string): Execution | undefined {
    return this.ledger.executions.get(this.planOf(task));
  }

  setExecution(task: string, execution: Execution): void {
    this.ledger.executions.set(this.planOf(task), execution);
  }

  private get findings(): Finding[] {
    const { findings } = this.ledger;
    return findings.entries(this.campaign).flatMap((entry) => findings.load(entry).findings);
  }

  /** The numbers of the campaign's findings, by id. */
  numbers(): Map<string, number> {
    return new Map(this.findings.map(({ id, n }) => [id, n]));
  }

  /** The numbers of the spec updates that go with another fix, by the label of its line. */
  specUpdates(): Map<string, number> {
    const updates = this.findings.filter(({ rule }) => rule === CYCLE_RULES.specGap);
    return new Map(updates.map(({ n, evidence }) => [evidence.message.split(':')[0] as string, n]));
  }

  /** The number of a finding whose fix is the reopens. They are one group, so it speaks for all. */
  private get reopening(): number | undefined {
    const id = this.agenda?.lines.find(({ action }) => action === 'reopen')?.findingId;
    const { findings } = this.ledger;
    const entries = id ? findings.entriesWithId(this.campaign, id) : [];
    return entries.flatMap((entry) => findings.load(entry).findings).find((finding) => finding.id === id)?.n;
  }

  /** The landing that wrote the reopens, once one has. */
  get reopenedBy(): { landing: string; n: number } | undefined {
    const n = this.reopening;
    const events = n === undefined ? [] : this.ledger.events.ofFinding(this.campaign, n);
    const landing = events.find((event) => event.type === 'applied')?.data.landing;
    return n !== undefined && landing ? { landing, n } : undefined;
  }

  /** Where a task stands once it has been reopened. */
  stateOf({ name }: Pick<AgendaTask, 'name'>): TaskState {
    const { plans, landings, events, taskFindings } = this.ledger;
    const failure = this.execution(name)?.failure;
    const head = plans.findHead(this.planOf(name));
    if (failure) return { state: 'failed', reason: failure };
    if (!head) return { state: 'reopened' };
    if (head.phase !== 'closed') return { state: 'in-review' };
    if (landings.ofCampaign(this.campaign).some(({ plan, result }) => plan === head.name && result === 'landed'))
      return { state: 'done' };
    const { outcome, reason } = events.findingStates(this.campaign).of(taskFindings.get(head.name) ?? -1);
    return { state: 'failed', reason: `its changes were ${outcome}${reason ? `: ${reason}` : ''}` };
  }

  /** Remembers the first finding of a task's plan, whose outcome is that of the executor's work. */
  setWork(task: string, n: number): void {
    this.ledger.taskFindings.set(this.planOf(task), n);
  }
}
