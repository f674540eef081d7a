// Turns the paths that a report writes into real paths of this repository.
import fs from 'node:fs';
import path from 'node:path';
import { attempt, FixError } from '../../core/index.ts';
import { isWithin, type Tree } from '../../platform/files/tree.ts';
import type { Report } from '../reports/report.ts';

const isWindowsPath = (written: string): boolean => /^(\/?[a-z]:[\\/]|\\\\)/i.test(written);
const withSlashes = (written: string): string =>
  written
    .replace(/^\\\\\?\\/, '')
    .replaceAll('\\', '/')
    .replace(/^\/(?=[a-z]:\/)/i, '');

export class ReportPaths {
  private readonly report: Report;
  private readonly tree: Tree;
  /** The folder that the report was made in, as the report would write it. */
  private readonly madeIn?: string;
  private readonly bases: string[];

  constructor(report: Report, { directory, sourceRoot }: { directory: string; sourceRoot?: string }, tree: Tree) {
    this.report = report;
    this.tree = tree;
    const madeIn =
      sourceRoot && (isWindowsPath(sourceRoot) ? withSlashes(sourceRoot) : path.resolve(directory, sourceRoot));
    this.madeIn = madeIn;
    const isHere = madeIn && isWithin(tree.root, madeIn) && fs.existsSync(madeIn);
    this.bases = isHere ? [madeIn] : [...new Set(report.fromRoot ? [tree.root, directory] : [directory, tree.root])];
  }

  /** Throws FixError for a path that is outside the repository or could mean several files. */
  resolve(written: string): string {
    if (!written || written.includes('\0')) throw new FixError('refused', 'the report names no file for it');
    const { paths = [written], exclusive = false } = this.report.readings?.get(written) ?? {};
    const files = paths.map((reading) => this.locate(reading));
    const present =
      files.length > 1 ? files.filter((file) => isWithin(this.tree.root, file) && fs.existsSync(file)) : [];
    if (exclusive && present.length > 1)
      throw new FixError('refused', `the report's path could mean either ${paths.join(' or ')}, and both exist`);
    const file = present[0] ?? (files[0] as string);
    if (!path.isAbsolute(file)) throw this.elsewhere(written, 'it is outside the repository');
    const real = attempt(() => this.tree.contain(file));
    if (typeof real === 'string') return real;
    if (isWithin(this.tree.root, file)) throw new FixError('refused', `${written}: ${real.message}`);
    throw this.elsewhere(written, real.message);
  }

  /** An absolute path on this machine, or the path itself where it belongs to another kind of machine. */
  private locate(written: string): string {
    const relative = this.fromSourceRoot(written);
    if (isWindowsPath(relative) || /^[a-z][a-z+.-]+:\/\//i.test(relative)) return relative;
    // A backslash is a separator on Windows and part of a name elsewhere.
    const names = relative.includes('\\') ? [withSlashes(relative), relative] : [relative];
    const files = [...new Set(this.bases.flatMap((base) => names.map((name) => path.resolve(base, name))))];
    return (files.length > 1 && files.find((file) => fs.existsSync(file))) || (files[0] as string);
  }

  private fromSourceRoot(written: string): string {
    const { madeIn } = this;
    if (!madeIn) return written;
    if (!isWindowsPath(written))
      return path.isAbsolute(written) && isWithin(madeIn, written) ? path.relative(madeIn, written) : written;
    const file = withSlashes(written);
    return isWithin(madeIn.toLowerCase(), file.toLowerCase()) ? `./${file.slice(madeIn.length)}` : written;
  }

  /** Names the flag, and its likely value where the end of the path is a file here. */
  private elsewhere(written: string, cause: string): FixError {
    const parts = withSlashes(written).split('/');
    const isHere = (from: number): boolean =>
      this.bases.some((base) => fs.existsSync(path.join(base, ...parts.slice(from))));
    const isRooted =
      (path.isAbsolute(written) || isWindowsPath(written)) && !parts.includes('..') && parts.length < 100;
    const cut = isRooted ? parts.findIndex((_, from) => from > 0 && isHere(from)) : -1;
    const likely = cut > 0 ? ` (probably ${parts.slice(0, cut).join('/') || '/'})` : '';
    const hint = `if the report was made elsewhere, name that folder with --source-root${likely}`;
    return new FixError('refused', `${written}: ${cause}; ${hint}`);
  }
}
