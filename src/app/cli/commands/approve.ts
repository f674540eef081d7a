import type { Command } from 'commander';
import { openSession, type SelectionFlags, selectorOf, withSelection } from '../session.ts';
import { planFileOption } from './export.ts';
import { type ShapeFlag, shapeOption } from './groups.ts';

export function register(program: Command): void {
  withSelection(program.command('approve'))
    .addOption(shapeOption())
    .description('sign an approval of the plan, and follow it until the fixes have landed')
    .argument('<plan>', "the plan's token")
    .option('--unsafe', 'include fixes that moved and were not confirmed')
    .option('--branch', 'put the fixes on a branch and open a pull request, and leave the checkout alone')
    .addOption(planFileOption())
    .action(
      async (
        plan: string,
        flags: SelectionFlags & ShapeFlag & { unsafe?: boolean; branch?: boolean; from?: string },
        command: Command,
      ) => {
        if (flags.from) {
          const [session, { approveExported }] = await Promise.all([openSession(command), import('../remote.ts')]);
          process.exitCode = await approveExported(session, flags.from, plan, flags.branch);
          return;
        }
        const [session, { approveAndReport }] = await Promise.all([openSession(command), import('../deciding.ts')]);
        process.exitCode = await approveAndReport(session, plan, {
          ...selectorOf(flags),
          shapes: flags.shape,
          unsafe: flags.unsafe,
          branch: flags.branch,
        });
      },
    );
}
