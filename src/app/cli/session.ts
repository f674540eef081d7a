// One run of a command: its project, and how it prints.
import { Project } from '../api/project.ts';
import { openJournalOf } from '../api/queries/status.ts';
import { inline, paint, shellWord, toJson } from './terminal.ts';

// These are summed up in the result, or tell a person nothing while they wait.
const QUIET_EVENTS = ['offered', 'done', 'step-failed', 'decision-refused', 'abandoned', 'review-held', 'resolved'];

function showProgress({ type, summary, data }: Parameters<Project['onProgress']>[0]): void {
  // Each trial of a search has a line of its own.
  if ((type === 'written' || type === 'rolled-back') && data?.trial) return;
  if (QUIET_EVENTS.includes(type) || (type === 'gate-started' && !process.stderr.isTTY)) return;
  const line = type === 'step-retrying' ? `Trying again: ${summary.split('\n')[0]}` : summary;
  console.error(paint('dim', inline(line), process.stderr));
}

export class Session {
  readonly directory?: string;
  readonly json: boolean;
  private opened?: Project;

  constructor({ C, json = false }: { C?: string; json?: boolean }) {
    this.directory = C;
    this.json = json;
  }

  /** It is opened on first use, since verifying an audit record needs no ledger. */
  get project(): Project {
    this.opened ??= new Project({ directory: this.directory, onProgress: showProgress });
    return this.opened;
  }

  /** The project, for a command that only reads. It says so when the checkout may hold bytes that have not passed the gates. */
  reading(): Project {
    const journal = openJournalOf(this.project, this.project.root);
    const next = journal && `\`${this.commandLine('wait', journal.campaign)}\` finishes it or rolls it back.`;
    if (journal) console.error(`A journal is open: ${journal.plan} is in the middle of a write. ${next}`);
    return this.project;
  }

  /** Prints the value with --json, and otherwise the text. */
  print(value: unknown, text: () => string): void {
    const output = this.json ? toJson(value) : text();
    if (output) process.stdout.write(`${output}\n`);
  }

  /** A command line that continues in the same repository. */
  commandLine(...words: string[]): string {
    return ['remedy', ...(this.directory ? ['-C', this.directory] : []), ...words].map(shellWord).join(' ');
  }
}
