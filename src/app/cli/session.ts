import { type Command, Option } from 'commander';
import type { Selector } from '../../core/model/request.ts';
import type { Project } from '../api/project.ts';
import { EXIT } from './exit.ts';
import { inline, paint, shellWord, toJson } from './terminal.ts';

// These are summed up in the result, or tell a person nothing while they wait.
const QUIET_EVENTS = new Set([
  'offered',
  'done',
  'step-failed',
  'decision-refused',
  'gate-started',
  'abandoned',
  'review-held',
  'resolved',
]);

/** One run of a command: its project, and how it prints. */
export interface Session {
  project: Project;
  json: boolean;
  /** Prints the value with --json, and otherwise the text. */
  print(value: unknown, text: () => string | Promise<string>): Promise<void>;
  /** A command line that continues in the same repository. */
  commandLine(...words: string[]): string;
}

function showProgress({ type, summary, data }: Parameters<Project['onProgress']>[0]): void {
  // Each trial of a search has a line of its own.
  if ((type === 'written' || type === 'rolled-back') && data?.trial) return;
  if (QUIET_EVENTS.has(type) && !(type === 'gate-started' && process.stderr.isTTY)) return;
  console.error(paint('dim', inline(type === 'step-retrying' ? `Trying again: ${summary}` : summary), process.stderr));
}

export async function openSession(command: Command): Promise<Session> {
  const { C: directory, json = false } = command.optsWithGlobals<{ C?: string; json?: boolean }>();
  const { Project } = await import('../api/project.ts');
  return {
    project: new Project({ directory, onProgress: showProgress }),
    json,
    async print(value, text) {
      const output = json ? toJson(value) : await text();
      if (output) process.stdout.write(`${output}\n`);
    },
    commandLine: (...words) => ['remedy', ...(directory ? ['-C', directory] : []), ...words].map(shellWord).join(' '),
  };
}

/** For commands that only read: says so when the checkout may hold bytes that have not passed the gates. */
export async function openReadingSession(command: Command): Promise<Session> {
  const session = await openSession(command);
  const { openJournalOf } = await import('../api/queries/status.ts');
  const journal = openJournalOf(session.project, session.project.root);
  if (journal) {
    const next = session.commandLine('wait', journal.campaign);
    console.error(
      `A journal is open: ${journal.plan} is in the middle of a write. \`${next}\` finishes it or rolls it back.`,
    );
  }
  return session;
}

/** While `work` runs, Ctrl-C cancels the campaign and waits for the rollback. A second one leaves that to the engine. */
export async function cancellable<T>(
  { project }: Session,
  campaign: () => string | undefined,
  work: () => Promise<T>,
): Promise<T> {
  let cancelling: Promise<unknown> | undefined;
  const interrupt = (): void => {
    const id = campaign();
    if (!id) process.exit(EXIT.interrupted);
    if (cancelling) {
      // The request must be out before this process goes, or the fixes would land after all.
      void cancelling.finally(() => process.exit(EXIT.interrupted));
      return;
    }
    console.error('\nCancelling and restoring the files. Press Ctrl-C again to leave that to the engine.');
    cancelling = import('../api/commands/follow.ts')
      .then(({ requestCancel }) => requestCancel(project, id))
      .catch(console.error);
  };
  process.on('SIGINT', interrupt);
  try {
    return await work();
  } finally {
    process.off('SIGINT', interrupt);
  }
}

/** An option that may be given several times. */
export function repeatable(flags: string, description: string): Option {
  return new Option(flags, description).argParser((value: string, earlier: string[] = []) => [...earlier, value]);
}

export interface SelectionFlags {
  rule?: string[];
  path?: string[];
  id?: string[];
}

export function withSelection(command: Command): Command {
  return command
    .addOption(repeatable('--rule <rule>', 'only this rule (repeatable)'))
    .addOption(repeatable('--path <path>', 'only this file, folder or glob (repeatable)'))
    .addOption(repeatable('--id <id>', 'only this finding or remediation (repeatable)'));
}

export const selectorOf = ({ rule, path, id }: SelectionFlags): Partial<Record<keyof Selector, string[]>> => ({
  rules: rule,
  paths: path,
  ids: id,
});
