import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../core/errors.ts';
import { canonicalHash } from '../core/hash.ts';
import type { Settings } from '../core/model/records.ts';
import type { Selector } from '../core/model/request.ts';
import { NO_SETUP } from '../core/model/review.ts';
import { counted } from '../core/words.ts';
import { candidatesOf } from '../findings/import/candidates.ts';
import { markCautions } from '../findings/import/cautions.ts';
import { scopeOf } from '../findings/import/changed.ts';
import { type Proposal, propose } from '../findings/import/proposal.ts';
import { ReportFiles } from '../findings/import/report-files.ts';
import { routingCoverage } from '../findings/import/routing.ts';
import { assemble, combine } from '../findings/scan/assembly.ts';
import type { Tools } from '../findings/scan/tools.ts';
import { WritableFiles } from '../platform/files/writable.ts';
import { headCommit } from '../platform/git/git.ts';
import { campaignFolder } from '../platform/settings/home.ts';
import { hasTools, runTools } from '../remediation/scratch.ts';
import { configurationOf, readAtRest, record, type Step } from '../remediation/step.ts';
import { interpret } from './interpreting.ts';
import { SOURCES, type Sourced } from './sources.ts';
import { supersedeStale } from './superseding.ts';
import { proposeUndo } from './undo.ts';

function proposeSourced(
  step: Step,
  settings: Settings,
  selector: Selector,
  sourced: readonly Sourced[],
  tools?: Tools,
): Proposal {
  const { ledger, home, campaign } = step;
  const { root, repository, request } = campaign;
  const disk = new WritableFiles(root);
  const directory = path.join(root, request.directory);
  const answered = new Set(
    sourced.flatMap(({ answers, report }) => (answers ? report.findings.map(({ id }) => id) : [])),
  );
  const files = sourced.flatMap(({ report, origin, answers }) => {
    const named = new ReportFiles(report, { directory, ...origin }, disk);
    const found = candidatesOf(report, named);
    origin?.memory?.keep(named.seen());
    for (const file of answered.size && !answers ? found : [])
      file.candidates = file.candidates.filter(({ finding }) => !answered.has(finding.id));
    return found;
  });
  const own = tools && assemble(tools.rounds);
  const known = own?.sheets.flatMap(({ findings }) => findings) ?? [];
  const context = { ledger, home, repository, disk, settings, selector, firstNumber: known.length, known };
  const other = propose(files, context);
  return own ? combine(tools.rounds, own, other) : other;
}

function openPlans(step: Step, settings: Settings, { content }: Proposal, evidenceDigest: string): void {
  const { id, repository } = step.campaign;
  const { plans, campaigns } = step.ledger;
  if (!content.fixes.length) return;
  plans.add({ name: id, campaign: id, repository, parent: null, settings, evidenceDigest }, content);
  plans.updateHead(id, { commit: campaigns.get(id).intake?.commit ?? null });
}

function store(step: Step, settings: Settings, sourced: readonly Sourced[], proposal: Proposal, tools?: Tools): void {
  const { ledger, campaign } = step;
  const cautions = markCautions(campaign.root, proposal.sheets, proposal.content.fixes);
  const evidenceDigest = ledger.sheets.add(campaign.id, proposal.sheets);
  const findings = ledger.sheets.count(campaign.id);
  ledger.campaigns.setIntake(campaign.id, {
    findings,
    configurationHash: canonicalHash(settings),
    commit: headCommit(campaign.root),
    coverage: [
      ...(tools?.coverage ?? []),
      ...sourced.flatMap(({ report }) => report.coverage ?? []),
      ...routingCoverage(proposal.sheets),
    ],
    notes: [...(tools?.notes ?? []), ...sourced.flatMap(({ notes }) => notes ?? []), ...cautions],
  });
  const commands = tools ? [...settings.scanners, ...settings.fixers] : [];
  const names = [...commands.map(({ run }) => `\`${run}\``), ...sourced.map(({ name }) => name)];
  const summary = `Read ${counted(findings, 'finding')} from ${names.join(', ')}`;
  record(step, { type: 'found', summary, movements: proposal.movements });
  if (!campaign.request.undo) supersedeStale(step);
  openPlans(step, settings, proposal, evidenceDigest);
  // With a tool that crashed, an empty plan does not mean that there is nothing to do.
  if (tools?.failures.length && !proposal.content.fixes.length) {
    const isBare = configurationOf(step).options.review && !settings.setup;
    ledger.campaigns.end(campaign.id, 'halted', [...tools.failures, ...(isBare ? [NO_SETUP] : [])].join('\n'));
  }
}

async function gather(step: Step): Promise<void> {
  const { ledger, campaign } = step;
  const configuration = configurationOf(step);
  const { options, settings, interpreter } = configuration;
  const selector = scopeOf(campaign.root, options);
  const sourced: Sourced[] = [];
  for (const source of SOURCES) sourced.push(...(await source(step, configuration)));
  const tools = hasTools(settings) ? await runTools(step, configuration, { selector }) : undefined;
  if (!sourced.length && !tools)
    throw new InputError('Name a report file, a command with --scan or --fixer, or --docs');
  const proposal = (): Proposal => proposeSourced(step, settings, selector, sourced, tools);
  if (interpreter && !campaign.request.sdd) {
    const first = await readAtRest(step, () => ledger.transaction(proposal));
    sourced.push(...(await interpret(step, { settings, selector, interpreter }, first)));
  }
  await readAtRest(step, () =>
    ledger.transaction(() => {
      if (!ledger.campaigns.get(campaign.id).intake) store(step, settings, sourced, proposal(), tools);
    }),
  );
}

function gatherUndo(step: Step): Promise<void> {
  const { ledger, campaign } = step;
  const { settings } = configurationOf(step);
  const source = {
    name: `campaign ${campaign.request.undo?.campaign}, to take their fixes back`,
    report: { findings: [] },
  };
  return readAtRest(step, () =>
    ledger.transaction(() => {
      if (!ledger.campaigns.get(campaign.id).intake) store(step, settings, [source], proposeUndo(step));
    }),
  );
}

/** Takes the campaign's findings in, once, and returns the names of its open plans. */
export async function takeIn(step: Step): Promise<string[]> {
  const { ledger, home, campaign } = step;
  if (campaign.end) return [];
  try {
    if (!campaign.intake) await (campaign.request.undo ? gatherUndo : gather)(step);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    ledger.campaigns.end(campaign.id, 'invalid', error.message);
  }
  fs.rmSync(path.join(campaignFolder(home, campaign.id), 'reports'), { recursive: true, force: true });
  return ledger.plans.heads(campaign.id).flatMap(({ name, phase }) => (phase === 'closed' ? [] : [name]));
}
