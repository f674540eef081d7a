import { type Command, InvalidArgumentError, Option } from 'commander';
import { repeatable } from './session.ts';

function count(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('It must be a whole number, 1 or more.');
  return Number(value);
}

const keys = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value.split(/[\s,]+/).filter(Boolean),
];

/** The flags of `run` that make a campaign a long one. */
export function withCampaignFlags(command: Command): Command {
  const bots = repeatable('--bot <account>', 'a forge account that never counts as a person (repeatable)');
  bots.attributeName = () => 'bots';
  return command
    .optionsGroup('Reviews and long campaigns:')
    .option('--review', 'present each plan on a branch, and as a pull request where there is a forge')
    .option('--remote <name>', 'the git remote whose forge holds the reviews (default: origin)')
    .option('--forge <kind>', 'github, gitea, forgejo, or none to keep the branches local')
    .addOption(bots)
    .addOption(
      new Option('--split <keys>', 'one plan for each owner, rule, directory or fix; combine with commas').argParser(
        keys,
      ),
    )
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
