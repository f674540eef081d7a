// Starts a spec-driven cycle, and edits its plan.
import fs from 'node:fs';
import path from 'node:path';
import { Cycle } from '../../../agents/spec-driven/cycle/state.ts';
import type { AgendaLine, Amendment, Config, CycleInput, CycleRequest, OnStart } from '../../../core/index.ts';
import { ACTIONS, InputError } from '../../../core/index.ts';
import type { Project } from '../project.ts';
import { type CycleSummary, cycleCampaign, sddStatus } from '../queries/sdd.ts';
import { cancel } from './follow.ts';
import { start } from './run.ts';
import { type ReportInput, spoolReports } from './spool.ts';

export interface SddFixOptions
  extends Pick<Config, 'executor' | 'regressionTest' | 'interpreter' | 'gates' | 'checks' | 'timeout' | 'sourceRoot'> {
  /** Reports, audit lines or lists of review comments. With none, the findings of `sddCheck`. */
  findings?: ReportInput[];
  /** Takes what the latest cycle's final check handed back, under that cycle's options. */
  again?: boolean;
  onStart?: OnStart;
}

// The findings are the operator's: no tool adds to them, and they are reviewed as one plan.
const NO_TOOLS: Config = { scanners: [], fixers: [], docs: false };

function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** The ledger keeps the inputs, since an edit of the plan reads them again. */
async function keep({ ledger, home, directory }: Project, findings: ReportInput[]): Promise<CycleInput[]> {
  using folder = fs.mkdtempDisposableSync(path.join(home, 'findings-'));
  const spooled = await spoolReports(findings, directory, folder.path);
  return spooled.map(({ file, ...input }) => ({ ...input, digest: ledger.blobs.put(fs.readFileSync(file)) }));
}

/** All that was said about each line, so that nobody is asked twice. */
function carriedOver(lines: readonly AgendaLine[], { amendments }: CycleRequest): CycleRequest['amendments'] {
  const said = lines.map(({ findingId, cause, gap, spec, test, testFile, note }) => {
    const known = JSON.parse(JSON.stringify({ cause, gap, spec, test, testFile, note })) as Amendment;
    return [findingId, { ...known, ...amendments[findingId] }];
  });
  return Object.fromEntries(said);
}

/** Starts a spec-driven cycle, and follows it until its plan waits for a decision. Nothing is written. */
export async function sddFix(project: Project, asked: SddFixOptions = {}): Promise<CycleSummary> {
  const { findings = [], again, onStart, ...options } = asked;
  const given = JSON.parse(JSON.stringify(options)) as Config;
  if (!again) {
    const sdd = { inputs: await keep(project, findings), amendments: {}, date: today() };
    return sddStatus(project, (await start(project, { flags: { ...given, ...NO_TOOLS }, sdd, onStart })).campaign);
  }
  if (findings.length) throw new InputError('--again takes its findings from the last cycle');
  const { id, request } = cycleCampaign(project);
  const { agenda, finalCheck } = new Cycle(project.ledger, id);
  if (!agenda || !finalCheck || !request.sdd) throw new InputError(`${id} has not reached its final check`);
  const amendments = carriedOver(agenda.lines, request.sdd);
  // Its text is in the spec already.
  for (const { findingId } of agenda.lines.filter(({ action }) => action === 'reopen'))
    amendments[findingId] = { ...amendments[findingId], spec: '' };
  const retry = { findings: finalCheck.unfixed, returned: finalCheck.returned.map((finding) => finding.id) };
  const sdd = { inputs: request.sdd.inputs, amendments, retry, date: today() };
  const flags = { ...request.flags, ...given };
  const next = await start(project, { directory: request.directory, flags, sdd, onStart });
  return sddStatus(project, next.campaign);
}

/**
 * Drops, reclassifies or annotates lines of a plan that has not been approved. The edited plan is a new campaign,
 * and the old one is cancelled, so its token is refused.
 * @param edits by a line's label or number
 */
export async function sddEdit(project: Project, edits: Record<string, Amendment>, id?: string): Promise<CycleSummary> {
  const { ledger } = project;
  const old = cycleCampaign(project, id);
  const { request } = old;
  const lines = new Cycle(ledger, old.id).agenda?.lines;
  if (old.root !== project.root)
    throw new InputError(`${old.id} is a campaign of ${old.root}. Edit it there, or pass -C.`);
  if (!lines || !request.sdd) throw new InputError(`${old.id} has no plan to edit`);
  const amendments = carriedOver(lines, request.sdd);
  const numberOf = (label: string): number => Number(label.replace(/^F-?/i, '') || Number.NaN);
  for (const [label, edit] of Object.entries(edits)) {
    const line = lines.find((each) => numberOf(each.label) === numberOf(label));
    if (!line) throw new InputError(`The plan has no line ${label}`);
    if (edit.action && !ACTIONS.includes(edit.action))
      throw new InputError(`A line is classified as ${ACTIONS.join(', ')}, not as ${edit.action}`);
    amendments[line.findingId] = { ...amendments[line.findingId], drop: false, ...edit };
  }
  // Once something has landed, only the lines that were left to the operator are still open.
  const hasLanded = ledger.landings.ofCampaign(old.id).some(({ result }) => result === 'landed' || !result);
  if (hasLanded && !old.end) throw new InputError(`${old.id} is under way. Edit its open lines once it has ended.`);
  const open = lines.filter(({ action }) => action === 'ask' || action === 'drop').map(({ findingId }) => findingId);
  const retry = hasLanded ? { findings: open, returned: open } : request.sdd.retry;
  const sdd = { ...request.sdd, amendments, retry, date: today() };
  const next = await start(project, { directory: request.directory, flags: request.flags, sdd });
  if (!old.end) await cancel(project, old.id);
  return sddStatus(project, next.campaign);
}
