import type { Command } from 'commander';
import type { CheckOptions } from '../../api/queries/check.ts';
import { EXIT } from '../exit.ts';
import { openReadingSession, repeatable } from '../session.ts';

type CheckFlags = CheckOptions & { check?: string[]; scan?: string[] };

export function register(program: Command): void {
  program
    .command('check')
    .summary('fail on errors that were introduced since a revision')
    .description('Runs the checks on the checkout and on a revision, and exits 1 on new errors. It writes nothing.')
    .requiredOption('--since <revision>', 'the commit to compare with; of a branch, where HEAD left it')
    .addOption(repeatable('--check <command>', 'a command that prints a report (repeatable)'))
    .addOption(repeatable('--scan <command>', 'a scanner, which is also a check (repeatable)'))
    .option('--docs', 'also run the documentation audit')
    .option('--baseline <kind>', 'delta: only new errors fail (default); absolute: any error does')
    .option('--timeout <seconds>', 'how long one command may run (default: 1800)', Number)
    .action(async ({ check: checks, scan: scanners, ...flags }: CheckFlags, command: Command) => {
      const [session, { check }, { checkReportText }] = await Promise.all([
        openReadingSession(command),
        import('../../api/queries/check.ts'),
        import('../views/checks.ts'),
      ]);
      const report = await check(session.project, { ...flags, checks, scanners });
      await session.print(report, () => checkReportText(report));
      if (!report.passed) process.exitCode = EXIT.halted;
    });
}
