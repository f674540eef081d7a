import { FixError } from '../contracts/errors.js';
import { compareText } from '../contracts/hash.js';
import type { Change, Edit, FileOperation, Range } from '../contracts/records.js';
import { inConflict } from '../planning/reconcile.js';
import { byPositionAndOrder, sameEdit } from '../planning/weave.js';
import { checkEdit } from '../regions/apply.js';
import type { Place, ReportedFix } from '../reports/report.js';
import type { ReportFiles, SeenFile } from './report-files.js';

export function rangeIn(file: SeenFile, place: Place): Range {
  // A region carries its old text, so time says nothing against it.
  if (place.kind === 'region') return file.text.resolve(place, file.isAt(place.revision));
  if (file.freshness === 'outdated') {
    throw new FixError('stale', `${file.path} was modified after the report was written; make a new report`);
  }
  return file.text.resolve(place);
}

export const missing = (file: SeenFile): FixError => new FixError('refused', `${file.path}: there is no such file`);

function resolveOperation(operation: FileOperation, files: ReportFiles): FileOperation {
  const absent = (written: string): string => {
    const file = files.require(written);
    if (file.exists) throw new FixError('stale', `${file.path} exists already`);
    return file.path;
  };
  if (operation.kind === 'create') return { ...operation, path: absent(operation.path) };
  const file = files.require(operation.path);
  if (!file.exists) throw missing(file);
  return operation.kind === 'rename'
    ? { ...operation, path: file.path, to: absent(operation.to) }
    : { ...operation, path: file.path };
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

/** A reported fix as byte edits of real paths; undefined when it changes nothing. Throws FixError. */
export function resolveChange(fix: ReportedFix, findingPath: string, files: ReportFiles): Change | undefined {
  const operations = fix.operations?.map((operation) => resolveOperation(operation, files));
  let changes = Boolean(operations?.length);
  const edits = fix.edits.map(({ path = findingPath, place, text, order }): Edit => {
    const file = files.require(path);
    if (!file.exists && !operations?.some((operation) => operation.kind === 'create' && operation.path === file.path)) {
      throw missing(file);
    }
    const { start, end } = rangeIn(file, place);
    const edit = { path: file.path, start, end, text, order };
    checkEdit(file.text.bytes, edit);
    changes ||= file.text.bytes.toString('utf8', start, end) !== text;
    return edit;
  });
  return changes ? { edits: edits.length > 1 ? inOrder(edits) : edits, operations } : undefined;
}
