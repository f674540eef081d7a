// Runs a tool that edits files in place, and turns its changes into findings.
import { isUtf8 } from 'node:buffer';
import type { Command, FileOperation, FileState } from '../../core/index.ts';
import { FixError, isExecutable, NO_BYTES } from '../../core/index.ts';
import { lineEdits } from '../../core/text/list-diff.ts';
import type { CommandResult } from '../../platform/process/command.ts';
import { commandsFor } from '../../platform/scratch/placeholder.ts';
import type { Scratch, ScratchChange } from '../../platform/scratch/scratch.ts';
import { bytePosition } from '../reports/producers.ts';
import type { Report, ReportedEdit, ReportedFinding } from '../reports/report.ts';
import type { ReporterResult } from './reporter.ts';

const RUNNERS = new Set(['npx', 'pnpm', 'yarn', 'bunx', 'uvx', 'uv', 'npm', 'exec', 'run', 'node', 'python', 'sh']);
// Any other tool's status 1 may be a crash, as it is for an uncaught error in Node.js or Python.
const FINDINGS_REMAIN: readonly (readonly [tool: RegExp, status: number])[] = [
  [/\b(eslint|oxlint|biome|ruff|markdownlint|pre-commit|rubocop|golangci-lint|sqlfluff)\b/, 1],
  [/\b(stylelint|typos)\b/, 2],
];
const SCRIPT_LINES = 2;

/** The word that a person would call a command by. */
export function toolOf({ run }: Command): string {
  const words = run.split(/\s+/).map((word) => word.replace(/^.*\//, '').replace(/["']/g, ''));
  return words.find((word) => /^\w[\w.-]*$/.test(word) && !RUNNERS.has(word)) ?? 'command';
}

const editsBetween = (before: Buffer, after: Buffer): ReportedEdit[] =>
  lineEdits(before, after).map(({ start, end, text }) => ({ place: bytePosition(start, end), text }));

function operationsOf(path: string, before: FileState | null, after: FileState | null): FileOperation[] | undefined {
  if (!after) return [{ kind: 'delete', path }];
  const executable = isExecutable(after);
  if (!before) return [{ kind: 'create', path, executable }];
  return executable === isExecutable(before) ? undefined : [{ kind: 'mode', path, executable }];
}

export function findingOf(tool: string, root: string, { path: file, before, after }: ScratchChange): ReportedFinding {
  const path = `${root}/${file}`;
  const message = `${tool} ${before === null ? 'creates' : after === null ? 'deletes' : 'changes'} this file`;
  const finding: ReportedFinding = { tool, rule: tool, message, severity: 'warn', path, fixes: [] };
  const refused = (reason: string): ReportedFinding => ({ ...finding, setAside: { outcome: 'refused', reason } });
  if (before instanceof FixError) return refused(before.message);
  if (after instanceof FixError) return refused(`${file}: ${after.message}`);
  const old = before?.bytes ?? NO_BYTES;
  const next = after?.bytes;
  const isEdited = next && !next.equals(old);
  if (isEdited && !(isUtf8(old) && isUtf8(next))) return refused(`${file}: it is not UTF-8 text`);
  const edits = isEdited ? editsBetween(old, next) : [];
  return { ...finding, fixes: [{ edits, operations: operationsOf(path, before, after), safety: 'safe' }] };
}

/** Whether a status other than 0 only says that findings remain. A package manager prints the script that it runs. */
function onlyReports({ run }: Command, { exitCode, output }: CommandResult): boolean {
  const commands = [run, ...(output.match(/^[>$] .*/gm) ?? []).slice(0, SCRIPT_LINES)].join('\n');
  return FINDINGS_REMAIN.some(([tool, status]) => status === exitCode && tool.test(commands));
}

/** Runs a tool that edits in place, takes its changes back, and returns them as a report with a finding for each file. */
export async function runFixer(scratch: Scratch, command: Command, files: readonly string[]): Promise<ReporterResult> {
  scratch.revert();
  const tool = toolOf(command);
  let milliseconds = 0;
  let complaint: CommandResult | undefined;
  for (const batch of commandsFor(command, files)) {
    const result = await scratch.run(batch);
    milliseconds += result.milliseconds;
    if (result.exitCode !== 0) complaint = result;
    if (complaint && !onlyReports(command, complaint)) break;
  }
  const changes = scratch.revert();
  const summary = `\`${command.run}\` ${complaint?.ending}`;
  if (complaint && !(changes.length && onlyReports(command, complaint))) {
    const way = `, so its changes may be half made. If that status only means that findings remain, end the command with \`|| [ $? = ${complaint.exitCode} ]\``;
    const isDoubtful = changes.length > 0 && complaint.exitCode !== null;
    return { failure: `${summary}${isDoubtful ? way : ''}\n${complaint.output}`.trim(), milliseconds };
  }
  const reason = `${summary}, so something is left that it cannot fix`;
  const report: Report = {
    findings: changes.map((change) => ({ ...findingOf(tool, scratch.root, change), group: 'run' })),
    coverage: complaint && [{ analyzer: tool, scope: command.cwd || '.', status: 'partial', reason }],
  };
  return { reports: [report], milliseconds };
}
