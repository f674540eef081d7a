// Works out which lines of one version of a file are which lines of another, after edits that nobody recorded.
import { sha256 } from '../hash.ts';
import type { Outline } from './outline.ts';

type Occurrences = Map<string, number[]>;

const occurrencesIn = ({ hashes }: Outline): Occurrences => Map.groupBy(hashes.keys(), (at) => hashes[at] as string);

/** For each line, the nearest landmarks above and below it. */
function landmarksAround({ hashes }: Outline, isLandmark: (hash: string) => boolean): string[] {
  const landmarks = hashes.map((hash) => (hash && isLandmark(hash) ? hash : ''));
  let nearest = '';
  const above = landmarks.map((hash) => (nearest = hash || nearest));
  nearest = '';
  const below = landmarks.toReversed().map((hash) => (nearest = hash || nearest));
  return above.map((hash, line) => `${hash}/${below[hashes.length - 1 - line]}`);
}

/** For each line, a hash of the less indented lines that it stands under: its function, class or key. */
function scopesOf({ hashes, indents }: Outline): string[] {
  const open: { indent: number; scope: string }[] = [];
  return hashes.map((hash, line) => {
    const indent = indents[line] as number;
    while (hash && (open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const scope = open.at(-1)?.scope ?? '';
    if (hash) open.push({ indent, scope: scope ? sha256(scope + hash).slice(0, 16) : hash });
    return scope;
  });
}

/** Ways to tell identical lines apart, the most telling first. An empty key tells nothing. */
function cluesOf(outline: Outline, counts: (hash: string) => number[]): ((line: number) => string)[] {
  const near = landmarksAround(outline, (hash) => counts(hash).every((count) => count <= 1));
  const lasting = landmarksAround(outline, (hash) => counts(hash).every((count) => count === 1));
  const scopes = scopesOf(outline);
  return [
    (line) => `${scopes[line]} ${near[line]}`,
    (line) => near[line] as string,
    (line) => `${scopes[line]} ${lasting[line]}`,
    (line) => lasting[line] as string,
    (line) => scopes[line] as string,
  ];
}

export class Alignment {
  private readonly old: Outline;
  private readonly now: Outline;
  private readonly occurrences: [Occurrences, Occurrences];
  private readonly successors = new Map<number, number[][]>();
  private clues?: ((line: number) => string)[][];

  constructor(old: Outline, now: Outline) {
    this.old = old;
    this.now = now;
    this.occurrences = [occurrencesIn(old), occurrencesIn(now)];
  }

  /**
   * Every line that an old line may have become: none when it was changed or deleted, several when it cannot be told
   * from its twins. They come in groups, and twins share the very same arrays.
   */
  of(line: number): number[][] {
    const hash = this.old.hashes[line];
    if (hash !== undefined && !this.successors.has(line)) this.pair(hash);
    return this.successors.get(line) ?? [];
  }

  private pair(hash: string): void {
    let [olds = [], news = []] = this.occurrences.map((occurrences) => occurrences.get(hash));
    const link = (line: number, group: number[]): unknown => this.successors.getOrInsert(line, []).push(group);
    for (const line of olds) this.successors.set(line, []);

    const [oldClues = [], newClues = []] = news.length && olds.length + news.length > 2 ? this.allClues() : [];
    oldClues.forEach((clue, level) => {
      const before = Map.groupBy(olds, clue);
      const after = Map.groupBy(news, newClues[level] as typeof clue);
      for (const [key, from] of before) {
        const to = key && after.get(key);
        if (!to) continue;
        for (const [index, line] of from.entries()) link(line, from.length === to.length ? [to[index] as number] : to);
        // The side with more lines has some that went to, or came from, another place.
        if (from.length <= to.length) before.delete(key);
        if (to.length <= from.length) after.delete(key);
      }
      const leftIn = (groups: typeof before): number[] => [...groups.values()].flat().sort((a, b) => a - b);
      olds = leftIn(before);
      news = leftIn(after);
    });
    if (news.length) for (const line of olds) link(line, news);
  }

  private allClues(): ((line: number) => string)[][] {
    const counts = (hash: string): number[] => this.occurrences.map((each) => each.get(hash)?.length ?? 0);
    this.clues ??= [cluesOf(this.old, counts), cluesOf(this.now, counts)];
    return this.clues;
  }
}
