// Finds the line that a rejected or vetoed finding is on now. A spot is its place in one version of its file.
import type { PositionMap, Spot, Suppression } from '../core/index.ts';
import { Alignment } from '../core/text/alignment.ts';
import type { Outline, OutlinedText } from '../core/text/outline.ts';
import { WordFollower } from '../core/text/word-trace.ts';

// Older versions serve other branches and clones. The first is always kept.
const KEPT_VERSIONS = 8;
// How many lines of a replacement a finding is looked for in, when its own words are gone.
const WIDEST_LINES = 20;
const MOST_PAIRINGS = 400;

/** A line of the current text on which a suppressed finding would start. */
export type Placement = { suppression: Suppression; spot: Spot; line: number };

type Clue = Omit<Placement, 'line'>;
type OutlineOf = (digest: string) => Outline;

/** Identical lines cannot be told apart, so each gets every suppression that may be its own. Of very many, one is enough. */
function spread(lines: readonly number[], clues: readonly Clue[]): Placement[] {
  if (lines.length === 1) return clues.map((clue) => ({ ...clue, line: lines[0] as number }));
  const kinds = Map.groupBy(clues, ({ suppression: { outcome, rule, message, text, correction }, spot }) =>
    JSON.stringify([outcome, rule, message, text, correction?.whole, spot.from, spot.to]),
  );
  return [...kinds.values()].flatMap((alike) =>
    alike.length * lines.length <= MOST_PAIRINGS
      ? alike.flatMap((clue) => lines.map((line) => ({ ...clue, line })))
      : Array.from({ length: Math.max(lines.length, alike.length) }, (_, turn) => ({
          ...(alike[turn % alike.length] as Clue),
          line: lines[turn % lines.length] as number,
        })),
  );
}

/** Places suppressions in a text: by that very version if they know it, else by the latest whose line is still there. */
export function placementsIn(text: OutlinedText, suppressions: Suppression[], outlineOf: OutlineOf): Placement[] {
  const alignments = new Map<string, Alignment>();
  const groupsOf = ({ outline, line }: Spot): number[][] =>
    outline === text.digest
      ? [[line]]
      : alignments.getOrInsertComputed(outline, () => new Alignment(outlineOf(outline), text.outline)).of(line);

  const found = new Map<number[], Clue[]>();
  for (const suppression of suppressions) {
    const { spots } = suppression;
    const best =
      spots.find(({ outline }) => outline === text.digest) ?? spots.findLast((spot) => groupsOf(spot).length);
    for (const spot of spots.filter(({ outline }) => outline === best?.outline))
      for (const group of groupsOf(spot)) found.getOrInsert(group, []).push({ suppression, spot });
  }
  return [...found].flatMap(([lines, clues]) => spread(lines, clues));
}

/** The suppression with these spots as its latest. */
export function withSpots(suppression: Suppression, spots: readonly Spot[]): Suppression {
  const versions = Map.groupBy(suppression.spots, ({ outline }) => outline);
  const [first] = versions.keys();
  for (const [outline, own] of Map.groupBy(spots, (spot) => spot.outline)) {
    // An undo comes back to a known version, where the older spots are the more exact.
    const known = versions.get(outline);
    if (outline !== first) versions.delete(outline);
    versions.set(outline, known ?? [...new Map(own.map((spot) => [JSON.stringify(spot), spot])).values()]);
  }
  const kept = [...versions.values()].filter((_, index) => !index || index >= versions.size - KEPT_VERSIONS);
  return { ...suppression, spots: kept.flat() };
}

/** Where each placed suppression is once Remedy has made a change. */
export function spotsAfter(
  placements: readonly Placement[],
  before: OutlinedText,
  after: OutlinedText,
  map: PositionMap,
): Map<Suppression, Spot[]> {
  const trace = new WordFollower(before.bytes, after.bytes, map);
  const sameLines = new Map<string, boolean>();
  const moved = new Map<Suppression, Spot[]>();
  for (const { suppression, spot, line } of placements) {
    const [start = 0, end = 0] = [spot.from, spot.to].map((column) => before.offsetOf({ line, column }));
    if (suppression.text && trace.isGone({ start, end: start + Buffer.byteLength(suppression.text.trimEnd()) }))
      continue;
    const now = trace.follow({ start, end });
    const first = after.positionOf(now.start);
    const last = after.positionOf(now.end);
    const flagged = { start, end: start + Buffer.byteLength(suppression.text.replaceAll('\n', '\r\n')) };
    const compare = (): boolean => before.lines.textOf(line) === after.lines.textOf(first.line);
    const isSame = sameLines.getOrInsertComputed(`${line} ${first.line}`, compare);
    const rewritten = spot.rewritten || !isSame || map.changesInside(flagged) || undefined;
    for (let at = first.line; at <= Math.min(Math.max(first.line, last.line), first.line + WIDEST_LINES); at++) {
      const { start: lineStart, end: lineEnd } = after.lines.rangeOf(at);
      const from = at === first.line ? first.column : 0;
      const to = Math.max(from, at === last.line ? last.column : lineEnd - lineStart);
      moved.getOrInsert(suppression, []).push({ outline: after.digest, line: at, from, to, rewritten });
    }
  }
  return moved;
}
