import { attempt, FixError } from '../../core/errors.ts';
import type { DiskFile } from './files.ts';
import { Tree } from './tree.ts';

/** The files that fixes would replace, each read once. */
export class WritableFiles {
  readonly tree: Tree;
  private readonly files = new Map<string, DiskFile | null | FixError>();

  constructor(root: string) {
    this.tree = new Tree(root);
  }

  /** Null for absence, and the cause for a file that cannot be replaced. */
  read(path: string): DiskFile | null | FixError {
    return this.files.getOrInsertComputed(path, () => {
      const file = attempt(() => this.tree.read(path));
      if (file instanceof FixError) return new FixError(file.outcome, `${path}: ${file.message}`);
      if (file && file.stats.nlink > 1) {
        return new FixError(
          'refused',
          `${path}: it has other hard links, which replacing it would leave with the old bytes`,
        );
      }
      return file;
    });
  }

  require(path: string): DiskFile | null {
    const file = this.read(path);
    if (file instanceof FixError) throw file;
    return file;
  }
}
