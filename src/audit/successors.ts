import { getOrAdd, groupBy } from '../contracts/collections.js';

const COMPARED_LENGTH = 65_536;
// Past this many pairs in one commit, only identical content is followed.
const COMPARED_PAIRS = 4_000_000;

/** Things by name, each with its content apart from that name. */
export type Contents = ReadonlyMap<string, string>;

/** Every run of three words or signs. */
function shinglesOf(content: string): Set<string> {
  const tokens = ['', ...(content.slice(0, COMPARED_LENGTH).match(/[\p{L}\p{N}_$]+|\S/gu) ?? []), ''];
  return new Set(tokens.slice(2).map((token, index) => `${tokens[index]} ${tokens[index + 1]} ${token}`));
}

/** For a content, the names of those that are most like it, if they are alike enough. */
function closestOf(removed: Contents, likeness: number): (content: string) => string[] {
  const holders = new Map<string, string[]>();
  const sizes = new Map<string, number>();
  for (const [name, content] of removed) {
    const shingles = shinglesOf(content);
    sizes.set(name, shingles.size);
    for (const shingle of shingles) getOrAdd(holders, shingle, () => []).push(name);
  }
  return (content) => {
    const shingles = shinglesOf(content);
    const shared = new Map<string, number>();
    for (const shingle of shingles)
      for (const name of holders.get(shingle) ?? []) shared.set(name, (shared.get(name) ?? 0) + 1);
    const scores = [...shared].map(([name, count]) => ({
      name,
      score: (2 * count) / (shingles.size + (sizes.get(name) ?? 0)),
    }));
    const best = scores.reduce((most, { score }) => Math.max(most, score), likeness);
    return scores.filter(({ score }) => score === best).map(({ name }) => name);
  };
}

/**
 * What each thing that one commit removed became: the things that it added with the same content, or with content
 * that is more like this one's than any other's. The same rule serves files, headings, scripts and exports.
 * @param likeness the least share of content that two must have in common
 */
export function successorsOf(before: Contents, after: Contents, likeness: number): Map<string, string[]> {
  const removed = new Map([...before].filter(([name, content]) => content && !after.has(name)));
  const added = [...after].filter(([name, content]) => content && !before.has(name));
  const identical = groupBy(removed.keys(), (name) => removed.get(name));
  const compares = likeness < 1 && removed.size * added.length <= COMPARED_PAIRS;
  const successors = new Map<string, string[]>();
  let closest: ReturnType<typeof closestOf> | undefined;
  for (const [name, content] of added) {
    let sources = identical.get(content);
    if (!sources && compares) {
      closest ??= closestOf(removed, likeness);
      sources = closest(content);
    }
    for (const source of sources ?? []) getOrAdd(successors, source, () => []).push(name);
  }
  return successors;
}
