// The commands that show and export records: `history`, `report` and `export`.
import fs from 'node:fs';
import path from 'node:path';
import { InputError, messageOf } from '../../../core/index.ts';
import { exportHistory, verifyHistory } from '../../api/commands/audit-record.ts';
import { exportPlan } from '../../api/commands/plan-file.ts';
import * as timeline from '../../api/queries/history.ts';
import { EXIT } from '../exit.ts';
import type { Session } from '../session.ts';
import { checkLine, inline, toJson } from '../terminal.ts';
import { timelineText } from '../views/timeline.ts';

type HistoryFlags = { export?: string | true; verify?: string; approvers?: string };

function verifyRecord(session: Session, file: string, approvers?: string): number {
  const verdict = verifyHistory(file, { directory: session.directory, approvers });
  const lines = [
    ...verdict.proofs.map((proof) => checkLine(true, inline(proof))),
    ...verdict.faults.map((fault) => checkLine(false, inline(fault))),
  ];
  if (!approvers)
    lines.push('The keys are those that the record names. Compare their fingerprints, or pass --approvers.');
  session.print(verdict, () => lines.join('\n'));
  return verdict.valid ? EXIT.done : EXIT.halted;
}

async function exportRecord(session: Session, id: string | undefined, named: string | undefined): Promise<void> {
  const project = session.reading();
  // In `history --export CAMPAIGN`, the word after the flag is no file name.
  const [campaign, file] = !id && named && project.ledger.campaigns.find(named) ? [named] : [id, named];
  const exported = await exportHistory(project, campaign);
  if (!file) return console.log(toJson(exported));
  fs.writeFileSync(path.resolve(project.directory, file), toJson(exported), { mode: 0o600 });
  session.print({ campaign: exported.record.campaign.id, file }, () => `Wrote the audit record to ${inline(file)}.`);
}

export async function history(session: Session, id: string | undefined, flags: HistoryFlags): Promise<number> {
  if (flags.verify) return verifyRecord(session, flags.verify, flags.approvers);
  if (flags.export) await exportRecord(session, id, flags.export === true ? undefined : flags.export);
  else {
    const events = await timeline.history(session.reading(), id);
    session.print(events, () => timelineText(events));
  }
  return EXIT.done;
}

type ReportFlags = { format?: string; output?: string };
export async function report(session: Session, id: string | undefined, flags: ReportFlags): Promise<void> {
  const project = session.reading();
  const campaign = project.campaign(id).id;
  const format = flags.format ?? (/\.(sarif|json)$/i.test(flags.output ?? '') ? 'sarif' : 'html');
  const content =
    format === 'sarif'
      ? `${toJson((await import('../../api/queries/sarif.ts')).sarif(project, campaign))}\n`
      : await (await import('../../web/report.ts')).htmlReport(project, campaign);
  if (flags.output === '-') return void process.stdout.write(content);
  const file = path.resolve(project.directory, flags.output ?? `remedy-${campaign}.${format}`);
  await fs.promises.writeFile(file, content).catch((error) => {
    throw new InputError(`Cannot write the report: ${messageOf(error)}`);
  });
  session.print({ campaign, format, file }, () => inline(file));
}

export function plan(session: Session, token: string): void {
  console.log(toJson(exportPlan(session.reading(), token)));
}
