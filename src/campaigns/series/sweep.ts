// The steps that run where a series was ordered.
import { randomBytes } from 'node:crypto';
import { type RunRef, type RunResult, type SweepPage, sha256 } from '../../core/index.ts';
import type { Ledger } from '../../platform/ledger/ledger.ts';

// About 2,500 events of history.
const RUNS_PER_PAGE = 200;

/** The id is the same however often the step is repeated, so that it never starts two campaigns. */
export const campaignIdOf = ({ series, round, position }: RunRef): string =>
  `c${sha256(`${series} ${round} ${position}`).slice(0, 10)}`;

/** False where a round is in progress already, or none may be. */
export function beginRound(ledger: Ledger, id: string, only?: number[]): boolean {
  return ledger.transaction(() => {
    const { round, paused, cancelled } = ledger.series.get(id);
    if (round || paused || cancelled) return false;
    ledger.series.update(id, { round: { id: randomBytes(5).toString('hex'), only } });
    return true;
  });
}

/** The repositories that the round has yet to visit. With none left, the round ends. */
export function nextPage(ledger: Ledger, id: string): SweepPage | undefined {
  return ledger.transaction(() => {
    const { round, repositories, window, paused, cancelled } = ledger.series.get(id);
    if (!round || paused || cancelled) return undefined;
    const last = ledger.series.lastRuns(id);
    const runs = (round.only ?? [...repositories.keys()])
      .filter((position) => last.get(position)?.round !== round.id)
      .slice(0, RUNS_PER_PAGE)
      .map((position) => {
        const campaign = campaignIdOf({ series: id, round: round.id, position });
        return { position, campaign, taskQueue: last.get(position)?.taskQueue };
      });
    if (runs.length) return { round: round.id, window, runs };
    ledger.series.update(id, { round: undefined });
    return undefined;
  });
}

/** Returns whether the round is to go on. */
export function recordRun(ledger: Ledger, ref: RunRef, result: RunResult): boolean {
  const { round, repositories, paused, cancelled } = ledger.series.get(ref.series);
  if (round?.id === ref.round && repositories[ref.position])
    ledger.series.addRun({ ...result, ...ref, at: new Date().toISOString() });
  return !cancelled && !paused;
}
