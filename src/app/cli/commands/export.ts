import { type Command, Option } from 'commander';
import { openReadingSession } from '../session.ts';
import { toJson } from '../terminal.ts';

/** A plan file holds no findings to select by, so it is read and approved whole. */
export const planFileOption = (): Option =>
  new Option('--from <file>', 'take the plan from an exported file, which is checked against the token').conflicts([
    'rule',
    'path',
    'id',
    'shape',
    'unsafe',
    'since',
  ]);

export function register(program: Command): void {
  program
    .command('export')
    .description('print a plan as a file for an approver on another machine')
    .argument('<plan>', "the plan's token")
    .action(async (token: string, _flags: unknown, command: Command) => {
      const [session, { exportPlan }] = await Promise.all([
        openReadingSession(command),
        import('../../api/commands/plan-file.ts'),
      ]);
      process.stdout.write(`${toJson(exportPlan(session.project, token))}\n`);
    });
}
