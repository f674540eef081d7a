import path from 'node:path';
import { InputError } from '../contracts/errors.js';
import type { Finding, Settings } from '../contracts/records.js';
import { counted, some } from '../contracts/words.js';
import { candidatesOf } from '../intake/candidates.js';
import { ReportFiles } from '../intake/report-files.js';
import type { Campaign } from '../ledger/campaigns.js';
import type { Landing } from '../ledger/landings.js';
import type { Ledger } from '../ledger/ledger.js';
import { unpackSelection } from '../planning/selection.js';
import { runReporter } from '../scratch/reporter.js';
import type { Scratch } from '../scratch/scratch.js';
import { commandKey } from '../settings/settings.js';
import { WritableFiles } from '../workspace/writable.js';
import type { Answer, Hit } from './catalogue.js';

const UNCONFIRMED = 'as far as their text shows: no detector has looked again';

export interface DetectorContext {
  ledger: Ledger;
  campaign: Campaign;
  /** Those that the last approval bound. */
  settings: Settings;
  withScratch<T>(settings: Settings, use: (scratch: Scratch) => Promise<T>): Promise<T>;
  /** Set at the campaign's end, when its files have only just been written. */
  isFresh?: boolean;
}

const keyOf = ({ path: file, rule, evidence }: Finding): string => `${file}\0${rule}\0${evidence.message}`;

/** For each kind of finding that was fixed, how many of that kind the campaign knowingly left. */
function allowances({ ledger, campaign }: DetectorContext): { left: Map<string, number>; files: string[] } {
  const standings = ledger.events.standings(campaign.id);
  const findings = ledger.sheets.entries(campaign.id).flatMap((entry) => ledger.sheets.load(entry).findings);
  const fixed = findings.filter(({ n }) => standings.of(n).outcome === 'applied');
  const left = new Map(fixed.map((finding) => [keyOf(finding), 0]));
  for (const finding of findings) {
    const count = left.get(keyOf(finding));
    if (count !== undefined && standings.of(finding.n).outcome !== 'applied') left.set(keyOf(finding), count + 1);
  }
  return { left, files: [...new Set(fixed.map((finding) => finding.path))] };
}

async function rescan(context: DetectorContext, scratch: Scratch): Promise<{ hits: Hit[]; failures: string[] }> {
  const { left, files } = allowances(context);
  const present = new Set(scratch.files);
  const [hits, failures]: [Hit[], string[]] = [[], []];
  const seen = new Set<string>();
  for (const scanner of context.settings.scanners) {
    const options = { files: files.filter((file) => present.has(file)), allowSilence: true };
    const { reports = [], failure } = await runReporter(scratch, scanner, options);
    if (failure) failures.push(failure.split('\n')[0] as string);
    for (const report of reports) {
      const origin = { directory: path.join(scratch.root, scanner.cwd), justMade: true };
      const found = candidatesOf(report, new ReportFiles(report, origin, new WritableFiles(scratch.root)));
      for (const { finding } of found.flatMap(({ candidates }) => candidates)) {
        const count = seen.has(finding.id) ? undefined : left.get(keyOf(finding));
        seen.add(finding.id);
        if (count) left.set(keyOf(finding), count - 1);
        if (count === 0)
          hits.push({
            path: finding.path,
            line: finding.line,
            message: `${finding.rule} still fires: ${finding.message}`,
          });
      }
    }
  }
  return { hits, failures };
}

/** Asks the scanners that found the fixed findings again. A report file's producer cannot be asked. */
export async function askDetectors(context: DetectorContext): Promise<Answer> {
  const { ledger, campaign, settings, isFresh } = context;
  const where = settings.scanners.map(({ run }) => `\`${run}\``);
  const unasked = (basis: string): Answer => ({
    mechanism: 'detector',
    where: where.length ? where : ['the producer of the findings'],
    only: UNCONFIRMED,
    basis,
  });
  if (!where.length) return unasked('the findings did not come from a scanner that can be rerun');

  const landings = ledger.landings.ofCampaign(campaign.id);
  const standings = ledger.events.standings(campaign.id);
  const fixes = landings.flatMap(({ planDigest }) => ledger.plans.fixes(planDigest));
  const isLanded = ({ n }: { n: number }): boolean => standings.of(n).outcome === 'applied';
  const own = new Set([...settings.scanners, ...settings.fixers].map(commandKey));
  const areAllOwn = fixes.filter(isLanded).every(({ producer }) => own.has(producer ?? ''));
  const only = areAllOwn ? undefined : `and for those of other producers ${UNCONFIRMED}`;

  // The scanners are also checks, so each landing has had them run over the very bytes that it wrote.
  const wasConfirmed = ({ planDigest, unconfirmed }: Landing): boolean =>
    unconfirmed !== undefined && !unpackSelection(ledger.plans.fixes(planDigest), unconfirmed).size;
  if (isFresh && landings.length && landings.every(wasConfirmed))
    return {
      mechanism: 'detector',
      where,
      only,
      basis: 'rerun on the approved bytes before the write, with no fixed finding reported',
    };
  try {
    const { hits, failures } = await context.withScratch(settings, (scratch) => rescan(context, scratch));
    const basis = failures.length ? some(failures, 3) : `reran ${counted(where.length, 'scanner')} in a scratch copy`;
    return {
      mechanism: 'detector',
      where: hits.length ? undefined : where,
      hits,
      only: failures.length ? UNCONFIRMED : only,
      basis,
    };
  } catch (error) {
    if (error instanceof InputError) return unasked(error.message);
    throw error;
  }
}
