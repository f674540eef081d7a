// The commands that set Remedy up and keep it tidy: `init`, `key`, `prune` and `doctor`.
import { counted, mebibytes } from '../../../core/index.ts';
import * as diagnosing from '../../api/commands/setup.ts';
import * as initialising from '../../api/commands/setup.ts';
import { currentKey, useKey } from '../../api/commands/setup.ts';
import { EXIT } from '../exit.ts';
import type { Session } from '../session.ts';
import { checkLine, indent, inline, printable } from '../terminal.ts';

export function init(session: Session): void {
  const written = initialising.init(session.project);
  session.print(written, () => `Wrote ${printable(written.file)}`);
}

export function key(session: Session, file?: string): void {
  const info = file === undefined ? currentKey(session.project) : useKey(session.project, file);
  const warning =
    'It has no passphrase, so any program that runs as you can approve. `remedy key FILE` switches to one that has.';
  const lines = [`You sign as ${info.identity} with ${info.file}.`, ...(info.protected ? [] : [warning])];
  lines.push('An approvers file lists it with this line:', info.allowedSigner);
  session.print(info, () => lines.map(inline).join('\n'));
}

export async function prune(session: Session, { olderThan }: { olderThan: string }): Promise<void> {
  const days = Number(olderThan.replace(/(?<=\d)d$/, '') || Number.NaN);
  const pruned = (await import('../../api/commands/prune.ts')).prune(session.project, days);
  const { files, bytes, campaigns } = pruned;
  const size = bytes < 2 ** 20 ? counted(bytes, 'byte') : mebibytes(bytes);
  const text = `Pruned ${counted(files, 'saved file')} (${size}) of ${counted(campaigns.length, 'campaign')}.`;
  session.print(pruned, () => text);
}

export async function doctor(session: Session): Promise<number> {
  const diagnoses = await diagnosing.doctor(session.project);
  const lines = diagnoses.map(({ name, ok, detail }) =>
    checkLine(ok, `${name.padEnd(10)}  ${indent(printable(detail), ' '.repeat(18)).trimStart()}`),
  );
  session.print(diagnoses, () => lines.join('\n'));
  return diagnoses.every(({ ok }) => ok) ? EXIT.done : EXIT.halted;
}
