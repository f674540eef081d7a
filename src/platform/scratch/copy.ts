// Copies a checkout's dependencies and git repository into a scratch copy.
import fs from 'node:fs';
import path from 'node:path';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { attempt, codeOf, grouped, InputError, LIMITS, mebibytes } from '../../core/index.ts';
import { isAbsent, isWithin, nearestWith, realPathOf } from '../files/tree.ts';
import { gitBytes, gitText } from '../git/git.ts';
import type { Mirror } from './mirror.ts';
import { isCache, isInstalled } from './sources.ts';

const FILES_PER_TURN = 256;
// Installers write the checkout's absolute path into these: launchers, and Python's editable installs.
const NAMES_THE_CHECKOUT = /(\.pth|\.egg-link|\/__editable__[^/]*\.py|\/\.?bin\/[^/]+)$/;
const LONGEST_LAUNCHER = 2 ** 20;

const ADVICE = "Name a `setup` command that installs the dependencies there, such as --setup 'npm ci'";
const refusal = (cause: string): InputError => new InputError(`Cannot make a scratch copy: ${cause}. ${ADVICE}`);

/** The text with every mention of one folder turned into another. */
export function withFolder(text: string, from: string, to: string): string {
  if (!text.includes(from)) return text;
  return text.replace(new RegExp(`(?<![\\w.-])${RegExp.escape(from)}(?![\\w.-])`, 'g'), () => to);
}

/** It was removed meanwhile, or the user's own tools cannot read it either. */
export const isOutOfReach = (error: unknown): boolean => isAbsent(error) || codeOf(error) === 'EACCES';

/** Copies dependencies and links so that nothing in the copy leads back to the checkout. */
export class DependencyCopier {
  private readonly checkout: string;
  private readonly root: string;
  private readonly home: string;
  private readonly mirror: Mirror;
  private readonly signal?: AbortSignal;
  /** Real folders, each with its place in the copy. */
  private readonly places: [from: string, to: string][];
  private files = 0;
  private bytes = 0;

  constructor(checkout: string, root: string, home: string, mirror: Mirror, signal?: AbortSignal) {
    this.checkout = checkout;
    this.root = root;
    this.home = home;
    this.mirror = mirror;
    this.signal = signal;
    this.places = [[checkout, root]];
  }

  /** @param mayBorrow whether a folder outside the checkout that a link leads to is copied in the link's place */
  async copy(from: string, to: string, mayBorrow = true): Promise<void> {
    if (++this.files % FILES_PER_TURN === 0) await yieldTurn(undefined, { signal: this.signal });
    if (this.files > LIMITS.scratchFiles) throw refusal(`git ignores more than ${grouped(LIMITS.scratchFiles)} files`);
    try {
      const stats = fs.lstatSync(from);
      if (stats.isSymbolicLink()) await this.link(from, to, mayBorrow);
      else if (stats.isDirectory()) await this.folder(from, to);
      else if (stats.isFile()) this.file(from, to, stats);
    } catch (error) {
      if (!isOutOfReach(error)) throw error;
    }
  }

  private async folder(from: string, to: string): Promise<void> {
    const names = fs.readdirSync(from);
    if (from === this.home || isCache(names)) return;
    this.mirror.folder(to);
    for (const name of names) if (name !== '.git') await this.copy(`${from}/${name}`, `${to}/${name}`);
  }

  private file(from: string, to: string, stats: fs.Stats): void {
    this.bytes += stats.size;
    if (this.bytes > LIMITS.scratchBytes) throw refusal(`git ignores more than ${mebibytes(LIMITS.scratchBytes)}`);
    const text = stats.size < LONGEST_LAUNCHER && NAMES_THE_CHECKOUT.test(from) ? fs.readFileSync(from) : undefined;
    if (text?.includes(this.checkout) && !text.includes(0))
      fs.writeFileSync(this.mirror.clear(to), withFolder(text.toString(), this.checkout, this.root), {
        mode: stats.mode,
      });
    else this.mirror.file(from, to, stats);
  }

  private async link(from: string, to: string, mayBorrow: boolean): Promise<void> {
    const target = attempt(() => realPathOf(path.resolve(path.dirname(from), fs.readlinkSync(from))));
    if (typeof target !== 'string') return;
    const place = this.places.find(([folder]) => isWithin(folder, target));
    if (place) {
      const inCopy = path.join(place[1], path.relative(place[0], target));
      return fs.symlinkSync(path.relative(path.dirname(to), inCopy) || '.', this.mirror.clear(to));
    }
    const stats = fs.statSync(target);
    // An interpreter finds its libraries from where it really is.
    if (stats.isFile() && /\/\.?bin$/.test(path.dirname(from))) return fs.symlinkSync(target, this.mirror.clear(to));
    if (stats.isFile()) return this.file(target, to, stats);
    if (!stats.isDirectory() || !mayBorrow) return;
    const name = path.relative(this.root, to);
    if (isWithin(target, this.checkout)) throw refusal(`the link ${name} leads to a folder that holds the checkout`);
    // Dependencies that are shared with another checkout link to that checkout's workspace packages.
    if (!isWithin(this.checkout, from) && !target.split('/').some(isInstalled))
      throw refusal(`the link ${name} leads to ${target}, which is not this checkout's code`);
    await this.borrow(target, to);
  }

  /** A package with no dependencies of its own installed finds them in a folder above it. */
  async borrowHoisted(): Promise<void> {
    if (!fs.existsSync(`${this.checkout}/package.json`) || fs.existsSync(`${this.checkout}/node_modules`)) return;
    const above = nearestWith('node_modules', this.checkout);
    if (above) await this.borrow(realPathOf(`${above}/node_modules`), path.resolve(this.root, '../node_modules'));
  }

  private async borrow(folder: string, to: string): Promise<void> {
    this.places.push([folder, to]);
    await this.folder(folder, to);
  }
}

const COPIED = ['HEAD', 'index', 'shallow', 'info/exclude'];

/** Gives the copy a git repository of its own that reads the checkout's objects, for tools that ask git. */
export function mirrorRepository(checkout: string, root: string): void {
  const questions = ['objects', ...COPIED].flatMap((name) => ['--git-path', name]);
  const answers = gitText(checkout, 'rev-parse', '--show-object-format', ...questions);
  const [format, objects, ...files] = answers?.split('\n') ?? [];
  if (!objects) return;
  gitBytes(root, ['-c', 'init.defaultRefFormat=files', 'init', '--quiet', '--template=', `--object-format=${format}`]);
  const put = (name: string, content: string | Buffer): void => {
    const file = path.join(root, '.git', name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  };
  put('objects/info/alternates', `${path.resolve(checkout, objects)}\n`);
  put('packed-refs', gitBytes(checkout, ['for-each-ref', '--format=%(objectname) %(refname)']) ?? '');
  COPIED.forEach((name, index) => {
    const file = path.resolve(checkout, files[index] ?? '');
    if (fs.existsSync(file)) put(name, fs.readFileSync(file));
  });
}
