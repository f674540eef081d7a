// Reads a unified diff as findings with fixes.
import { stripVTControlCharacters } from 'node:util';
import { counted, coverageOf, type FileOperation, isExecutable, sha256, withLf } from '../../../core/index.ts';
import type { FileDigest, Hunk, Reader, Readings, ReportedEdit, ReportedFinding, ReportedFix } from '../report.ts';
import { type FilePatch, type PatchHunk, parsePatch, unquote } from './patch-syntax.ts';
import { creationOf } from './simple.ts';

const TOOL = 'patch';
const HEADER = /^(?:diff --(?:git|cc|combined) |--- [^\n]*\n\+\+\+ )/m;
// biome-ignore lint/suspicious/noControlCharactersInRegex: the escape starts a colour
const COLOURED_HEADER = /^\x1b\[[\d;]*m(?:diff --git |--- )/m;
const MODE_HEADERS = ['old mode', 'new mode', 'new file mode', 'deleted file mode', 'index'];

const withoutPrefix = (name: string): string => name.slice(name.indexOf('/') + 1);
const statesExecutable = (mode: string | undefined): boolean => isExecutable({ mode: Number.parseInt(mode ?? '0', 8) });
const sideOf = (lines: string[], sign: string): string =>
  lines.map((line) => (line[0] === ' ' || line[0] === sign ? line.slice(1) : '')).join('');

/** With no rename, git names one file twice, so the space between the names is the one that leaves them alike. */
function gitPathOf(names: string): string {
  for (let at = names.indexOf(' '), tries = 0; at !== -1 && tries < 1000; at = names.indexOf(' ', at + 1), tries++) {
    const old = unquote(names.slice(0, at));
    const current = unquote(names.slice(at + 1));
    if (old === current) return old;
    if (withoutPrefix(old) === withoutPrefix(current)) return withoutPrefix(old);
  }
  return '';
}

/** The files that a diff's two names may mean, likeliest first. */
function pathsOf({ gitNames, headers, oldName, newName }: FilePatch): string[] {
  const named = headers.get('rename from') ?? headers.get('copy to') ?? (gitNames && gitPathOf(gitNames));
  if (named) return [named];
  if (!oldName || !newName) return [oldName?.replace(/^a\//, '') ?? newName?.replace(/^b\//, '') ?? ''];
  if (oldName === newName) return [oldName];
  const old = withoutPrefix(oldName);
  const current = withoutPrefix(newName);
  if (oldName.startsWith('a/') && newName.startsWith('b/')) return old.startsWith(current) ? [current] : [old, current];
  // As in `diff -u main.c.orig main.c`, where both exist.
  if (oldName.startsWith(newName) || oldName.endsWith(`/${newName}`)) return [newName];
  return old === current ? [oldName, old, newName] : [oldName, newName];
}

/** One edit for each run of changed lines, so that the context stays free for other fixes. */
function editsOf({ index, lines }: PatchHunk): ReportedEdit[] {
  const text = sideOf(lines, '-');
  const hasContext = lines.some((line) => line[0] === ' ');
  const addsBeside = (edge: string[]): boolean =>
    hasContext && edge.find((line) => line[0] !== '+')?.[0] === ' ' && edge[0]?.[0] === '+';
  const endsFile = lines.some((line) => !line.endsWith('\n'));
  const atStart = index === 0 && addsBeside(lines);
  const hunk: Hunk = { text, index, hasContext, atStart, atEnd: endsFile || addsBeside(lines.toReversed()) };
  const edits: ReportedEdit[] = [];
  let run: (ReportedEdit & { place: { to: number } }) | undefined;
  let at = 0;
  for (const line of lines) {
    if (line[0] !== '+') at++;
    if (line[0] === ' ') {
      run = undefined;
      continue;
    }
    if (!run) {
      run = { place: { kind: 'hunk', hunk, from: line[0] === '+' ? at : at - 1, to: at }, text: '' };
      edits.push(run);
    }
    run.place.to = at;
    if (line[0] === '+') run.text += line.slice(1);
  }
  return edits;
}

/** Two patches can change the same lines differently, and a finding's id is made from its message. */
function describe(lines: string[]): string {
  const [removed, added] = ['-', '+'].map((sign) => lines.filter((line) => line[0] === sign)) as [string[], string[]];
  const parts = [
    removed.length && `removes ${counted(removed.length, 'line')}`,
    added.length && `adds ${counted(added.length, 'line')}`,
  ];
  const digest = sha256(withLf([...removed, ...added].join(''))).slice(0, 8);
  return `Change ${digest} ${parts.filter(Boolean).join(' and ')}`;
}

function unsupported({ binary, headers }: FilePatch): string | undefined {
  if (binary) return 'the diff changes a binary file';
  if (headers.has('copy to')) return 'the diff copies a file; make it again without -C';
  const modes = MODE_HEADERS.map((name) => headers.get(name)).join(' ');
  if (/(^| )120000( |$)/.test(modes)) return 'the diff changes a symbolic link';
  return /(^| )160000( |$)/.test(modes) ? 'the diff changes a submodule' : undefined;
}

function findingsOf(file: FilePatch, path: string, group: string): ReportedFinding[] {
  const { headers, hunks } = file;
  const finding = (rule: string, message: string, fix?: Omit<ReportedFix, 'safety'>): ReportedFinding => ({
    tool: TOOL,
    rule,
    message,
    severity: 'warn',
    path,
    place: rule === 'patch' ? fix?.edits[0]?.place : undefined,
    fixes: fix ? [{ ...fix, safety: 'unlabelled' }] : [],
    selfEvident: true,
    group,
  });
  const operation = (message: string, done: FileOperation, wholeText?: string): ReportedFinding =>
    finding(`patch/${done.kind}`, message, { edits: [], operations: [done], wholeText });

  const reason = unsupported(file);
  if (reason) return [{ ...finding('patch', reason), setAside: { outcome: 'refused', reason } }];
  const lines = hunks.flatMap((hunk) => hunk.lines);
  if (file.oldName === null || headers.has('new file mode')) {
    const creation = creationOf(path, sideOf(lines, '+'), statesExecutable(headers.get('new file mode')));
    return [finding('patch/create', lines.length ? `${describe(lines)} as a new file` : 'Create the file', creation)];
  }
  if (file.newName === null || headers.has('deleted file mode'))
    return [operation('Delete the file', { kind: 'delete', path }, sideOf(lines, '-'))];
  const findings = hunks.flatMap((hunk) => {
    const edits = editsOf(hunk);
    return edits.length ? [finding('patch', describe(hunk.lines), { edits })] : [];
  });
  const to = headers.get('rename to');
  const mode = headers.get('new mode');
  if (to) findings.push(operation(`Rename the file to ${to}`, { kind: 'rename', path, to }));
  if (mode) {
    const executable = statesExecutable(mode);
    findings.push(operation(`Make the file ${executable ? '' : 'not '}executable`, { kind: 'mode', path, executable }));
  }
  return findings;
}

export const patch: Reader = {
  format: 'unified diff',
  recognises: ({ text }) => HEADER.test(text) || COLOURED_HEADER.test(text),
  read({ text }) {
    const files = parsePatch(HEADER.test(text) ? text : stripVTControlCharacters(text));
    const readings = new Map<string, Readings>();
    const digests = new Map<string, FileDigest>();
    const findings = files.flatMap((file) => {
      const paths = pathsOf(file);
      const path = paths[0] as string;
      if (paths.length > 1) readings.set(path, { paths, exclusive: false });
      const hex = /^(?!0+\.)([0-9a-f]{7,64})\.\./.exec(file.headers.get('index') ?? '')?.[1];
      if (hex && !digests.has(path)) digests.set(path, { algorithm: 'git-blob', hex });
      return findingsOf(file, path, TOOL);
    });
    const coverage = Array.from(text.matchAll(/^Only in (.+?): (.+)$/gm), ([, folder, name]) =>
      coverageOf(TOOL, `${folder}/${name}`, 'the diff names the file without its text; make it with diff -N'),
    );
    return { findings, readings, digests, coverage, fromRoot: files.some(({ gitNames }) => gitNames) };
  },
};
