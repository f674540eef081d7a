import fs from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { EXIT } from '../exit.ts';
import { openReadingSession } from '../session.ts';
import { inline, paint, toJson } from '../terminal.ts';

interface HistoryFlags {
  export?: string | true;
  verify?: string;
  approvers?: string;
}

async function verify(file: string, approvers: string | undefined, command: Command): Promise<void> {
  const { C: directory, json } = command.optsWithGlobals<{ C?: string; json?: boolean }>();
  const verdict = (await import('../../api/commands/audit-record.ts')).verifyHistory(file, { directory, approvers });
  const lines = [
    ...verdict.proofs.map((proof) => `${paint('green', 'ok  ')}  ${inline(proof)}`),
    ...verdict.faults.map((fault) => `${paint('red', 'FAIL')}  ${inline(fault)}`),
    ...(approvers
      ? []
      : ['The keys are those that the record names. Compare their fingerprints, or pass --approvers.']),
  ];
  console.log(json ? toJson(verdict) : lines.join('\n'));
  if (!verdict.valid) process.exitCode = EXIT.halted;
}

export function register(program: Command): void {
  program
    .command('history')
    .description('show the timeline of a campaign, plan, finding or remediation')
    .argument('[id]')
    .option('--export [file]', "write the campaign's signed audit record, to standard output if no file is named")
    .option('--verify <file>', 'check an exported record, offline')
    .option('--approvers <file>', 'with --verify: the allowed-signers file to trust')
    .action(async (id: string | undefined, flags: HistoryFlags, command: Command) => {
      if (flags.verify) return verify(flags.verify, flags.approvers, command);
      const session = await openReadingSession(command);
      const { project } = session;
      if (!flags.export) {
        const [{ history }, { timelineText }] = await Promise.all([
          import('../../api/queries/history.ts'),
          import('../views/timeline.ts'),
        ]);
        const events = await history(project, id);
        return session.print(events, () => timelineText(events));
      }
      // In `history --export CAMPAIGN`, the word after the flag is no file name.
      const named = flags.export === true ? undefined : flags.export;
      const [campaign, file] = !id && named && project.ledger.campaigns.find(named) ? [named] : [id, named];
      const exported = await (await import('../../api/commands/audit-record.ts')).exportHistory(project, campaign);
      if (!file) return session.print(exported, () => toJson(exported));
      fs.writeFileSync(path.resolve(project.directory, file), toJson(exported), { mode: 0o600 });
      await session.print(
        { campaign: exported.record.campaign.id, file },
        () => `Wrote the audit record to ${inline(file)}.`,
      );
    });
}
