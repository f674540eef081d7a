import { type Command, Option } from 'commander';
import { ACTIONS, type Action, type Amendment } from '../../../core/model/spec-driven.ts';
import type { SddFixOptions } from '../../api/commands/sdd-fix.ts';
import { EXIT } from '../exit.ts';
import { cancellable, openReadingSession, openSession, repeatable } from '../session.ts';

function registerCheck(sdd: Command): void {
  sdd
    .command('check')
    .description('check that specs, tickets, trackers and headers agree')
    .argument('[path...]', 'report only on these files, folders or globs')
    .option('--since <rev>', 'source files changed since this revision need a header (default: uncommitted ones)')
    .action(async (paths: string[], { since }: { since?: string }, command: Command) => {
      const [session, { sddCheck }, { checkText }] = await Promise.all([
        openReadingSession(command),
        import('../../api/queries/sdd-check.ts'),
        import('../views/sdd.ts'),
      ]);
      const result = sddCheck(session.project, { since, paths });
      await session.print(session.json && result.records(), () => checkText(result, session.commandLine('sdd', 'fix')));
      process.exitCode = result.findings.some(({ severity }) => severity === 'error') ? EXIT.halted : EXIT.done;
    });
}

type FixFlags = SddFixOptions & { test?: string; gate?: string[] };

function registerFix(sdd: Command): void {
  sdd
    .command('fix')
    .description('plan direct fixes, spec updates and task reopens, and dispatch the tasks once that is approved')
    .argument('[findings...]', "reports, audit lines or Markdown lists, or - for standard input (default: the check's)")
    .option('--executor <command>', 'the command that executes a reopened task in a scratch copy')
    .option('--test <command>', 'the command that runs a regression test, which {files} stands for')
    .option('--interpreter <command>', 'a command that is asked for root causes')
    .addOption(repeatable('--gate <command>', 'a command that must exit 0 after each write (repeatable)'))
    .option('--source-root <dir>', 'the folder that a report was made in')
    .option('--again', "take what the last cycle's final check handed back")
    .action(async (names: string[], { test, gate, ...flags }: FixFlags, command: Command) => {
      const [session, { sddFix }, { showCycle }] = await Promise.all([
        openSession(command),
        import('../../api/commands/sdd-fix.ts'),
        import('../sdd-deciding.ts'),
      ]);
      const findings = names.map((name) => (name === '-' ? { name: 'standard input', content: process.stdin } : name));
      const started: string[] = [];
      const options = {
        ...flags,
        regressionTest: test,
        gates: gate,
        findings,
        onStart: (id: string) => started.push(id),
      };
      const summary = await cancellable(
        session,
        () => started[0],
        () => sddFix(session.project, options),
      );
      process.exitCode = await showCycle(session, summary);
    });
}

type EditFlags = Amendment & { as?: Action; task?: string[]; campaign?: string };

function registerEdit(sdd: Command): void {
  sdd
    .command('edit')
    .description('drop, reclassify or annotate lines of the plan, which gives it a new token')
    .argument('<line...>', 'labels or numbers, such as F-03 or 3')
    .option('--drop', 'leave the finding out')
    .addOption(new Option('--as <action>', 'classify it anew').choices(ACTIONS))
    .addOption(repeatable('--task <task>', 'reopen this task or ticket file in place of the owners (repeatable)'))
    .option('--cause <text>', 'why the mistake was made')
    .option('--gap <text>', 'what the spec lacked')
    .option('--spec <text>', 'the text to add to the spec')
    .option('--spec-file <path>', "the spec to add it to, from the repository's root")
    .option('--test <name>', "the regression test's name")
    .option('--test-file <path>', "the regression test's file, from the repository's root")
    .option('--replace <text>', "the new text of the finding's line")
    .option('--note <text>', 'a note for the executor')
    .option('--campaign <id>', 'the cycle to edit (default: the latest)')
    .action(async (lines: string[], { as: action, task: tasks, campaign, ...rest }: EditFlags, command: Command) => {
      const [session, { sddEdit }, { showCycle }] = await Promise.all([
        openSession(command),
        import('../../api/commands/sdd-fix.ts'),
        import('../sdd-deciding.ts'),
      ]);
      const edit = { ...rest, ...(action && { action }), ...(tasks && { tasks }) };
      const edits = Object.fromEntries(lines.map((line) => [line, edit]));
      process.exitCode = await showCycle(session, await sddEdit(session.project, edits, campaign));
    });
}

function registerStatus(sdd: Command): void {
  sdd
    .command('status')
    .description("show a cycle's plan, or what it has done")
    .argument('[campaign]')
    .action(async (campaign: string | undefined, _flags: unknown, command: Command) => {
      const [session, { sddStatus }, { cycleText }] = await Promise.all([
        openReadingSession(command),
        import('../../api/queries/sdd-status.ts'),
        import('../views/sdd.ts'),
      ]);
      const summary = sddStatus(session.project, campaign);
      await session.print(summary, () => cycleText(session, summary));
    });
}

export function register(program: Command): void {
  const sdd = program.command('sdd').description('check and fix a spec-driven repository');
  for (const add of [registerCheck, registerFix, registerEdit, registerStatus]) add(sdd);
}
