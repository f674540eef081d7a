import type { Command } from 'commander';
import { EXIT } from '../exit.ts';
import { openReadingSession } from '../session.ts';

export function register(program: Command): void {
  program
    .command('audit')
    .summary('find the references in Markdown and MDX that no longer hold')
    .description('Finds links, paths, scripts and exports in the documents that no longer hold. It changes nothing.')
    .argument('[path...]', 'report only on these files, folders or globs')
    .option('--since <rev>', 'the revision that citations resolved at (default: the merge base)')
    .option('--coverage', 'print what was and was not analysed, in place of the findings')
    .action(async (paths: string[], { since, coverage }: { since?: string; coverage?: boolean }, command: Command) => {
      const [session, { audit }, { auditText, coverageText, gapsText }] = await Promise.all([
        openReadingSession(command),
        import('../../api/queries/audit.ts'),
        import('../views/audit.ts'),
      ]);
      const result = audit(session.project, { since, paths });
      const records = result.findings.map(({ record }) => record);
      if (coverage) await session.print(result.coverage, () => coverageText(result.coverage));
      else {
        const sinceFlag = since ? ['--since', since] : [];
        await session.print(records, () => auditText(result, session.commandLine('run', '--docs', ...sinceFlag)));
        console.error(gapsText(result.coverage));
      }
      const fails = records.some(({ severity, routing }) => severity === 'error' && routing === 'proposed');
      process.exitCode = fails ? EXIT.halted : EXIT.done;
    });
}
