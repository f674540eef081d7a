import { ApplicationFailure, Context } from '@temporalio/activity';
import * as visits from '../src/campaigns/series/repository-run.ts';
import * as rounds from '../src/campaigns/series/sweep.ts';
import type { VisitRef, VisitResult } from '../src/core/model/series.ts';
import { heartbeating, type Services, type Unbound } from './step.ts';

export interface SeriesRef {
  series: string;
}

/** A worker acts only for a series that was ordered in its own ledger, so a forged workflow can only repeat that order. */
function seriesStep<Input extends SeriesRef, Output>(
  body: (host: visits.Host & Services, input: Input) => Output | Promise<Output>,
): Unbound<Input, Output> {
  return (services) => async (input) => {
    const series = services.ledger.series.find(String(input?.series));
    if (!series) throw ApplicationFailure.nonRetryable('This worker was not given that order', 'NotOwner');
    const host = { ...services, env: services.environmentOf(series.id), signal: Context.current().cancellationSignal };
    return heartbeating(() => body(host, input));
  };
}

export const beginRound = seriesStep(
  ({ ledger }, { series }: SeriesRef) => !!ledger.series.get(series).schedule && rounds.beginRound(ledger, series),
);
export const listRepositories = seriesStep(({ ledger }, { series }: SeriesRef) => rounds.nextStretch(ledger, series));
export const claimRepository = seriesStep(async (host, ref: VisitRef) => ({
  ...(await visits.claimRepository(host, ref)),
  taskQueue: host.taskQueue,
}));
export const awaitCampaign = seriesStep((host, ref: VisitRef) => visits.awaitCampaign(host, ref));
export const recordVisit = seriesStep(({ ledger }, { result, ...ref }: VisitRef & { result: VisitResult }) =>
  rounds.recordVisit(ledger, ref, result),
);
