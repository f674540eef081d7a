// Gathers what the HTML report of a campaign shows.
import os from 'node:os';
import path from 'node:path';
import { OUTCOMES, type Outcome } from '../../../core/index.ts';
import type { Project } from '../project.ts';
import { findPlan } from '../selection.ts';
import { type BurnDown, burnDown } from './burn-down.ts';
import { type Card, cards } from './cards.ts';
import { type FindingRow, list, type Overview, overview, search } from './findings.ts';
import { type FixGroup, groups } from './groups.ts';
import { type CampaignDetail, type Progress, progress, standing } from './progress.ts';

// The file must open at once in a browser, whatever the campaign's size. Each list says how much it leaves out.
const MOST = { shapes: 300, samples: 3, culprits: 100, findings: 1000 };

export interface ReportedShape extends Pick<FixGroup, 'id' | 'shape' | 'rules'> {
  fixes: number;
  landed: number;
  samples: Card[];
}

/** A campaign whole, for someone who was not there. */
export interface CampaignReport extends Omit<Progress, 'culprits'> {
  repository: string;
  standing: Omit<CampaignDetail, 'root'>;
  rules: Overview['rules'];
  burnDowns: BurnDown[];
  shapes: ReportedShape[];
  shapeCount: number;
  culprits: Card[];
  findings: { outcome: Outcome; rows: FindingRow[] }[];
}

export const burnDowns = (project: Project, campaign: string): BurnDown[] =>
  (['rule', 'owner'] as const).map((by) => burnDown(project, { by, campaign }));

/** Fixes leave a plan as they land, so each is taken from the first version that offered it. */
function offeredShapes(project: Project, campaign: string): Pick<CampaignReport, 'shapes' | 'shapeCount'> {
  const { ledger } = project;
  const seen = new Set<number>();
  const seenEvidence = new Set<string>();
  const found = new Map<string, { token: string; group: FixGroup; members: number[] }>();
  const offers = ledger.campaigns.get(campaign).isPruned ? [] : ledger.events.ofType(campaign, 'offered');
  for (const { plan, data } of offers) {
    const { token } = data;
    const evidence = `${plan} ${ledger.plans.header(findPlan(project, token).digest).evidenceDigest}`;
    // Only new evidence brings new fixes.
    if (seenEvidence.has(evidence)) continue;
    seenEvidence.add(evidence);
    for (const group of groups(project, token).groups) {
      const { members } = found.getOrInsert(group.id, { token, group, members: [] });
      for (const n of group.members) {
        if (!seen.has(n)) members.push(n);
        seen.add(n);
      }
    }
  }
  const states = ledger.events.findingStates(campaign);
  const all = [...found.values()]
    .filter(({ members }) => members.length)
    .sort((a, b) => b.members.length - a.members.length);
  const shapes = all.slice(0, MOST.shapes).map(({ token, group: { id, shape, rules, members: first }, members }) => ({
    ...{ id, shape, rules },
    fixes: members.length,
    landed: members.filter((n) => states.of(n).outcome === 'applied').length,
    samples: cards(project, { of: token, numbers: first.slice(0, MOST.samples) }),
  }));
  return { shapes, shapeCount: all.length };
}

/** Commands print absolute paths, and those name the person whose machine this is. */
function withoutFolders<T>(value: T, root: string): T {
  const folders = [
    [root, '.'],
    [os.homedir(), '~'],
  ].filter(([folder = '']) => folder.length > 1) as [string, string][];
  const hide = (text: string): string =>
    folders
      .reduce((shown, [folder, name]) => shown.replaceAll(`${folder}/`, `${name}/`), text)
      .replaceAll(`${root}\n`, '.\n');
  return JSON.parse(JSON.stringify(value), (_, member) => (typeof member === 'string' ? hide(member) : member));
}

/** What the HTML report shows. It reads the ledger and starts nothing. */
export function campaignReport(project: Project, id?: string): CampaignReport {
  return project.ledger.snapshot(() => {
    const { root, ...summary } = standing(project, id);
    const { campaign, outcomes } = summary;
    const { culprits, ...happened } = withoutFolders(progress(project, campaign), root);
    return {
      repository: path.basename(root),
      standing: withoutFolders(summary, root),
      rules: overview(project, campaign).rules,
      burnDowns: burnDowns(project, campaign),
      ...offeredShapes(project, campaign),
      culprits: cards(project, { of: campaign, numbers: culprits.slice(0, MOST.culprits) }).map((card) => ({
        ...card,
        reason: withoutFolders(card.reason ?? '', root),
      })),
      findings: OUTCOMES.filter((outcome) => outcomes[outcome]).map((outcome) => {
        const numbers = search(project, { campaign, outcome }).slice(0, MOST.findings);
        return { outcome, rows: withoutFolders(list(project, { campaign, numbers }), root) };
      }),
      ...happened,
    };
  });
}
