import type { Command } from 'commander';
import { EXIT } from '../exit.ts';
import { openReadingSession, openSession, type SelectionFlags, selectorOf, withSelection } from '../session.ts';
import { toJson } from '../terminal.ts';

const load = () => Promise.all([import('../../api/commands/decisions.ts'), import('../views/decisions.ts')]);

function registerExchange(parent: Command): void {
  parent
    .command('export')
    .description('print the signed decisions as JSON, for `decisions import` on another machine')
    .action(async (_flags: unknown, command: Command) => {
      const [session, { exportDecisions }] = await Promise.all([
        openSession(command),
        import('../../api/commands/exchange.ts'),
      ]);
      const exported = exportDecisions(session.project);
      await session.print(exported, () => toJson(exported));
    });

  parent
    .command('import')
    .description('verify exported decisions and honour them here')
    .argument('<file>', 'an export, or - for standard input')
    .option('--signers <file>', 'an allowed-signers file to trust, where the settings list no approvers')
    .action(async (file: string, flags: { signers?: string }, command: Command) => {
      const [session, { importFile }, { importText }] = await Promise.all([
        openSession(command),
        import('../../api/commands/exchange.ts'),
        import('../views/decisions.ts'),
      ]);
      const summary = await importFile(session.project, file, flags.signers);
      await session.print(summary, () => importText(summary));
      if (summary.problems.length) process.exitCode = EXIT.badInput;
    });
}

export function register(program: Command): void {
  const list = withSelection(program.command('decisions'))
    .description('list the standing rejections and vetoes')
    .option('--signed', 'list every signed decision instead, with its signature in --json')
    .action(async (flags: SelectionFlags & { signed?: boolean }, command: Command) => {
      const [session, [api, view]] = await Promise.all([openReadingSession(command), load()]);
      if (flags.signed) {
        const signed = api.decisions(session.project);
        return session.print(signed, () => view.signedTable(signed));
      }
      const rows = api.held(session.project, selectorOf(flags));
      await session.print(rows, () => view.heldTable(rows));
    });
  registerExchange(list);

  for (const [name, description] of [
    ['withdraw', 'sign a withdrawal of rejections, so that their findings are offered again'],
    ['forget', 'forget vetoes, so that their fixes are offered again'],
  ] as const) {
    withSelection(program.command(name))
      .description(description)
      .argument('[id...]')
      .action(async (ids: string[], flags: SelectionFlags, command: Command) => {
        const [session, [api, view]] = await Promise.all([openSession(command), load()]);
        const rows = api[name](session.project, selectorOf({ ...flags, id: [...ids, ...(flags.id ?? [])] }));
        await session.print(rows, () => view.liftedText(rows));
      });
  }
}
