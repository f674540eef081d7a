// Decides what a removed file, heading, script or export has become, by its content.

const COMPARED_LENGTH = 65_536;
// Past this many pairs in one commit, only identical content is followed.
const COMPARED_PAIRS = 4_000_000;
// Fewer words and signs than this, such as `= true` or `TODO`, are found in many unrelated things.
const TELLING_TOKENS = 12;
const TOKEN = /[\p{L}\p{N}_$]+|\S/gu;

/** Things by name, each with its content apart from that name. */
export type Contents = ReadonlyMap<string, string>;

/** Every run of three words or signs. */
function shinglesOf(content: string): Set<string> {
  const tokens = ['', ...(content.slice(0, COMPARED_LENGTH).match(TOKEN) ?? []), ''];
  return new Set(tokens.slice(2).map((token, index) => `${tokens[index]} ${tokens[index + 1]} ${token}`));
}

/** For a content, the names of those that are most like it, if they are alike enough. */
function closestOf(removed: Contents, likeness: number): (content: string) => string[] {
  const holders = new Map<string, string[]>();
  const sizes = new Map<string, number>();
  for (const [name, content] of removed) {
    const shingles = shinglesOf(content);
    sizes.set(name, shingles.size);
    for (const shingle of shingles) holders.getOrInsert(shingle, []).push(name);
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
  const identical = Map.groupBy(removed.keys(), (name) => removed.get(name));
  const compares = likeness < 1 && removed.size * added.length <= COMPARED_PAIRS;
  const successors = new Map<string, string[]>();
  let closest: ReturnType<typeof closestOf> | undefined;
  for (const [name, content] of added) {
    let sources = identical.get(content);
    if (!sources && compares) {
      closest ??= closestOf(removed, likeness);
      sources = closest(content);
    }
    for (const source of sources ?? []) successors.getOrInsert(source, []).push(name);
  }
  return successors;
}

/** Each name with the nearest one before it that both versions have. */
function placesOf(contents: Contents, other: Contents): Map<string, string | undefined> {
  let neighbour: string | undefined;
  const places = new Map<string, string | undefined>();
  for (const name of contents.keys()) {
    if (other.has(name)) neighbour = name;
    else places.set(name, neighbour);
  }
  return places;
}

/** The same for things in order within a file, where one with little content must also have kept its place. */
export function successorsInPlace(before: Contents, after: Contents, likeness: number): Map<string, string[]> {
  const was = placesOf(before, after);
  const is = placesOf(after, before);
  const kept = ([name, successors]: [string, string[]]): [string, string[]] => {
    const isTelling = (before.get(name)?.slice(0, COMPARED_LENGTH).match(TOKEN)?.length ?? 0) >= TELLING_TOKENS;
    return [name, successors.filter((each) => isTelling || is.get(each) === was.get(name))];
  };
  return new Map([...successorsOf(before, after, likeness)].map(kept));
}
