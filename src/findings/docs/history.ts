// Reads the first-parent history of the working tree, to learn where files went.
import { decode, foldersAround, NO_BYTES, nulFields, sha256, withLf } from '../../core/index.ts';
import type { Snapshot } from '../../platform/files/snapshot.ts';
import { gitBytes, gitText } from '../../platform/git/git.ts';
import { headCommit } from '../../platform/git/queries.ts';
import { Baseline, type GitObjects } from './revisions.ts';
import { successorsOf } from './successors.ts';

/** How many commits are read, unless the base is older: at first, and for a broken link that those do not explain. */
export const DEPTHS = { recent: 1000, far: 20_000 };
const FILE_LIKENESS = 0.6;
const NOW = 'now';

/** What one step did to one file. Step 0 is the uncommitted work, and higher steps are older commits. */
interface Event {
  step: number;
  path: string;
  /** Git's ids of the content, or NOW. */
  before?: string;
  after?: string;
}

export interface Version {
  path: string;
  id: string;
  /** The step that replaced it. */
  step: number;
}

export class History {
  private readonly snapshot: Snapshot;
  private readonly objects: GitObjects;
  private readonly depth: number;
  /** Whether there are older commits than those that were read. */
  isCut = false;
  private readonly steps: Event[][] = [[]];
  /** The newest first. */
  private readonly events = new Map<string, Event[]>();
  private readonly lastDeletionIn = new Map<string, number>();
  private readonly moves = new Map<number, { to: Map<string, string[]>; from: Map<string, string[]> }>();

  constructor(snapshot: Snapshot, objects: GitObjects, base: string | undefined, depth: number) {
    this.snapshot = snapshot;
    this.objects = objects;
    this.depth = depth;
    const head = base && headCommit(snapshot.root);
    if (!head) return;
    const last = new Baseline(head, snapshot, objects);
    for (const path of last.changed)
      this.add({ step: 0, path, before: last.idOf(path), after: snapshot.entries.has(path) ? NOW : undefined });
    this.readCommits(base === head ? 0 : Number(gitText(snapshot.root, 'rev-list', '--count', `${base}..${head}`)));
  }

  private readCommits(sinceBase: number): void {
    const { root } = this.snapshot;
    const count = Math.max(this.depth, sinceBase) + 1;
    const commits = gitText(root, 'rev-list', '--first-parent', `--max-count=${count}`, 'HEAD')?.split('\n') ?? [];
    this.isCut = commits.length === count;
    const pairs = commits.slice(1).map((parent, index) => `${commits[index]} ${parent}\n`);
    const fields = nulFields(gitBytes(root, ['diff-tree', '--stdin', '-r', '-z', '--no-renames'], pairs.join('')));
    for (let at = 0; at < fields.length; at++) {
      const [mode = '', , before, after, status] = (fields[at] as string).split(' ');
      if (!mode.startsWith(':')) this.steps.push([]);
      else {
        const sides = { before: status === 'A' ? undefined : before, after: status === 'D' ? undefined : after };
        this.add({ step: this.steps.length - 1, path: fields[++at] as string, ...sides });
      }
    }
  }

  private add(event: Event): void {
    if (!event.before && !event.after) return;
    this.steps[event.step]?.push(event);
    this.events.getOrInsert(event.path, []).push(event);
    if (!event.after)
      for (const folder of foldersAround(event.path)) this.lastDeletionIn.getOrInsertComputed(folder, () => event.step);
  }

  now(path: string): Version {
    return { path, id: NOW, step: -1 };
  }

  bytesOf({ path, id }: Pick<Version, 'path' | 'id'>): Buffer {
    const bytes = id === NOW ? this.snapshot.read(path) : this.objects.bytesOf(id);
    return bytes instanceof Buffer ? bytes : NO_BYTES;
  }

  fetch(versions: readonly Pick<Version, 'id'>[]): void {
    this.objects.fetch(versions.map(({ id }) => id).filter((id) => id !== NOW));
  }

  private movesIn(step: number): { to: Map<string, string[]>; from: Map<string, string[]> } {
    return this.moves.getOrInsertComputed(step, () => {
      const events = this.steps[step] ?? [];
      const deleted = events.flatMap(({ path, before, after }) => (before && !after ? [{ path, id: before }] : []));
      const added = events.flatMap(({ path, before, after }) => (after && !before ? [{ path, id: after }] : []));
      const from = new Map<string, string[]>();
      if (!deleted.length || !added.length) return { to: from, from };
      this.fetch([...deleted, ...added]);
      const contents = (files: typeof added): Map<string, string> =>
        new Map(files.map((file) => [file.path, contentOf(this.bytesOf(file))]));
      const to = successorsOf(contents(deleted), contents(added), FILE_LIKENESS);
      for (const [old, paths] of to) for (const path of paths) from.getOrInsert(path, []).push(old);
      return { to, from };
    });
  }

  /** Where a file that was there after `step` is now. */
  private onwards(path: string, step: number): string[] {
    const deletion = this.events.get(path)?.findLast((event) => event.step < step && !event.after);
    if (!deletion) return [path];
    const next = this.movesIn(deletion.step).to.get(path);
    if (!next) return this.snapshot.has(path) ? [path] : [];
    return [...new Set(next.flatMap((each) => this.onwards(each, deletion.step)))];
  }

  /** The folders that took a folder's last files, under their old names. Most of those files must have moved. */
  private folderSuccessors(folder: string, step: number): string[] {
    const files = (this.steps[step] ?? []).filter(({ path, after }) => !after && path.startsWith(`${folder}/`));
    const places = files.map(({ path }) => {
      const rest = path.slice(folder.length);
      return this.onwards(path, step + 1).flatMap((now) => (now.endsWith(rest) ? [now.slice(0, -rest.length)] : []));
    });
    return places.filter(({ length }) => length).length * 2 > files.length ? [...new Set(places.flat())] : [];
  }

  /** What became of a file or folder that is gone. Undefined if history does not show that it ever existed. */
  successorsOf(path: string): string[] | undefined {
    const [last] = this.events.get(path) ?? [];
    if (last) return this.onwards(path, last.step + 1).sort();
    const step = this.lastDeletionIn.get(path);
    return step === undefined ? undefined : this.folderSuccessors(path, step).sort();
  }

  /** Where a file or folder is now, that stood at `path` just before a step. */
  placesNow(path: string, step: number): string[] {
    const events = this.events.get(path);
    if (!events) return this.snapshot.has(path) ? [path] : (this.successorsOf(path) ?? []);
    const next = events.findLast((event) => event.step <= step);
    return (next ? next.before : this.snapshot.has(path)) ? this.onwards(path, step + 1) : [];
  }

  /** A file's earlier versions, the newest first, through its moves. */
  versionsOf(file: string): Version[] {
    const versions: Version[] = [];
    for (let path: string | undefined = file, from = 0; path !== undefined; ) {
      const events: Event[] = (this.events.get(path) ?? []).filter(({ step }) => step >= from);
      path = undefined;
      for (const { step, path: here, before } of events) {
        if (before) {
          versions.push({ path: here, id: before, step });
          continue;
        }
        const origins = this.movesIn(step).from.get(here);
        if (origins?.length === 1) [path, from] = [origins[0], step];
        break;
      }
    }
    return versions;
  }
}

const contentOf = (bytes: Buffer): string => (bytes.includes(0) ? sha256(bytes) : withLf(decode(bytes)).trim());
