import type { Command } from 'commander';
import { mebibytes } from '../../../core/limits.ts';
import { counted } from '../../../core/words.ts';
import { openSession } from '../session.ts';
import { inline } from '../terminal.ts';

export function register(program: Command): void {
  program
    .command('key')
    .summary('show the key that signs your decisions, or switch to another')
    .description(
      'Shows the key that signs your decisions. Given a passphrase or hardware SSH key, switches to it and retires the old one.',
    )
    .argument('[file]', 'a private key, or the public key of one that your SSH agent holds')
    .action(async (file: string | undefined, _flags: unknown, command: Command) => {
      const [session, { currentKey, useKey }] = await Promise.all([
        openSession(command),
        import('../../api/commands/key.ts'),
      ]);
      const key = file === undefined ? currentKey(session.project) : useKey(session.project, file);
      const warning =
        'It has no passphrase, so any program that runs as you can approve. `remedy key FILE` switches to one that has.';
      const lines = [
        `You sign as ${key.identity} with ${key.file}.`,
        ...(key.protected ? [] : [warning]),
        'An approvers file lists it with this line:',
        key.allowedSigner,
      ];
      await session.print(key, () => lines.map(inline).join('\n'));
    });

  program
    .command('prune')
    .description('delete the saved originals of campaigns that have ended')
    .option('--older-than <days>', 'only those that ended this many days ago', '30')
    .action(async (flags: { olderThan: string }, command: Command) => {
      const [session, { prune }] = await Promise.all([openSession(command), import('../../api/commands/prune.ts')]);
      const pruned = prune(session.project, Number(flags.olderThan.replace(/(?<=\d)d$/, '') || Number.NaN));
      await session.print(
        pruned,
        () =>
          `Pruned ${counted(pruned.files, 'saved file')} (${mebibytes(pruned.bytes)}) of ${counted(pruned.campaigns.length, 'campaign')}.`,
      );
    });
}
