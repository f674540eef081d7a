// Finds the fixes that a failure's output points at.
import path from 'node:path';
import { type FixSet, Lines, numbersOf, type PlanContent } from '../../core/index.ts';
import { footprintsOf, pathsOf, render } from '../render.ts';

/** The fixes that a failure points at. */
export interface Suspects {
  onLines: readonly number[];
  inFiles: readonly number[];
  /** In the files of further errors, which later rounds of the search will trace. */
  inOtherFiles?: readonly number[];
}

/** Files that a failure names, each with its one-based lines as they were during that run. */
export type Mentions = ReadonlyMap<string, readonly number[]>;

const NAME_CHARACTER = /[\p{L}\p{N}_.-]/u;
const NAME_GOES_ON = /^\.?[\p{L}\p{N}_-]/u;
// a.js:12, a.ts(12,3), "a.py", line 12, a.php on line 12
const LINE_AFTER_NAME = /^(?::|\(|["']?,? (?:on )?line )(\d+)/;

/** How many of a file's last path segments the text ends in. Zero when the text puts it in another folder. */
function segmentsMatched(text: string, end: number, file: string): number {
  const segments = file.split('/');
  for (let count = segments.length; count > 0; count--) {
    const tail = segments.slice(-count).join('/');
    const before = text.slice(Math.max(0, end - tail.length - 2), end - tail.length);
    if (!text.endsWith(tail, end) || NAME_CHARACTER.test(before.at(-1) ?? '')) continue;
    return count === segments.length || !before.endsWith('/') || before === './' ? count : 0;
  }
  return 0;
}

/** The files, of those given, that a command's output names by an absolute, relative or bare name. */
export function mentionsIn(output: string, files: Iterable<string>): Mentions {
  const mentions = new Map<string, number[]>();
  for (const [name, namesakes] of Map.groupBy(files, (file) => path.posix.basename(file))) {
    for (let at = output.indexOf(name); at !== -1; at = output.indexOf(name, at + 1)) {
      const end = at + name.length;
      const after = output.slice(end, end + 24);
      if (NAME_GOES_ON.test(after)) continue;
      const byLength = Map.groupBy(namesakes, (file) => segmentsMatched(output, end, file));
      byLength.delete(0);
      const line = LINE_AFTER_NAME.exec(after)?.[1];
      for (const file of byLength.get(Math.max(...byLength.keys())) ?? [])
        mentions.getOrInsert(file, []).push(...(line ? [Number(line)] : []));
    }
  }
  return mentions;
}

/** The selected fixes in the named files, and those of them that wrote on the named lines. */
export function suspectsAt(plan: PlanContent, selection: FixSet, mentions: Mentions): Suspects {
  const inFiles = plan.fixes.filter((fix) => selection.has(fix.n) && pathsOf(fix).some((file) => mentions.has(file)));
  const hasLines = [...mentions.values()].some((lines) => lines.length);
  const footprints = footprintsOf(plan, selection);
  const onLines = (hasLines ? render(plan, selection) : []).flatMap(({ path: file, newPath, after, map }) => {
    const numbers = [...new Set(mentions.get(newPath ?? file))];
    if (!numbers.length || !after) return [];
    const lines = new Lines(after.bytes);
    const back = map.invert();
    const named = numbers.map((line) => back.follow(lines.rangeOf(line - 1)));
    return footprints(file).filter((edit) => named.some(({ start, end }) => edit.start < end && start <= edit.end));
  });
  return { onLines: numbersOf(onLines), inFiles: numbersOf(inFiles) };
}
