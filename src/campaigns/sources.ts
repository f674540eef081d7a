// Gathers findings from a campaign's sources and from the user's own tools, and plans their fixes together.
import path from 'node:path';
import { counted, InputError, type Selector, type Settings, type StateChange } from '../core/index.ts';
import { candidatesOf } from '../findings/import/candidates.ts';
import { scopeOf } from '../findings/import/changed.ts';
import { type Proposal, propose } from '../findings/import/proposal.ts';
import { type Origin, ReportFiles } from '../findings/import/report-files.ts';
import type { Report } from '../findings/reports/report.ts';
import { assemble, combine } from '../findings/scan/assembly.ts';
import type { Tools } from '../findings/scan/tools.ts';
import { WritableFiles } from '../platform/files/tree.ts';
import type { FileEntry } from '../platform/ledger/findings.ts';
import type { Configuration } from '../platform/settings/settings.ts';
import type { Intake } from '../remediation/plugin.ts';
import { hasTools, runTools } from '../remediation/scratch.ts';
import { configurationOf, readAtRest, type Step } from '../remediation/step.ts';

/** Findings about the checkout as it is. */
export interface Sourced {
  /** The source's name, for "Read 3 findings from NAME". */
  name: string;
  report: Report;
  /** Where it differs from the folder that the command was given in. */
  origin?: Partial<Origin>;
  /** What a reviewer should know. */
  notes?: string[];
  /** Set when its findings take the place of the other sources' findings with the same ids. */
  answers?: true;
}

/** Gives nothing unless the campaign asks for it. What its fixes write is not run before a signed decision. */
export type Source = (step: Step, configuration: Configuration) => Sourced[] | Promise<Sourced[]>;

/** A source that is asked last, about what a first plan leaves open. */
export type FollowUp = (step: Step, selector: Selector, firstPlan: FirstPlan) => Promise<Sourced[]>;
export type FirstPlan = () => Promise<Proposal>;

function proposeAll(step: Step, settings: Settings, selector: Selector, sourced: Sourced[], tools?: Tools): Proposal {
  const { ledger, home, campaign } = step;
  const { root, repository, request } = campaign;
  const disk = new WritableFiles(root);
  const directory = path.join(root, request.directory);
  const answers = sourced.filter((source) => source.answers).flatMap(({ report }) => report.findings);
  const answered = new Set(answers.map(({ id }) => id));
  const files = sourced.flatMap(({ report, origin, answers }) => {
    const named = new ReportFiles(report, { directory, ...origin }, disk);
    const found = candidatesOf(report, named);
    origin?.memory?.keep(named.seen());
    if (answered.size && !answers)
      for (const file of found) file.candidates = file.candidates.filter(({ finding }) => !answered.has(finding.id));
    return found;
  });
  const own = tools && assemble(tools.rounds);
  const known = own?.findingsByFile.flatMap(({ findings }) => findings) ?? [];
  const firstNumber = known.length;
  const other = propose(files, { ledger, home, repository, disk, settings, selector, firstNumber, known });
  return own ? combine(tools.rounds, own, other) : other;
}

/** Of two fixes that conflict, the earlier source's lands. */
export async function gather(step: Step, sources: readonly Source[], followUp?: FollowUp): Promise<Intake> {
  const configuration = configurationOf(step);
  const { options, settings } = configuration;
  const selector = scopeOf(step.campaign.root, options);
  const sourced: Sourced[] = [];
  for (const source of sources) sourced.push(...(await source(step, configuration)));
  const tools = hasTools(settings) ? await runTools(step, configuration, { selector }) : undefined;
  if (!sourced.length && !tools)
    throw new InputError('Name a report file, a command with --scan or --fixer, or --docs');

  const plan = (): Proposal => step.ledger.blobs.batched(() => proposeAll(step, settings, selector, sourced, tools));
  if (followUp) sourced.push(...(await followUp(step, selector, () => readAtRest(step, plan))));
  const commands = [...settings.scanners, ...settings.fixers].map(({ run }) => `\`${run}\``);
  return {
    names: [...commands, ...sourced.map(({ name }) => name)],
    coverage: [...(tools?.coverage ?? []), ...sourced.flatMap(({ report }) => report.coverage ?? [])],
    notes: [...(tools?.notes ?? []), ...sourced.flatMap(({ notes }) => notes ?? [])],
    failures: tools?.failures ?? [],
    propose: plan,
    afterStoring: () => supersedeStale(step),
  };
}

function* subjectsIn(entries: readonly FileEntry[]): Generator<[n: number, subject: string]> {
  for (const { first, path, rules, ruleIndexes } of entries)
    for (const [index, rule] of ruleIndexes.entries()) yield [first + index, `${path}\0${rules[rule]}`];
}

/** A fresh finding of the same rule in the same file takes the place of an earlier campaign's stale remediation. */
export function supersedeStale({ ledger, campaign }: Pick<Step, 'ledger' | 'campaign'>): void {
  const earlier = ledger.events.campaignsWithStaleFixes(campaign.root, campaign.id);
  if (!earlier.length) return;
  const own = ledger.events.findingStates(campaign.id);
  const fresh = new Set<string>();
  for (const [n, subject] of subjectsIn(ledger.findings.entries(campaign.id)))
    if (own.statusOf(n) !== 'stale') fresh.add(subject);
  for (const id of earlier) {
    const states = ledger.events.findingStates(id);
    const members = [...subjectsIn(ledger.findings.entries(id))].flatMap(([n, subject]) =>
      states.statusOf(n) === 'stale' && fresh.has(subject) ? [n] : [],
    );
    if (!members.length) continue;
    const summary = `Campaign ${campaign.id} superseded ${counted(members.length, 'stale fix')}`;
    const stateChanges: StateChange[] = [{ members, status: 'superseded' }];
    ledger.events.record(id, undefined, { type: 'superseded', summary, data: { by: campaign.id }, stateChanges });
  }
}
