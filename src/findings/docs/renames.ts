// Follows names inside files through the commits that renamed them.
import { firstIndex } from '../../core/index.ts';
import type { History, Version } from './history.ts';
import type { Contents } from './successors.ts';

/** Every one of the latest versions is searched; before them, one at each doubling of the distance. */
const VERSIONS_IN_FULL = 8;

/** A kind of named thing inside a file: headings, exports or scripts. */
export interface NamedKind {
  /** What each name that one change removed became. */
  successors(before: Contents, after: Contents): Map<string, string[]>;
  /** Empty for a version that does not parse. */
  read(path: string, bytes: Buffer): Contents;
}

function searched(versions: readonly Version[]): number[] {
  const indexes: number[] = [];
  for (let at = 0; at < versions.length - 1; at = at < VERSIONS_IN_FULL ? at + 1 : at * 2) indexes.push(at);
  return versions.length ? [...indexes, versions.length - 1] : [];
}

export class Renames {
  private readonly history: History;
  private readonly kind: NamedKind;
  private readonly lineages = new Map<string, Version[]>();
  private readonly contents = new Map<Version, Contents>();
  private readonly successors = new Map<Version, Map<string, string[]>>();

  constructor(history: History, kind: NamedKind) {
    this.history = history;
    this.kind = kind;
  }

  /** The file as it is now, and then its earlier versions. */
  private lineageOf(file: string): Version[] {
    return this.lineages.getOrInsertComputed(file, () => [this.history.now(file), ...this.history.versionsOf(file)]);
  }

  /** Reads at once what following names in these files will mostly need. */
  prepare(files: Iterable<string>): void {
    const lineages = [...files].map((file) => this.lineageOf(file));
    this.history.fetch(lineages.flatMap((versions) => searched(versions).map((at) => versions[at] as Version)));
  }

  private namesIn(version: Version): Contents {
    const read = (): Contents => this.kind.read(version.path, this.history.bytesOf(version));
    return this.contents.getOrInsertComputed(version, read);
  }

  /** What a name that the file no longer has is called there now. Undefined if no version shows it. */
  successorsOf(file: string, name: string): string[] | undefined {
    const versions = this.lineageOf(file);
    const held = searched(versions).find((at) => this.namesIn(versions[at] as Version).has(name));
    return held === undefined ? undefined : [...new Set(this.onwards(versions, name, held))].sort();
  }

  /** @param held the index of a version that has the name */
  private onwards(versions: readonly Version[], name: string, held: number): string[] {
    const has = (at: number): boolean => this.namesIn(versions[at] as Version).has(name);
    if (has(0)) return [name];
    const last = firstIndex(held, has);
    const [before, after] = [versions[last], versions[last - 1]] as [Version, Version];
    const compare = () => this.kind.successors(this.namesIn(before), this.namesIn(after));
    const successors = this.successors.getOrInsertComputed(before, compare);
    return (successors.get(name) ?? []).flatMap((next) => this.onwards(versions, next, last - 1));
  }
}
