// A private copy of a checkout, where commands can run on bytes that nobody has approved for the real tree.
import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Command, FileState } from '../../core/index.ts';
import { attempt, compareText, FixError, InputError, sameState, sha256 } from '../../core/index.ts';
import { Tree } from '../files/tree.ts';
import { type CommandOptions, type CommandResult, runCommand } from '../process/command.ts';
import { DependencyCopier, isOutOfReach, mirrorRepository, withFolder } from './copy.ts';
import { type CachedCopy, cacheCopy, newFolder, removeFolder, takeCachedCopy } from './folders.ts';
import { Mirror } from './mirror.ts';
import { type Listing, listSources } from './sources.ts';

export interface ScratchOptions {
  home: string;
  /** The real path of the user's checkout. */
  checkout: string;
  env: NodeJS.ProcessEnv;
  timeoutSeconds: number;
  /** Installs the dependencies. With it, nothing that git ignores is copied. */
  setup?: Command;
  signal?: AbortSignal;
  /** Set in the engine, where the next copy of this checkout may start from this one. */
  isKept?: boolean;
  /** Picks the moment at which the project's own files are read. */
  atRest?: (read: () => Listing) => Promise<Listing>;
}

type Streams = Pick<CommandOptions, 'stdin' | 'stdout' | 'stderr'>;
export type FileStates = ReadonlyMap<string, FileState | null>;

/** What commands did to one file. An error says why a side cannot be known. */
export type ScratchChange = { path: string; before: FileState | null | FixError; after: FileState | null | FixError };

const isUntouched = (a?: fs.Stats, b?: fs.Stats): boolean =>
  a && b ? a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.size === b.size && a.ino === b.ino : a === b;

export class Scratch {
  readonly folder: string;
  private readonly mirror: Mirror;
  private readonly options: ScratchOptions;
  readonly root: string;
  /** The project's own files when they were copied: in the checkout, and here. */
  private sources = new Map<string, fs.Stats>();
  private copies = new Map<string, fs.Stats>();
  private overlay: FileStates = new Map();
  private readonly originals = new Map<string, FileState | null>();
  private digests?: Map<string, string>;

  /** @param folder holds the copy, and has room beside it for a command's output */
  private constructor(folder: string, mirror: Mirror, options: ScratchOptions) {
    this.folder = folder;
    this.mirror = mirror;
    this.options = options;
    this.root = path.join(folder, 'copy', path.basename(options.checkout));
  }

  private static async make(options: ScratchOptions, cachedCopy?: CachedCopy): Promise<Scratch> {
    const folder = cachedCopy?.folder ?? (await newFolder(options.home));
    const scratch = new Scratch(folder, cachedCopy?.mirror ?? new Mirror(), options);
    try {
      await scratch.fill();
      return scratch;
    } catch (error) {
      await removeFolder(scratch.folder);
      // Commands may have left anything in the last copy, such as a read-only folder.
      if (cachedCopy) return Scratch.make(options);
      throw error;
    }
  }

  /** Makes a copy for as long as `use` runs. Throws InputError where no faithful one can be made. */
  static async with<T>(options: ScratchOptions, use: (scratch: Scratch) => Promise<T>): Promise<T> {
    const key = `${options.home}\0${options.checkout}`;
    const scratch = await Scratch.make(options, takeCachedCopy(key));
    const { folder, mirror } = scratch;
    await using cleanUp = new AsyncDisposableStack();
    cleanUp.defer(() => (options.isKept ? cacheCopy(key, { folder, mirror }) : removeFolder(folder)));
    if (options.setup) await scratch.install(options.setup);
    return await use(scratch);
  }

  private copySources(): Listing {
    const { checkout, home } = this.options;
    const listing = listSources(checkout, home);
    for (const folder of ['../..', '..', '', ...listing.folders]) this.mirror.folder(path.join(this.root, folder));
    for (const [file, stats] of listing.files) this.copySource(file, stats);
    return listing;
  }

  private copySource(file: string, stats: fs.Stats): void {
    try {
      this.copies.set(file, this.mirror.file(`${this.options.checkout}/${file}`, `${this.root}/${file}`, stats));
      this.sources.set(file, stats);
    } catch (error) {
      if (!isOutOfReach(error)) throw error;
    }
  }

  private async fill(): Promise<void> {
    const { checkout, home, setup, signal, atRest = async (read) => read() } = this.options;
    this.mirror.begin();
    const { links, ignored } = await atRest(() => this.copySources());
    const copier = new DependencyCopier(checkout, this.root, home, this.mirror, signal);
    for (const name of setup ? links : [...links, ...ignored])
      await copier.copy(`${checkout}/${name}`, `${this.root}/${name}`, !setup);
    if (!setup) await copier.borrowHoisted();
    this.mirror.prune();
    if (fs.existsSync(`${checkout}/.git`)) mirrorRepository(checkout, this.root);
  }

  private async install(setup: Command): Promise<void> {
    const { exitCode, ending, output } = await this.run(setup);
    if (exitCode !== 0) throw new InputError(`The setup command \`${setup.run}\` ${ending}\n${output}`.trim());
    // What it did to the project's own files, such as a rewritten lock file, is nobody's fix.
    for (const { path: file, before } of this.changes()) {
      if (before) this.restore(file);
      else this.copies.set(file, fs.lstatSync(`${this.root}/${file}`));
    }
  }

  /** The project's own files as they were copied: not what git ignores, and no links. */
  get files(): string[] {
    return [...this.sources.keys()].sort(compareText);
  }

  /** Names the content of the project's own files under an overlay. Ask first before any command has changed one. */
  contentKey(overlay: FileStates): string {
    const digestOf = (file: string): string =>
      sha256(this.originals.get(file)?.bytes ?? fs.readFileSync(`${this.root}/${file}`));
    this.digests ??= new Map(this.files.map((file) => [file, digestOf(file)]));
    const hash = createHash('sha256');
    for (const file of [...new Set([...this.digests.keys(), ...overlay.keys()])].sort()) {
      const state = overlay.get(file);
      if (state !== null) hash.update(`${file}\0${state ? sha256(state.bytes) : this.digests.get(file)}\0`);
    }
    return hash.digest('hex');
  }

  /** The file as the checkout had it when it was copied. Throws FixError if that can no longer be known. */
  original(file: string): FileState | null {
    if (!this.originals.has(file)) {
      const here = attempt(() => new Tree(this.root).read(file));
      const isIntact = !(here instanceof FixError) && here && isUntouched(here.stats, this.copies.get(file));
      const state = isIntact && this.sources.has(file) ? here : new Tree(this.options.checkout).read(file);
      if (!isIntact && this.sources.has(file) && !isUntouched(state?.stats, this.sources.get(file)))
        throw new FixError('stale', `${file} changed while commands ran on its copy`);
      this.originals.set(file, state && { bytes: state.bytes, mode: state.mode });
    }
    return this.originals.get(file) ?? null;
  }

  /** Makes the copy the checkout with these files laid over it. Files that the last call laid over it go back. */
  set(states: FileStates): void {
    const tree = new Tree(this.root);
    for (const file of this.overlay.keys()) if (!states.has(file)) this.restore(file);
    for (const [file, state] of states) {
      const held = this.overlay.has(file) ? this.overlay.get(file) : attempt(() => this.original(file));
      if (held === undefined || held instanceof FixError || !sameState(held, state)) write(tree.absolute(file), state);
    }
    this.overlay = new Map(states);
  }

  private restore(file: string): void {
    const absolute = new Tree(this.root).absolute(file);
    const original = attempt(() => this.original(file));
    write(absolute, original instanceof FixError ? new Tree(this.options.checkout).read(file) : original);
    this.copies.delete(file);
  }

  /** What commands have changed since the last `set`, in path order. What git ignores does not count. */
  changes(): ScratchChange[] {
    const { files } = listSources(this.root, this.options.home);
    const suspects = new Set(this.overlay.keys());
    for (const [file, stats] of files) if (!isUntouched(stats, this.copies.get(file))) suspects.add(file);
    for (const file of this.sources.keys()) if (!files.has(file)) suspects.add(file);
    const tree = new Tree(this.root);
    return [...suspects].sort(compareText).flatMap((file) => {
      const before = this.overlay.has(file) ? (this.overlay.get(file) ?? null) : attempt(() => this.original(file));
      const after = attempt(() => tree.read(file));
      const isKnown = !(before instanceof FixError || after instanceof FixError);
      return isKnown && sameState(before, after) ? [] : [{ path: file, before, after }];
    });
  }

  /** Takes back what commands have changed since the last `set`, and returns it. */
  revert(): ScratchChange[] {
    const changes = this.changes();
    for (const { path: file } of changes) {
      if (this.overlay.has(file)) write(new Tree(this.root).absolute(file), this.overlay.get(file) ?? null);
      else this.restore(file);
    }
    return changes;
  }

  /** An open file beside the copy, for a command's input or output. */
  file(content = ''): Disposable & { path: string; descriptor: number } {
    const file = path.join(this.folder, randomUUID());
    fs.writeFileSync(file, content);
    const stack = new DisposableStack();
    stack.defer(() => fs.rmSync(file, { force: true }));
    return Object.assign(stack, { path: file, descriptor: stack.adopt(fs.openSync(file, 'a+'), fs.closeSync) });
  }

  /** Runs a command in the copy. Where it or its environment names the checkout, the copy is meant. */
  async run({ run, cwd }: Command, streams: Streams = {}): Promise<CommandResult> {
    const { checkout, timeoutSeconds, signal } = this.options;
    const inCopy = (text: string): string => withFolder(text, checkout, this.root);
    // A hook sets git's variables for the real repository.
    const shell = Object.entries(this.options.env).filter(([name]) => !/^GIT_(DIR|WORK_TREE|INDEX_FILE)$/.test(name));
    const env = Object.fromEntries(shell.map(([name, value]) => [name, value && inCopy(value)]));
    const folder = path.join(this.root, cwd);
    fs.mkdirSync(folder, { recursive: true });
    const result = await runCommand(inCopy(run), { ...streams, cwd: folder, env, timeoutSeconds, signal });
    return { ...result, output: this.inCheckout(result.output) };
  }

  /** A command's words, with the checkout's path in place of the copy's. */
  inCheckout(text: string): string {
    return withFolder(text, this.root, this.options.checkout);
  }
}

function write(file: string, state: FileState | null): void {
  const stats = fs.lstatSync(file, { throwIfNoEntry: false });
  // Removing a file costs more than writing it. One with another name may be the user's, linked by a command.
  if (state && stats?.isFile() && stats.nlink === 1 && (stats.mode & 0o7777) === state.mode && state.mode & 0o200) {
    fs.writeFileSync(file, state.bytes, { flag: 'r+' });
    if (state.bytes.length < stats.size) fs.truncateSync(file, state.bytes.length);
    return;
  }
  fs.rmSync(file, { force: true, recursive: true });
  if (!state) return;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, state.bytes);
  fs.chmodSync(file, state.mode);
}
