// Asks the tools that reported the fixed findings whether those are gone.
import { clip, compact, InputError, type IsFile, type Settings, some } from '../../core/index.ts';
import { CheckFailure, type CheckFinding } from '../../findings/checks/check.ts';
import { type CheckContext, hasChecks, withChecks } from '../../findings/checks/configured.ts';
import { unpackSelection } from '../../plans/selection.ts';
import { lineFree } from '../../platform/identity/finding-id.ts';
import type { Campaign } from '../../platform/ledger/campaigns.ts';
import type { Landing } from '../../platform/ledger/landings.ts';
import type { Ledger } from '../../platform/ledger/ledger.ts';
import type { Detectors } from '../../remediation/plugin.ts';
import type { Answer, Hit } from './catalogue.ts';

const UNCONFIRMED = 'as far as the text shows: no detector has looked again';

const PARTLY_CONFIRMED = 'as far as the text shows for those that came from a report or a reviewer';

export interface DetectorContext extends Pick<CheckContext, 'home' | 'root' | 'env' | 'signal'> {
  ledger: Ledger;
  campaign: Campaign;
  /** Set at the campaign's end, when its files have only just been written. */
  isFresh?: boolean;
}

const keyOf = (path: string, rule: string, message: string): string =>
  `${path}\0${rule}\0${clip(lineFree(message), 1024)}`;

/** The fixed findings that are reported again, beyond those of their kind that the campaign knowingly left. */
async function rescan(context: DetectorContext, settings: Settings): Promise<Hit[]> {
  const { ledger, campaign } = context;
  const states = ledger.events.findingStates(campaign.id);
  const findings = ledger.findings.entries(campaign.id).flatMap((entry) => ledger.findings.load(entry).findings);
  const known = findings.map(({ n, path, rule, evidence }) => ({
    path,
    key: keyOf(path, rule, evidence.message),
    isFixed: states.of(n).outcome === 'applied',
  }));
  const fixed = known.filter(({ isFixed }) => isFixed);
  const left = new Map(fixed.map(({ key }) => [key, 0]));
  for (const { key, isFixed } of known) if (!isFixed && left.has(key)) left.set(key, (left.get(key) ?? 0) + 1);

  const changed = [...new Set(fixed.map(({ path }) => path))];
  const reports: CheckFinding[][] = [];
  await withChecks({ ...context, cache: ledger.cache, settings, base: new Map(), changed }, async (checks) => {
    for (const { check } of checks) reports.push(await check.findings(new Map()));
  });
  return reports.flatMap((report) => {
    const excused = new Map(left);
    return report.flatMap(({ path, line, rule, message }) => {
      const key = keyOf(path, rule, message);
      const count = excused.get(key);
      if (count) excused.set(key, count - 1);
      return count === 0 ? [{ path, line, message: `${rule} still fires: ${message}` }] : [];
    });
  });
}

/** Asks the tools that found the fixed findings again. A report file's producer cannot be asked. */
export async function askDetectors(context: DetectorContext, detectors: Detectors, isInScope: IsFile): Promise<Answer> {
  const { ledger, campaign, isFresh } = context;
  const settings = { ...detectors.settings, checks: [] };
  const answer = (rest: Omit<Answer, 'mechanism'>): Answer => ({ mechanism: 'detector', ...rest });
  if (!hasChecks(settings)) {
    const basis = 'the findings did not come from a scanner that can be rerun';
    return answer({ where: ['the producer of the findings'], only: UNCONFIRMED, basis });
  }
  const scanners = settings.scanners.map(({ run }) => `\`${run}\``);
  const where = compact([...scanners, settings.docs && 'the audit', settings.sdd && 'sdd check']);
  const landings = ledger.landings.ofCampaign(campaign.id);
  const only = detectors.coverEveryFix ? undefined : PARTLY_CONFIRMED;

  // The scanners are also checks, so each landing has had them run over the very bytes that it wrote.
  const wasConfirmed = ({ planDigest, unconfirmed }: Landing): boolean =>
    unconfirmed !== undefined && !unpackSelection(ledger.plans.fixes(planDigest), unconfirmed).size;
  const basis = 'rerun on the approved bytes before the write, with no fixed finding reported';
  if (isFresh && !settings.sdd && landings.length && landings.every(wasConfirmed))
    return answer({ where, only, basis });
  try {
    const hits = (await rescan(context, settings)).filter(({ path }) => isInScope(path));
    return answer({ where: hits.length ? undefined : where, hits, only, basis: `reran ${some(where)}` });
  } catch (error) {
    if (!(error instanceof InputError || error instanceof CheckFailure)) throw error;
    return answer({ where, only: UNCONFIRMED, basis: `the rerun failed: ${error.message.split('\n')[0]}` });
  }
}
