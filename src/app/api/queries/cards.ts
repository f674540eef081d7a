// Prepares findings for the review page, each with its change.
import type { Caution, FileFindings, Finding, FindingState, Fix, Plan, Safety, Severity } from '../../../core/index.ts';
import { attempt, indexBy, Lines, NO_BYTES } from '../../../core/index.ts';
import { pathsOf } from '../../../plans/render.ts';
import { excerptOf, type FileExcerpt, surroundings } from '../../../plans/shapes/excerpt.ts';
import { textsByRound } from '../../../plans/shapes/plan-shapes.ts';
import type { Project } from '../project.ts';
import { findPlan } from '../selection.ts';

/** A finding with its change as marked lines: what a reviewer looks at. */
export interface Card extends FindingState {
  n: number;
  findingId: string;
  remediationId?: string;
  tool: string;
  rule: string;
  severity: Severity;
  path: string;
  line: number;
  message: string;
  /** The text that the tool flagged. */
  flagged: string;
  cautions: Caution[];
  safety?: Safety;
  title?: string;
  /** Present while the plan holds the fix. */
  planned?: { round: number; needs: number; isGrouped: boolean; held?: string; passedBuiltInChecks: boolean };
  files: FileExcerpt[];
}

export interface CardOptions {
  /** A campaign, or a plan's token: the fixes are then shown as that version would write them. */
  of: string;
  numbers: readonly number[];
}

const indexes = new WeakMap<Plan, { fixes: Map<number, Fix>; textOf: ReturnType<typeof textsByRound> }>();

/** The cards of these findings, in their order. */
export function cards(project: Project, { of, numbers }: CardOptions): Card[] {
  const { ledger } = project;
  const campaign = project.campaign(of).id;
  const version = of.includes('@') ? findPlan(project, of) : undefined;
  const plan = version && ledger.plans.load(version.digest);
  const indexOf = (each: Plan) => ({ fixes: indexBy(each.fixes, ({ n }) => n), textOf: textsByRound(each) });
  const index = plan && indexes.getOrInsertComputed(plan, indexOf);
  const passedBuiltInChecks = !!version && ledger.plans.readyCount(version.digest) !== undefined;
  const states = ledger.events.findingStates(campaign);
  const { isPruned } = ledger.campaigns.get(campaign);
  const texts = new Map<string, Lines>();

  const filesOf = (finding: Finding, fileFindings: FileFindings, fix: Fix | undefined): FileExcerpt[] => {
    if (fix && index && pathsOf(fix).length) {
      const { round = 0 } = fix;
      const read = (path: string): Lines => new Lines(index.textOf(path, round));
      return excerptOf(fix, (path) => texts.getOrInsertComputed(`${round} ${path}`, () => read(path)));
    }
    const reported = (path: string): Lines => {
      const digest = fileFindings.bases.find(([base]) => base === path)?.[1] ?? '';
      return texts.getOrInsertComputed(digest, () => new Lines(ledger.blobs.find(digest) ?? NO_BYTES));
    };
    if (isPruned) return [];
    const [offered] = finding.remediations;
    // A refused fix may not fit its file at all, and a planned one with no edits will not be written.
    const isSound = !fix && offered && states.of(finding.n).outcome !== 'refused';
    const excerpt = isSound && attempt(() => excerptOf(offered, reported));
    return Array.isArray(excerpt) ? excerpt : [surroundings(finding.path, reported(finding.path), finding.line)];
  };

  return Array.from(ledger.findings.numbered(campaign, numbers).values(), ({ finding, fileFindings }): Card => {
    const { n, id: findingId, tool, rule, severity, path, message, evidence, remediations } = finding;
    const fix = index?.fixes.get(n);
    const files = filesOf(finding, fileFindings, fix);
    const changedLine = fix && files.find((file) => file.path === path)?.hunks[0]?.find(({ sign }) => sign !== ' ');
    return {
      ...states.of(n),
      ...{ n, findingId, tool, rule, severity, path, message, files },
      line: changedLine?.number ?? finding.line + states.lineShift(n),
      cautions: finding.cautions ?? [],
      flagged: evidence.text,
      remediationId: remediations[0]?.id,
      safety: remediations[0]?.safety,
      title: remediations[0]?.title,
      planned: fix && {
        round: fix.round ?? 0,
        needs: fix.needs?.length ?? 0,
        isGrouped: fix.group !== undefined,
        held: fix.held,
        passedBuiltInChecks: passedBuiltInChecks && !fix.held,
      },
    };
  });
}
