// Declares every command, in the order of the help. What a command does is in actions/.
import { type Command, Option } from 'commander';
import { ACTIONS, GROUPINGS, OUTCOMES } from '../../core/index.ts';
import {
  choice,
  port,
  repeatable,
  SELECTING,
  withFixSelection,
  withPlanSelection,
  withRunFlags,
  withSelection,
} from './flags.ts';

/** A command loads only its own code, so that it starts quickly. */
const ACTION_FILES = {
  run: () => import('./actions/run.ts'),
  follow: () => import('./actions/follow.ts'),
  status: () => import('./actions/status.ts'),
  read: () => import('./actions/read.ts'),
  approve: () => import('./actions/approve.ts'),
  decisions: () => import('./actions/decisions.ts'),
  records: () => import('./actions/records.ts'),
  examine: () => import('./actions/examine.ts'),
  sdd: () => import('./actions/sdd.ts'),
  serve: () => import('./actions/serve.ts'),
  upkeep: () => import('./actions/upkeep.ts'),
};
type ActionFiles = { [File in keyof typeof ACTION_FILES]: Awaited<ReturnType<(typeof ACTION_FILES)[File]>> };

/** An action gets the session, the arguments and the flags. It returns the exit status, unless that is 0. */
function action<File extends keyof ActionFiles>(file: File, name: keyof ActionFiles[File]) {
  return async (...args: unknown[]): Promise<void> => {
    const [{ Session }, actions] = await Promise.all([import('./session.ts'), ACTION_FILES[file]()]);
    const session = new Session((args.pop() as Command).optsWithGlobals());
    const act = (actions as ActionFiles[File])[name] as (...values: unknown[]) => Promise<number | undefined>;
    process.exitCode = await act(session, ...args);
  };
}

/** Adds a command. `usage` is its name with its arguments; `description` is for its own help, where it says more. */
function adding(parent: Command): (usage: string, summary: string, description?: string) => Command {
  return (usage, summary, description = summary) => parent.command(usage).summary(summary).description(description);
}

function declareCampaigns(program: Command): void {
  const add = adding(program);
  const running =
    'Starts a campaign and shows its plan. At a terminal it asks; elsewhere it prints the next command and exits 3.';
  withRunFlags(add('run', 'start a campaign and show its plan', running))
    .argument('[report...]', 'report files, or - for standard input')
    .action(action('run', 'run'));
  withFixSelection(add('list [campaign]', 'list findings with their outcomes'))
    .addOption(choice('--outcome <outcome...>', 'only these outcomes', OUTCOMES))
    .action(action('read', 'list'));
  add('show <id>', 'show a campaign, plan, finding or remediation whole').action(action('read', 'show'));
  withPlanSelection(add('diff', 'print the patch that approving the plan would apply'))
    .addOption(new Option('--since <token>', 'only what differs from that version of the plan').conflicts(SELECTING))
    .action(action('read', 'diff'));
  add('groups', "group a plan's fixes by the shape of the change, the odd ones first")
    .argument('[plan]', "the plan's token (default: those that wait in the latest campaign)")
    .addOption(choice('--by <grouping>', 'what to group by', GROUPINGS).default('shape'))
    .action(action('read', 'groups'));

  withPlanSelection(add('approve', 'sign an approval of the plan, and follow it until the fixes have landed'))
    .option('--branch', 'put the fixes on a branch and open a pull request, and leave the checkout alone')
    .action(action('approve', 'approve'));
  const rejecting =
    "Signs a rejection. A finding's id suppresses the finding; a remediation's id only that correction.";
  withFixSelection(add('reject [id...]', 'sign a rejection, which later campaigns remember', rejecting))
    .requiredOption('--reason <reason>', 'not-a-divergence, wrong-fix, code-should-change or out-of-scope')
    .option('--campaign <id>', 'the campaign to select from')
    .action(action('decisions', 'reject'));
  const decisions = withSelection(add('decisions', 'list the standing rejections and vetoes'))
    .option('--signed', 'list every signed decision instead, with its signature in --json')
    .action(action('decisions', 'list'));
  adding(decisions)('export', 'print the signed decisions as JSON, for `decisions import` on another machine').action(
    action('decisions', 'exportAll'),
  );
  adding(decisions)('import', 'verify exported decisions and honour them here')
    .argument('<file>', 'an export, or - for standard input')
    .option('--signers <file>', 'an allowed-signers file to trust, where the settings list no approvers')
    .action(action('decisions', 'importAll'));
  withSelection(
    add('withdraw [id...]', 'sign a withdrawal of rejections, so that their findings are offered again'),
  ).action(action('decisions', 'withdraw'));
  withSelection(add('forget [id...]', 'forget vetoes, so that their fixes are offered again')).action(
    action('decisions', 'forget'),
  );

  add('status [campaign]', 'show where a campaign stands')
    .option('--all', "list this repository's campaigns")
    .addOption(choice('--by <key>', 'show the burn-down', ['rule', 'owner', 'repository']).conflicts('all'))
    .addOption(choice('--format <format>', "the burn-down's format", ['table', 'csv', 'markdown']).conflicts('all'))
    .action(action('status', 'status'));
  add('wait [campaign]', 'follow a campaign until it ends or needs a person').action(action('follow', 'wait'));
  add('cancel [campaign]', 'stop a campaign, and roll back a write in progress').action(action('follow', 'cancel'));
  add('pause [campaign]', 'open, rebuild, remind and expire nothing, and skip scheduled scans').action(
    action('follow', 'pause'),
  );
  add('resume [campaign]', 'go on after a pause').action(action('follow', 'resume'));
  add('retry [series]', 'run the repositories of a series that failed again').action(action('follow', 'retry'));
  withSelection(add('undo [campaign]', 'take back what a campaign landed, keeping later edits'))
    .addOption(repeatable('--gate <command>', 'a command that must exit 0 afterwards', 'gates'))
    .option('--plan', 'only plan it, to be reviewed and approved like any plan')
    .action(action('run', 'undo'));
}

function declareRecords(program: Command): void {
  const add = adding(program);
  add('history [id]', 'show the timeline of a campaign, plan, finding or remediation')
    .option('--export [file]', "write the campaign's signed audit record, to standard output if no file is named")
    .option('--verify <file>', 'check an exported record, offline')
    .option('--approvers <file>', 'with --verify: the allowed-signers file to trust')
    .action(action('records', 'history'));
  add('report [campaign]', 'write a campaign as one HTML file, or as SARIF for a code-scanning dashboard')
    .addOption(choice('--format <format>', 'by default sarif for a .sarif or .json file, else html', ['html', 'sarif']))
    .option(
      '-o, --output <file>',
      'the file to write, or - for standard output (default: remedy-CAMPAIGN.html or .sarif)',
    )
    .action(action('records', 'report'));
  add('export', 'print a plan as a file for an approver on another machine')
    .argument('<plan>', "the plan's token")
    .action(action('records', 'plan'));
  add('ui', 'serve the review page on this machine, and print its address')
    .option('--port <port>', 'the port to listen on (default: a free one)', port)
    .action(action('serve', 'ui'));
}

function declareExaminations(program: Command): void {
  const add = adding(program);
  const checking = 'Runs the checks on the checkout and on a revision, and exits 1 on new errors. It writes nothing.';
  add('check', 'fail on errors that were introduced since a revision', checking)
    .requiredOption('--since <revision>', 'the commit to compare with; of a branch, where HEAD left it')
    .addOption(repeatable('--check <command>', 'a command that prints a report', 'checks'))
    .addOption(repeatable('--scan <command>', 'a scanner, which is also a check', 'scanners'))
    .option('--docs', 'also run the documentation audit')
    .option('--baseline <kind>', 'delta: only new errors fail (default); absolute: any error does')
    .option('--timeout <seconds>', 'how long one command may run (default: 1800)', Number)
    .action(action('examine', 'check'));
  const auditing = 'Finds links, paths, scripts and exports in the documents that no longer hold. It changes nothing.';
  add('audit', 'find the references in Markdown and MDX that no longer hold', auditing)
    .argument('[path...]', 'report only on these files, folders or globs')
    .option('--since <rev>', 'the revision that citations resolved at (default: the merge base)')
    .option('--coverage', 'print what was and was not analysed, in place of the findings')
    .action(action('examine', 'audit'));
  const handing = 'Prints an AgentHandoffV1 for a file or folder. With no path, it prints an index of them.';
  add('handoff [path]', 'tell a coding agent where to start, what to read, where to edit and what to run', handing)
    .option('--caveats', 'add pending findings, analysed revisions and coverage, which legacy readers refuse')
    .action(action('examine', 'handoff'));
  add('mcp', 'serve the Model Context Protocol on standard input and output; no tool approves or rejects').action(
    action('serve', 'mcp'),
  );
  const verifying =
    'Asks the questions that could overturn a claim. It changes nothing, and exits 1 on a correction request.';
  add('verify [campaign]', 'test what a campaign claims, or that a name is gone', verifying)
    .addOption(repeatable('--absent <name>', 'claim that this name no longer occurs'))
    .addOption(repeatable('--path <path>', 'claim it only of this file, folder or glob', 'paths'))
    .action(action('examine', 'verify'));
}

function declareSpecDriven(program: Command): void {
  const add = adding(adding(program)('sdd', 'check and fix a spec-driven repository'));
  add('check', 'check that specs, tickets, trackers and headers agree')
    .argument('[path...]', 'report only on these files, folders or globs')
    .option('--since <rev>', 'source files changed since this revision need a header (default: uncommitted ones)')
    .action(action('sdd', 'check'));
  add('fix', 'plan direct fixes, spec updates and task reopens, and dispatch the tasks once that is approved')
    .argument('[findings...]', "reports, audit lines or Markdown lists, or - for standard input (default: the check's)")
    .option('--executor <command>', 'the command that executes a reopened task in a scratch copy')
    .option('--test <command>', 'the command that runs a regression test, which {files} stands for')
    .option('--interpreter <command>', 'a command that is asked for root causes')
    .addOption(repeatable('--gate <command>', 'a command that must exit 0 after each write', 'gates'))
    .option('--source-root <dir>', 'the folder that a report was made in')
    .option('--again', "take what the last cycle's final check handed back")
    .action(action('sdd', 'fix'));
  add('edit', 'drop, reclassify or annotate lines of the plan, which gives it a new token')
    .argument('<line...>', 'labels or numbers, such as F-03 or 3')
    .option('--drop', 'leave the finding out')
    .addOption(choice('--as <action>', 'classify it anew', ACTIONS))
    .addOption(repeatable('--task <task>', 'reopen this task or ticket file in place of the owners', 'tasks'))
    .option('--cause <text>', 'why the mistake was made')
    .option('--gap <text>', 'what the spec lacked')
    .option('--spec <text>', 'the text to add to the spec')
    .option('--spec-file <path>', "the spec to add it to, from the repository's root")
    .option('--test <name>', "the regression test's name")
    .option('--test-file <path>', "the regression test's file, from the repository's root")
    .option('--replace <text>', "the new text of the finding's line")
    .option('--note <text>', 'a note for the executor')
    .option('--campaign <id>', 'the cycle to edit (default: the latest)')
    .action(action('sdd', 'edit'));
  add('status [campaign]', "show a cycle's plan, or what it has done").action(action('sdd', 'status'));
}

function declareUpkeep(program: Command): void {
  const add = adding(program);
  add('init', "write remedy.config.json from the project's linters and test script").action(action('upkeep', 'init'));
  const switching =
    'Shows the key that signs your decisions. Given a passphrase or hardware SSH key, switches to it and retires the old one.';
  add('key', 'show the key that signs your decisions, or switch to another', switching)
    .argument('[file]', 'a private key, or the public key of one that your SSH agent holds')
    .action(action('upkeep', 'key'));
  add('prune', 'delete the saved originals of campaigns that have ended')
    .option('--older-than <days>', 'only those that ended this many days ago', '30')
    .action(action('upkeep', 'prune'));
  const serving =
    'Runs the engine in the foreground. With --repos and the other flags of a `run` on the same cluster, it shares that list.';
  withRunFlags(add('serve', 'run the engine in the foreground', serving))
    .option('--metrics <address>', 'serve Prometheus metrics on this port of loopback, or HOST:PORT')
    .action(action('serve', 'engine'));
  add('stop', 'stop the engine; its campaigns resume at the next command').action(action('serve', 'stop'));
  add('doctor', 'diagnose the set-up').action(action('upkeep', 'doctor'));
}

export function declareCommands(program: Command): void {
  for (const declare of [declareCampaigns, declareRecords, declareExaminations, declareSpecDriven, declareUpkeep])
    declare(program);
}
