// Prints a series and its burn-down.
import { stringify } from 'csv-stringify/sync';
import { counted, grouped } from '../../../core/index.ts';
import { markdownTable } from '../../../core/text/markdown.ts';
import type { BurnDown } from '../../api/queries/burn-down.ts';
import type { SeriesSummary } from '../../api/queries/series-status.ts';
import { EXIT } from '../exit.ts';
import type { Session } from '../session.ts';
import { inline, paint, table } from '../terminal.ts';
import { describeOutcomes } from './campaign.ts';

const SHOWN_ROUNDS = 12;

export type BurnDownFormat = 'table' | 'csv' | 'markdown';

export function burnDownText({ by, rows, rounds }: BurnDown, format: BurnDownFormat = 'table'): string {
  const headings = [by, 'first', 'now', 'gone'];
  const cells = rows.map(({ name, first, now }) => [inline(name), first, now, first - now]);
  if (format === 'csv') {
    // The library's own escaping would turn a negative number into text.
    const asText = (value: string): string => value.replace(/^(?=[=+\-@\uff1d\uff0b\uff0d\uff20])/, "'");
    return stringify([headings, ...cells], { cast: { string: asText } }).trimEnd();
  }
  if (format === 'markdown') return markdownTable(headings, cells);
  const shown = cells.map((row) => row.map((cell) => (typeof cell === 'number' ? grouped(cell) : cell)));
  const trend = rounds.slice(-SHOWN_ROUNDS).map(({ findings }) => grouped(findings));
  const columns = headings.map((heading, index) => ({ heading, numeric: index > 0 }));
  return `${table(columns, shown)}\n\nFindings: ${trend.join(' -> ') || 'not measured yet'}`;
}

function seriesText(session: Session, { series, state, every, outcomes, repositories }: SeriesSummary): string {
  const rows = repositories.map((each) => [
    inline(each.repository),
    each.hasFailed ? 'failed' : each.state,
    each.campaign ?? '',
    each.openReviews ? grouped(each.openReviews) : '',
    each.state === 'queued' || each.hasFailed ? '' : describeOutcomes(each.outcomes),
  ]);
  const failed = repositories.filter(({ hasFailed }) => hasFailed);
  const waiting = repositories.find(({ plans }) => plans.length);
  const workers = new Set(repositories.flatMap(({ worker }) => worker ?? [])).size;
  const spread = `${counted(repositories.length, 'repository')}${workers > 1 ? ` on ${workers} workers` : ''}`;
  return [
    table(
      ['repository', 'state', 'campaign', 'reviews', 'findings'].map((heading) => ({ heading })),
      rows,
    ),
    failed
      .map(({ repository, problems }) => paint('red', inline(`${repository}: ${problems[0]?.split('\n', 1)}`)))
      .join('\n'),
    `Series ${series} of ${spread} is ${state}${every ? `, and scans every ${every}` : ''}: ${describeOutcomes(outcomes)}.`,
    waiting?.campaign ? `Each campaign shows its own plans: ${session.commandLine('status', waiting.campaign)}` : '',
    failed.length && state !== 'cancelled'
      ? `Retry the ${failed.length} that failed: ${session.commandLine('retry', series)}`
      : '',
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Prints a series, and returns the exit status of a command that followed it. */
export function printSeries(session: Session, summary: SeriesSummary): number {
  session.print(summary, () => seriesText(session, summary));
  if (summary.state === 'cancelled' || summary.repositories.some(({ hasFailed }) => hasFailed)) return EXIT.halted;
  return summary.state === 'done' ? EXIT.done : EXIT.waiting;
}
