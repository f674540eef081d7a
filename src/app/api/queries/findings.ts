// Lists, counts and searches a campaign's findings.
import type { FixSelector, Outcome, OutcomeCounts, Routing, Selector, Severity } from '../../../core/index.ts';
import { InputError, some, uniqueBy } from '../../../core/index.ts';
import type { Caution, FindingInFile, Plan } from '../../../core/model/records.ts';
import { Matcher } from '../../../plans/matching.ts';
import { type ShapeGroup, shapesOf } from '../../../plans/shapes/plan-shapes.ts';
import type { FileEntry } from '../../../platform/ledger/findings.ts';
import type { Project } from '../project.ts';

// Past this many ids, reading every file's findings costs less than searching for each id.
const IDS_WORTH_SEARCHING = 20;

export interface FindingRow {
  findingId: string;
  remediationId: string | null;
  tool: string;
  rule: string;
  severity: Severity;
  path: string;
  line: number;
  message: string;
  outcome: Outcome;
  reason: string | null;
  routing: Routing;
  cautions: Caution[];
}

export interface ListOptions extends FixSelector {
  campaign?: string;
  outcomes?: readonly Outcome[];
}

export const matcherFor = (project: Project, selector: Selector): Matcher =>
  new Matcher({ ...selector, paths: project.fromRoot(selector.paths) });

function entriesFor({ ledger }: Project, campaign: string, { ids }: Selector, matcher: Matcher): FileEntry[] {
  const isSearched = ids?.length && ids.length <= IDS_WORTH_SEARCHING;
  const searched = isSearched && ids.flatMap((id) => ledger.findings.entriesWithId(campaign, id));
  const distinct = searched && uniqueBy(searched, ({ first }) => first).sort((a, b) => a.first - b.first);
  const entries = distinct || ledger.findings.entries(campaign);
  return entries.filter(({ rules, path }) => rules.some((rule) => matcher.rule(rule)) && matcher.path(path));
}

/** The campaign's findings that match, in order. Only the files that can hold one are loaded. */
export function* matchingFindings(project: Project, campaign: string, selector: FixSelector): Generator<FindingInFile> {
  const matcher = matcherFor(project, selector);
  const isAllowed = numberFilter(project, campaign, selector);
  for (const entry of entriesFor(project, campaign, selector, matcher)) {
    if (!entry.ruleIndexes.some((_, index) => isAllowed(entry.first + index))) continue;
    const fileFindings = project.ledger.findings.load(entry);
    for (const finding of fileFindings.findings)
      if (isAllowed(finding.n) && matcher.rule(finding.rule) && matcher.id(finding)) yield { finding, fileFindings };
  }
}

export function matchingNumbers(project: Project, campaign: string, selector: FixSelector): number[] {
  if (selector.ids?.length)
    return Array.from(matchingFindings(project, campaign, selector), ({ finding }) => finding.n);
  const matcher = matcherFor(project, selector);
  const isAllowed = numberFilter(project, campaign, selector);
  return entriesFor(project, campaign, selector, matcher).flatMap(({ first, rules, ruleIndexes }) =>
    ruleIndexes.flatMap((rule, index) =>
      isAllowed(first + index) && matcher.rule(rules[rule] as string) ? [first + index] : [],
    ),
  );
}

/** Findings with their outcomes. */
export function list(project: Project, options: ListOptions = {}): FindingRow[] {
  const campaign = project.campaign(options.campaign).id;
  const states = project.ledger.events.findingStates(campaign);
  const rows: FindingRow[] = [];
  for (const { finding } of matchingFindings(project, campaign, options)) {
    const { n, id: findingId, tool, rule, severity, path, message, remediations } = finding;
    const { outcome, reason = null } = states.of(n);
    if (options.outcomes?.length && !options.outcomes.includes(outcome)) continue;
    rows.push({
      findingId,
      remediationId: remediations[0]?.id ?? null,
      tool,
      rule,
      severity,
      path,
      line: finding.line + states.lineShift(n),
      message,
      outcome,
      reason,
      routing: finding.route?.routing ?? 'proposed',
      cautions: finding.cautions ?? [],
    });
  }
  return rows;
}

export interface Overview {
  /** The rule with the most findings first. */
  rules: { rule: string; findings: number; outcomes: OutcomeCounts }[];
  /** How many files hold a ready finding. */
  files: number;
  /** Each distinct reason, with the first file that it applies to. */
  reasons: { outcome: Outcome; reason: string; count: number; path: string }[];
}

/** A campaign's findings counted by rule and by reason. */
export function overview(project: Project, id?: string): Overview {
  const campaign = project.campaign(id).id;
  const states = project.ledger.events.findingStates(campaign);
  const rules = new Map<string, Overview['rules'][number]>();
  const reasons = new Map<string, Overview['reasons'][number]>();
  const files = new Set<string>();
  for (const { first, path, rules: names, ruleIndexes } of project.ledger.findings.entries(campaign)) {
    const rows = names.map((rule) => rules.getOrInsertComputed(rule, () => ({ rule, findings: 0, outcomes: {} })));
    for (const { start, end, outcome, reason } of states.runs(first, first + ruleIndexes.length)) {
      for (let n = start; n < end; n++) {
        const row = rows[ruleIndexes[n - first] as number] as Overview['rules'][number];
        row.findings++;
        row.outcomes[outcome] = (row.outcomes[outcome] ?? 0) + 1;
      }
      if (outcome === 'ready') files.add(path);
      if (reason) reasons.getOrInsertComputed(reason, () => ({ outcome, reason, count: 0, path })).count += end - start;
    }
  }
  const largestFirst = [...rules.values()].sort((a, b) => b.findings - a.findings);
  return { rules: largestFirst, files: files.size, reasons: [...reasons.values()] };
}

export interface SearchOptions {
  campaign?: string;
  outcome?: Outcome;
  /** Words that the path or the rule must hold, in any case. */
  text?: string;
}

/** The numbers of the findings that match, for `cards`. It reads only an index, so it stays quick on any campaign. */
export function search(project: Project, { campaign: id, outcome, text = '' }: SearchOptions = {}): number[] {
  const { ledger } = project;
  const campaign = project.campaign(id).id;
  const states = ledger.events.findingStates(campaign);
  const words = text.toLowerCase().split(/\s+/);
  return ledger.findings.entries(campaign).flatMap(({ first, path, rules, ruleIndexes }) => {
    const matching = rules.map((rule) => words.every((word) => `${path} ${rule}`.toLowerCase().includes(word)));
    return ruleIndexes.flatMap((rule, index) =>
      matching[rule] && (!outcome || states.of(first + index).outcome === outcome) ? [first + index] : [],
    );
  });
}

const known = new WeakMap<Plan, ShapeGroup[]>();

export function shapesOfPlan({ ledger }: Project, digest: string): ShapeGroup[] {
  const plan = ledger.plans.load(digest);
  return known.getOrInsertComputed(plan, () => shapesOf(plan));
}

/**
 * The selector with its shapes turned into finding numbers.
 * @param digests the plans that the shapes are looked up in
 */
export function resolveShapes<T extends FixSelector>(project: Project, digests: readonly string[], selector: T): T {
  const { shapes: ids, numbers } = selector;
  if (!ids?.length) return selector;
  const shapes = digests.flatMap((digest) => shapesOfPlan(project, digest)).filter(({ id }) => ids.includes(id));
  const unknown = ids.filter((id) => !shapes.some((shape) => shape.id === id));
  if (unknown.length)
    throw new InputError(`No waiting fix has the shape ${some(unknown)}. \`remedy groups\` lists them.`);
  const among = numbers && new Set(numbers);
  const members = shapes.flatMap((shape) => shape.members).filter((n) => among?.has(n) ?? true);
  return { ...selector, shapes: undefined, numbers: members };
}

/** Whether the selector's numbers and shapes allow a finding. Shapes are those of the campaign's open plans. */
export function numberFilter(project: Project, campaign: string, selector: FixSelector): (n: number) => boolean {
  const heads = selector.shapes?.length ? project.ledger.plans.heads(campaign) : [];
  const open = heads.filter(({ phase }) => phase !== 'closed').map(({ digest }) => digest);
  const { numbers } = resolveShapes(project, open, selector);
  const allowed = numbers && new Set(numbers);
  return (n) => allowed?.has(n) ?? true;
}
