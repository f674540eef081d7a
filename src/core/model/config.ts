// The schema of remedy.config.json.
import { z } from 'zod';
import { DURATION } from '../duration.ts';
import { FORGE_KINDS, SPLIT_KEYS } from './review.ts';

const text = z.string().trim().min(1);
const count = z.int().min(1);
const duration = text.regex(DURATION, 'It must be a whole number with s, m, h, d or w, such as 90m');

/** The settings of long campaigns. They say when and where plans are offered, so no plan binds them. */
export const campaignSettings = {
  review: z.boolean().describe('Present each plan on a branch, and as a pull request where there is a forge'),
  remote: text.regex(/^[^-]/).describe('The git remote whose forge holds the reviews'),
  forge: z.enum([...FORGE_KINDS, 'none']).describe("The kind of the remote's forge; none keeps the branches local"),
  bots: z.array(text).describe('Forge accounts that never count as a person'),
  split: z.array(z.enum(SPLIT_KEYS)).describe('Offer one plan for each owner, rule, directory or fix'),
  maxFixes: count.describe('The most fixes in one plan'),
  maxFiles: count.describe('The most files in one plan'),
  maxOpen: count.max(500).describe('How many plans or reviews may be open at once'),
  perHour: count.describe('How many plans or reviews may be opened in an hour'),
  poll: duration.describe('How often an open review is looked at'),
  remindAfter: duration.describe('Remind the reviewers each time that this has passed'),
  expireAfter: duration.describe('Close a review that has been open for this long'),
  webhook: z.url({ protocol: /^https?$/ }).describe('A URL that notices are posted to'),
  every: duration.describe('Scan again on this schedule'),
  once: z.boolean().describe('With review: do what is due on the forge, and end'),
  decisions: text.describe('A file of exported decisions to read before scanning'),
  signers: text.describe('An allowed-signers file to trust for those decisions, where no approvers are set'),
  repos: text.describe('A file that lists the repositories to run over'),
  window: count.max(100).describe('How many repositories are worked on at once'),
};

const texts = z.array(text);
// A longer timer would overflow and fire at once.
const seconds = z
  .number()
  .positive()
  .max(7 * 24 * 3600);

/** remedy.config.json. The flags of `run` have the same names. */
export const ConfigSchema = z
  .strictObject({
    $schema: z.string(),
    scanners: texts.describe('Commands that print a report, rerun in a scratch copy until no fix is left'),
    fixers: texts.describe('Commands that edit files in place, run in a scratch copy'),
    setup: text.describe('A command that installs the dependencies in a scratch copy, in place of copying them'),
    docs: z.boolean().describe('Run the documentation audit as a scanner and as a check'),
    since: text.describe('The revision that the audit compares citations with'),
    ignoreDocs: texts.describe('Files, folders or globs that the audit passes over'),
    interpreter: text.describe('A command that is asked about findings with no fix: JSON in, JSON out'),
    checks: texts.describe('Commands that print a report, run in a scratch copy before and after the change'),
    baseline: z.enum(['delta', 'absolute']).describe('Whether only new errors veto a fix, or any error'),
    allOrNothing: z.boolean().describe('When a check or gate fails, land nothing and seek no culprit'),
    // Each run adds some 24 events to a workflow's history, which Temporal ends at 51,200.
    searchRuns: z.int().min(2).max(1000).describe('How many runs a search for culprits may take'),
    searchSeconds: seconds.describe('Seconds of runs after which a search for culprits settles'),
    absent: texts.describe('Names that the verification at the end is to find nowhere'),
    sdd: z.boolean().describe('Whether `sdd check` is a check of every change'),
    executor: text.describe('A command that executes a reopened task in a scratch copy'),
    regressionTest: text.describe('A command that runs the regression test that {files} stands for'),
    gates: texts.describe('Commands that must exit 0 on the real tree after the write'),
    timeout: seconds.describe('Seconds that one command may run'),
    sourceRoot: text.describe('The folder that the reports were made in'),
    reportRevision: text.describe('The commit that the reports were made on'),
    changed: z.boolean().describe('Plan only the files changed on this branch'),
    changedSince: text.describe('The branch or commit that this branch is compared with; implies changed'),
    unsafe: z.boolean().describe('Also plan unsafe fixes and suggestions'),
    independent: z.boolean().describe("Let the parts of a patch or of a fixer's run land one by one"),
    rules: texts.describe('Plan only these rules'),
    paths: texts.describe('Plan only these files, folders or globs'),
    ids: texts.describe('Plan only these findings or remediations'),
    allowedRoots: texts.min(1).describe('The folders that fixes may write in'),
    protected: texts.describe('Files, folders or globs that no fix may change'),
    generated: z.array(z.strictObject({ paths: texts, generator: text })).describe('Files that a generator writes'),
    approvers: text.describe('An allowed-signers file that lists who may decide'),
    quorum: z.int().min(1).describe('How many approvers must approve a fix'),
    ...campaignSettings,
  })
  .partial();

export type Config = z.infer<typeof ConfigSchema>;
