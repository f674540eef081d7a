// Counts how the findings of a campaign or a series have fallen.
import { measure } from '../../../campaigns/series/measure.ts';
import { sum } from '../../../core/collections.ts';
import { compareText, type Measure } from '../../../core/index.ts';
import type { Project } from '../project.ts';
import { seriesAround } from './series-status.ts';

export type BurnDownKey = 'rule' | 'owner' | 'repository';

export interface BurnDown {
  by: BurnDownKey;
  /** `first` and `now` are each repository's first and latest scan. For a lone campaign, `now` is what it has not landed. */
  rows: { name: string; first: number; now: number }[];
  /** The findings in all repositories after each round. */
  rounds: { at: string; findings: number }[];
}

type Reading = { repository: string; round: string; at: string; measure: Measure };

function readingsOf(project: Project, id?: string): Reading[] {
  const { ledger } = project;
  const series = seriesAround(project, id);
  if (series) {
    const measured = ledger.series.runs(series.id).filter((run) => run.measure);
    return measured.map((run) => ({ ...run, repository: String(series.repositories[run.position]) }) as Reading);
  }
  const campaign = project.campaign(id);
  const first = { round: 'first', at: campaign.startedAt, measure: measure(ledger, campaign, []) };
  const left = measure(ledger, campaign, ['rejected', 'applied']);
  const now = { round: 'now', at: new Date().toISOString(), measure: left };
  return [first, now].map((reading) => ({ ...reading, repository: campaign.root }));
}

/** How the findings have fallen. In a series that is measured from the code, so fixes made by hand count too. */
export function burnDown(project: Project, options: { by?: BurnDownKey; campaign?: string } = {}): BurnDown {
  const { by = 'rule', campaign } = options;
  const readings = readingsOf(project, campaign);
  const rows = new Map<string, BurnDown['rows'][number]>();
  for (const [repository, own] of Map.groupBy(readings, (reading) => reading.repository)) {
    for (const column of ['first', 'now'] as const) {
      const reading = own.at(column === 'first' ? 0 : -1);
      const counts: Measure['rule'] =
        by === 'repository' ? [[repository, reading?.measure.findings ?? 0]] : (reading?.measure[by] ?? []);
      for (const [name, count] of counts)
        rows.getOrInsertComputed(name, () => ({ name, first: 0, now: 0 }))[column] += count;
    }
  }
  const latest = new Map<string, number>();
  const rounds = [...Map.groupBy(readings, ({ round }) => round).values()].map((own) => {
    for (const reading of own) latest.set(reading.repository, reading.measure.findings);
    return { at: String(own.at(-1)?.at), findings: sum([...latest.values()]) };
  });
  const sorted = [...rows.values()].sort((a, b) => b.now - a.now || b.first - a.first || compareText(a.name, b.name));
  return { by, rows: sorted, rounds };
}
