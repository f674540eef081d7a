import { type Command, InvalidArgumentError } from 'commander';
import { InputError } from '../../../core/errors.ts';
import type { Config } from '../../../core/model/config.ts';
import type { RunOptions } from '../../api/commands/run.ts';
import { withCampaignFlags } from '../campaign-flags.ts';
import { cancellable, openSession, repeatable, type SelectionFlags, selectorOf, withSelection } from '../session.ts';

export type RunFlags = SelectionFlags &
  RunOptions & { check?: string[]; gate?: string[]; scan?: string[]; fixer?: string[] };

function seconds(value: string): number {
  if (!(Number(value) > 0)) throw new InvalidArgumentError('It must be a number of seconds.');
  return Number(value);
}

export function configOf({ check, gate, scan, fixer, rule, path, id, ...flags }: RunFlags): Config {
  const config = {
    ...flags,
    ...selectorOf({ rule, path, id }),
    checks: check,
    gates: gate,
    scanners: scan,
    fixers: fixer,
  };
  // A flag that was not given must not hide its twin in the config file.
  return Object.fromEntries(Object.entries(config).filter(([, value]) => value !== undefined));
}

export function register(program: Command): void {
  const run = withSelection(program.command('run'))
    .summary('start a campaign and show its plan')
    .description(
      'Starts a campaign and shows its plan. At a terminal it asks; elsewhere it prints the next command and exits 3.',
    )
    .argument('[report...]', 'report files, or - for standard input')
    .addOption(
      repeatable('--scan <command>', 'a command that prints a report, rerun until no fix is left (repeatable)'),
    )
    .addOption(repeatable('--fixer <command>', 'a command that edits in place, run in a scratch copy (repeatable)'))
    .option('--docs', 'run the documentation audit as a scanner and as a check')
    .option('--since <rev>', 'the revision that --docs compares citations with (default: the merge base)')
    .option('--interpreter <command>', 'a command that is asked about findings with no fix: JSON in, JSON out')
    .option('--setup <command>', 'installs the dependencies in the scratch copy, in place of copying them')
    .addOption(repeatable('--check <command>', 'a command whose report must hold no new error (repeatable)'))
    .option('--baseline <kind>', 'delta: only new errors veto (default); absolute: any error does')
    .addOption(repeatable('--gate <command>', 'a command that must exit 0 after the write (repeatable)'))
    .option('--all-or-nothing', 'when a check or gate fails, land nothing and seek no culprit')
    .option('--search-runs <count>', 'how many runs a search for culprits may take (default: 200)', Number)
    .option('--search-seconds <seconds>', 'how long a search for culprits may take', seconds)
    .option('--timeout <seconds>', 'how long one command may run (default: 1800)', seconds)
    .option('--source-root <dir>', 'the folder that the report was made in')
    .option('--report-revision <rev>', 'the commit that the report was made on')
    .option('--changed', 'plan only the files changed on this branch')
    .option('--changed-since <rev>', 'the same, against this base in place of the default branch')
    .option('--independent', "let the parts of a patch or of a fixer's run land one by one")
    .addOption(repeatable('--absent <name>', 'a name that the final verification is to find nowhere (repeatable)'))
    .option('--unsafe', 'also plan unsafe fixes and suggestions');
  withCampaignFlags(run).action(async (names: string[], flags: RunFlags, command: Command) => {
    const [session, { run }, { showAndDecide }, { readConfig }] = await Promise.all([
      openSession(command),
      import('../../api/commands/run.ts'),
      import('../deciding.ts'),
      import('../../../platform/settings/settings.ts'),
    ]);
    if (flags.repos ?? readConfig(session.project.root).repos) {
      if (names.length)
        throw new InputError('A report is about one repository, so --repos needs --scan or --fixer in its place');
      const [{ runOver }, { printSeries }] = await Promise.all([
        import('../../api/commands/series.ts'),
        import('../views/series.ts'),
      ]);
      process.exitCode = await printSeries(session, await runOver(session.project, configOf(flags)));
      return;
    }
    const reports = names.map((name) => (name === '-' ? { name: 'standard input', content: process.stdin } : name));
    let campaign: string | undefined;
    const onStart = (started: string): void => {
      campaign = started;
    };
    const options = { ...configOf(flags), reports, onStart };
    const summary = await cancellable(
      session,
      () => campaign,
      () => run(session.project, options),
    );
    process.exitCode = await showAndDecide(session, summary);
  });
}
