import { useState } from 'preact/hooks';
import type { Verdict } from '../../src/app/web/procedures.ts';
import { messageOf } from '../../src/core/errors.ts';
import { call } from '../api.ts';

/** What this page has asked the engine to do, and how the last of it ended. */
export interface Work {
  isBusy: boolean;
  verdict?: Verdict;
  /** @param after runs before the page stops being busy */
  follow(started: Promise<{ job: number }>, after?: (verdict: Verdict) => Promise<void>): void;
  dismiss(): void;
}

export function useWork(refresh: () => Promise<void>): Work {
  const [running, setRunning] = useState(0);
  const [verdict, setVerdict] = useState<Verdict>();
  const follow = async (...[started, after]: Parameters<Work['follow']>): Promise<void> => {
    setRunning((count) => count + 1);
    setVerdict(undefined);
    let reached: Verdict | null = null;
    try {
      for (const job = await started; !reached; ) reached = await call('verdict', job);
      await refresh();
      await after?.(reached);
    } catch (error) {
      reached ??= { result: 'refused', lines: [messageOf(error)] };
    }
    setVerdict(reached);
    setRunning((count) => count - 1);
  };
  return { isBusy: running > 0, verdict, follow, dismiss: () => setVerdict(undefined) };
}
