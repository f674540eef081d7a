// The flags that several commands share, and the flags of `run`.
import { type Command, InvalidArgumentError, Option } from 'commander';

/** An option that may be given several times. With `name`, its values arrive under the library's name for them. */
export function repeatable(flags: string, description: string, name?: string): Option {
  const option = new Option(flags, `${description} (repeatable)`);
  if (name) option.attributeName = () => name;
  return option.argParser((value: string, earlier: string[] = []) => [...earlier, value]);
}

export const choice = (flags: string, description: string, choices: readonly string[]): Option =>
  new Option(flags, description).choices(choices);

function count(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('It must be a whole number, 1 or more.');
  return Number(value);
}

function seconds(value: string): number {
  if (!(Number(value) > 0)) throw new InvalidArgumentError('It must be a number of seconds.');
  return Number(value);
}

export function port(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > 65_535) throw new InvalidArgumentError('It must be a port number.');
  return Number(value);
}

const words = (value: string, earlier: string[] = []): string[] => earlier.concat(value.match(/[^\s,]+/g) ?? []);

export function withSelection(command: Command): Command {
  return command
    .addOption(repeatable('--rule <rule>', 'only this rule', 'rules'))
    .addOption(repeatable('--path <path>', 'only this file, folder or glob', 'paths'))
    .addOption(repeatable('--id <id>', 'only this finding or remediation', 'ids'));
}

export const withFixSelection = (command: Command): Command =>
  withSelection(command).addOption(
    repeatable('--shape <id>', 'only fixes of this shape, as `groups` lists them', 'shapes'),
  );

export const SELECTING = ['rules', 'paths', 'ids', 'shapes'];

/** A plan file holds no findings to select by, so it is read and approved whole. */
export function withPlanSelection(command: Command): Command {
  const from = new Option('--from <file>', 'take the plan from an exported file, which is checked against the token');
  return withFixSelection(command)
    .argument('<plan>', "the plan's token")
    .option('--unsafe', 'include fixes that moved and were not confirmed')
    .addOption(from.conflicts([...SELECTING, 'unsafe', 'since']));
}

export function withRunFlags(command: Command): Command {
  return withSelection(command)
    .addOption(repeatable('--scan <command>', 'a command that prints a report, rerun until no fix is left', 'scanners'))
    .addOption(repeatable('--fixer <command>', 'a command that edits in place, run in a scratch copy', 'fixers'))
    .option('--docs', 'run the documentation audit as a scanner and as a check')
    .option('--since <rev>', 'the revision that --docs compares citations with (default: the merge base)')
    .option('--interpreter <command>', 'a command that is asked about findings with no fix: JSON in, JSON out')
    .option('--setup <command>', 'installs the dependencies in the scratch copy, in place of copying them')
    .addOption(repeatable('--check <command>', 'a command whose report must hold no new error', 'checks'))
    .option('--baseline <kind>', 'delta: only new errors veto (default); absolute: any error does')
    .addOption(repeatable('--gate <command>', 'a command that must exit 0 after the write', 'gates'))
    .option('--all-or-nothing', 'when a check or gate fails, land nothing and seek no culprit')
    .option('--search-runs <count>', 'how many runs a search for culprits may take (default: 200)', Number)
    .option('--search-seconds <seconds>', 'how long a search for culprits may take', seconds)
    .option('--timeout <seconds>', 'how long one command may run (default: 1800)', seconds)
    .option('--source-root <dir>', 'the folder that the report was made in')
    .option('--report-revision <rev>', 'the commit that the report was made on')
    .option('--changed', 'plan only the files changed on this branch')
    .option('--changed-since <rev>', 'the same, against this base in place of the default branch')
    .option('--independent', "let the parts of a patch or of a fixer's run land one by one")
    .addOption(repeatable('--absent <name>', 'a name that the final verification is to find nowhere'))
    .option('--unsafe', 'also plan unsafe fixes and suggestions')
    .optionsGroup('Reviews and long campaigns:')
    .option('--review', 'present each plan on a branch, and as a pull request where there is a forge')
    .option('--remote <name>', 'the git remote whose forge holds the reviews (default: origin)')
    .option('--forge <kind>', 'github, gitea, forgejo, or none to keep the branches local')
    .addOption(repeatable('--bot <account>', 'a forge account that never counts as a person', 'bots'))
    .option('--split <keys>', 'one plan for each owner, rule, directory or fix; combine with commas', words)
    .option('--max-fixes <count>', 'the most fixes in one plan', count)
    .option('--max-files <count>', 'the most files in one plan', count)
    .option('--max-open <count>', 'how many may be open at once (default: 10 reviews, 100 plans)', count)
    .option('--per-hour <count>', 'how many may be opened in an hour', count)
    .option('--poll <duration>', 'how often an open review is looked at (default: 5m)')
    .option('--remind-after <duration>', 'remind the reviewers each time that this has passed')
    .option('--expire-after <duration>', 'close a review that has been open for this long')
    .option('--webhook <url>', 'post notices to this URL')
    .option('--every <duration>', 'scan again on a schedule, such as 1d')
    .option('--once', 'with --review: do what is due on the forge, and exit')
    .option('--decisions <file>', 'read these exported decisions first')
    .option('--signers <file>', 'an allowed-signers file to trust for them, where no approvers are set')
    .option('--repos <file>', 'run over the repositories that this file lists')
    .option('--window <count>', 'how many repositories are worked on at once (default: 4)', count)
    .optionsGroup('Options:');
}
