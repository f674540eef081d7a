// Keeps Temporal's schedules and sweeps as the ledger's series say that they should be.
import type { Client, ScheduleOptions, ScheduleSpec } from '@temporalio/client';
import { ScheduleAlreadyRunning, ScheduleNotFoundError } from '@temporalio/client';
import type { Series, SeriesInput } from '../core/index.ts';
import { millisecondsOf, START_OPTIONS, sharedQueueOf, sweepWorkflowId } from '../core/index.ts';
import type { Ledger } from '../platform/ledger/ledger.ts';

export interface SyncOptions {
  taskQueue: string;
  searchable: boolean;
  /** Starts polling a task queue that other workers poll too. Absent on the embedded server, which has one worker. */
  share?(taskQueue: string): void;
}

export class ScheduleSync {
  private readonly client: Client;
  private readonly ledger: Ledger;
  private readonly options: SyncOptions;

  constructor(client: Client, ledger: Ledger, options: SyncOptions) {
    this.client = client;
    this.ledger = ledger;
    this.options = options;
  }

  private inputOf({ id, isList }: Series): SeriesInput {
    const { searchable, share } = this.options;
    return { series: id, searchable, sharedQueue: share && isList ? sharedQueueOf(id) : undefined };
  }

  private async syncSchedule(series: Series): Promise<void> {
    const { taskQueue } = this.options;
    const scheduleId = `remedy/${series.id}`;
    const handle = this.client.schedule.getHandle(scheduleId);
    if (!series.schedule) return;
    if (series.cancelled) {
      return handle.delete().catch((error: unknown) => {
        if (!(error instanceof ScheduleNotFoundError)) throw error;
      });
    }
    const every = millisecondsOf(series.schedule.every);
    // Intervals count from 1970, so without the offset the first could end at once.
    const { since } = series.schedule;
    const offset = (since - (since % 1000)) % every;
    const spec: ScheduleSpec = { intervals: [{ every, offset }], startAt: new Date(since + 1) };
    const state = { paused: !!series.paused };
    const action: ScheduleOptions['action'] = {
      type: 'startWorkflow',
      workflowType: 'rescan',
      workflowId: `rescan/${series.id}`,
      taskQueue,
      args: [this.inputOf(series)],
      ...START_OPTIONS,
    };
    // After an outage, the one scan that was due last is made up for.
    const policies = { overlap: 'SKIP' as const, catchupWindow: Math.max(every, 10_000) };
    await this.client.schedule.create({ scheduleId, spec, action, state, policies }).catch((error: unknown) => {
      if (!(error instanceof ScheduleAlreadyRunning)) throw error;
      return handle.update(() => ({ spec, action, state, policies }));
    });
  }

  /** Starts the round in progress unless it runs. */
  private async ensureSweeping(series: Series): Promise<void> {
    const input = this.inputOf(series);
    if (series.cancelled || series.paused) return;
    if (input.sharedQueue) this.options.share?.(input.sharedQueue);
    if (!series.round) return;
    await this.client.workflow.start('sweep', {
      workflowId: sweepWorkflowId(series.id),
      workflowIdConflictPolicy: 'USE_EXISTING',
      taskQueue: this.options.taskQueue,
      args: [input],
      ...START_OPTIONS,
    });
  }

  async sync(id: string): Promise<void> {
    const series = this.ledger.series.get(id);
    await this.syncSchedule(series);
    await this.ensureSweeping(series);
  }
}
