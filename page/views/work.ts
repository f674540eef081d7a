// Tracks what this page has asked the engine to do, and how the last of it ended.
import { useState } from 'preact/hooks';
import type { JobResult } from '../../src/app/web/procedures.ts';
import { messageOf } from '../../src/core/errors.ts';
import { call } from '../api.ts';

export interface Work {
  isBusy: boolean;
  jobResult?: JobResult;
  /** @param after runs before the page stops being busy */
  follow(started: Promise<{ job: number }>, after?: (jobResult: JobResult) => Promise<void>): void;
  dismiss(): void;
}

export function useWork(refresh: () => Promise<void>): Work {
  const [running, setRunning] = useState(0);
  const [jobResult, setJobResult] = useState<JobResult>();
  const follow = async (...[started, after]: Parameters<Work['follow']>): Promise<void> => {
    setRunning((count) => count + 1);
    setJobResult(undefined);
    let reached: JobResult | null = null;
    try {
      for (const job = await started; !reached; ) reached = await call('jobResult', job);
      await refresh();
      await after?.(reached);
    } catch (error) {
      reached ??= { result: 'refused', lines: [messageOf(error)] };
    }
    setJobResult(reached);
    setRunning((count) => count - 1);
  };
  return { isBusy: running > 0, jobResult, follow, dismiss: () => setJobResult(undefined) };
}
