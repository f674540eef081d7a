// The activities of a sweep over many repositories.
import * as runs from '../src/campaigns/series/repository-run.ts';
import * as sweep from '../src/campaigns/series/sweep.ts';
import type { RunRef, RunResult } from '../src/core/index.ts';
import { seriesStep } from './context.ts';

type SeriesRef = { series: string };

export const beginRound = seriesStep(
  ({ ledger }, { series }: SeriesRef) => !!ledger.series.get(series).schedule && sweep.beginRound(ledger, series),
);
export const listRepositories = seriesStep(({ ledger }, { series }: SeriesRef) => sweep.nextPage(ledger, series));
export const claimRepository = seriesStep(async (host, ref: RunRef) => {
  return { ...(await runs.claimRepository(host, ref)), taskQueue: host.taskQueue };
});
export const describeRun = seriesStep((host, ref: RunRef) => runs.describeRun(host, ref));
export const recordRun = seriesStep(({ ledger }, { result, ...ref }: RunRef & { result: RunResult }) =>
  sweep.recordRun(ledger, ref, result),
);
