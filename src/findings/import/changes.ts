// Turns a reported fix into byte edits of real files.
import { type Change, checkEdit, compareText, type Edit, type FileOperation, FixError } from '../../core/index.ts';
import { inConflict } from '../../plans/reconcile.ts';
import { byPositionAndOrder, sameEdit } from '../../plans/weave.ts';
import { spellingsOf } from '../reports/passages.ts';
import type { ReportedFix } from '../reports/report.ts';
import { withCrlf } from '../reports/source-text.ts';
import type { Placer } from './placer.ts';
import type { ReportFiles } from './report-files.ts';
import type { SeenFile } from './seen-file.ts';

const ELSEWHERE = 'if the report was made in another folder, name it with --source-root';

export const missing = ({ path }: SeenFile): FixError =>
  new FixError('refused', `${path}: there is no such file; ${ELSEWHERE}`);

function resolveOperation(operation: FileOperation, files: ReportFiles): FileOperation {
  const absent = (written: string): string => {
    const file = files.require(written);
    if (file.exists) throw new FixError('stale', `${file.path} exists already`);
    return file.path;
  };
  if (operation.kind === 'create') return { ...operation, path: absent(operation.path) };
  const file = files.require(operation.path);
  if (!file.exists) throw missing(file);
  if (operation.kind === 'rename') return { ...operation, path: file.path, to: absent(operation.to) };
  return { ...operation, path: file.path };
}

/** One fix's edits in file order. Its insertions at one offset join in the order given, and a repeated edit counts once. */
function inOrder(edits: Edit[]): Edit[] {
  const ordered: Edit[] = [];
  for (const edit of edits.sort((a, b) => compareText(a.path, b.path) || byPositionAndOrder(a, b))) {
    const last = ordered.at(-1);
    if (last?.path !== edit.path) ordered.push(edit);
    else if (edit.start === edit.end && last.start === edit.start && last.order === edit.order) last.text += edit.text;
    else if (inConflict(last, edit)) throw new FixError('refused', 'its own edits overlap');
    else if (!sameEdit(last, edit)) ordered.push(edit);
  }
  return ordered;
}

function requireWholeText(file: SeenFile, text: string): void {
  if (!file.exists) throw missing(file);
  if (spellingsOf(file.text, text).some((spelling) => spelling.equals(file.text.bytes))) return;
  throw new FixError('stale', `${file.path} no longer holds the text that the fix was made for`);
}

/** A reported fix as byte edits of real paths; undefined when it changes nothing. Throws FixError. */
export function resolveChange(fix: ReportedFix, findingPath: string, placer: Placer): Change | undefined {
  const { files } = placer;
  const operations = fix.operations?.map((operation) => resolveOperation(operation, files));
  if (fix.wholeText !== undefined) requireWholeText(files.require(findingPath), fix.wholeText);
  let changes = Boolean(operations?.length);
  const edits = fix.edits.map((reported): Edit => {
    const file = files.require(reported.path ?? findingPath);
    if (!file.exists && !operations?.some((operation) => operation.kind === 'create' && operation.path === file.path))
      throw missing(file);
    const { bytes, isText, lines } = file.text;
    const { start, end, converted } = placer.edited(file, reported.place);
    const text = converted || (reported.ownLineEnds && file.text.usesCrlf) ? withCrlf(reported.text) : reported.text;
    const edit = { path: file.path, start, end, text, order: reported.order };
    checkEdit(bytes, edit);
    if (!isText && Buffer.byteLength(text) !== text.length)
      throw new FixError('refused', 'the file is not UTF-8, so the new text cannot be written in its encoding');
    changes ||= text.length > end - start || lines.slice(start, end) !== text;
    return edit;
  });
  return changes ? { edits: edits.length > 1 ? inOrder(edits) : edits, operations } : undefined;
}
