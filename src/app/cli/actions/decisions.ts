// The commands that reject, and that list, exchange and take back rejections and vetoes.
import type { Selector } from '../../../core/index.ts';
import * as api from '../../api/commands/decisions.ts';
import { exportDecisions, importFile } from '../../api/commands/exchange.ts';
import * as rejecting from '../../api/commands/reject.ts';
import { EXIT } from '../exit.ts';
import type { Session } from '../session.ts';
import { toJson } from '../terminal.ts';
import { printCampaign } from '../views/campaign.ts';
import { heldTable, importText, liftedText, signedTable } from '../views/decisions.ts';

/** Ids may be given as arguments and with --id. */
const withIds = <T extends Selector>(flags: T, ids: string[]): T => ({ ...flags, ids: [...ids, ...(flags.ids ?? [])] });

export async function reject(session: Session, ids: string[], flags: rejecting.RejectOptions): Promise<void> {
  printCampaign(session, await rejecting.reject(session.project, withIds(flags, ids)), { details: false, next: true });
}

export function list(session: Session, flags: Selector & { signed?: boolean }): void {
  if (flags.signed) {
    const signed = api.decisions(session.reading());
    session.print(signed, () => signedTable(signed));
  } else {
    const rows = api.held(session.reading(), flags);
    session.print(rows, () => heldTable(rows));
  }
}

export function exportAll(session: Session): void {
  console.log(toJson(exportDecisions(session.project)));
}

export async function importAll(session: Session, file: string, { signers }: { signers?: string }): Promise<number> {
  const summary = await importFile(session.project, file, signers);
  session.print(summary, () => importText(summary));
  return summary.problems.length ? EXIT.badInput : EXIT.done;
}

export function withdraw(session: Session, ids: string[], flags: Selector): void {
  const rows = api.withdraw(session.project, withIds(flags, ids));
  session.print(rows, () => liftedText(rows));
}

export function forget(session: Session, ids: string[], flags: Selector): void {
  const rows = api.forget(session.project, withIds(flags, ids));
  session.print(rows, () => liftedText(rows));
}
