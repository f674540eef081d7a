import { z } from 'zod';
import { campaignSettings } from './campaign-config.ts';

const text = z.string().trim().min(1);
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
