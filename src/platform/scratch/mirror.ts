// Fills a folder, again and again. A file is copied anew only if it or its original has been touched.
import fs from 'node:fs';

const FOLDER = 'folder';
const NEVER_KEPT = '';

const signatureOf = ({ ino, size, mtimeMs, ctimeMs }: fs.Stats): string => `${ino} ${size} ${mtimeMs} ${ctimeMs}`;

/** A second write within the clock's tick would leave its times as they are. Some file systems count whole seconds. */
const isSettled = ({ ctimeMs }: fs.Stats): boolean => Date.now() - ctimeMs > (ctimeMs % 1000 ? 50 : 2000);

export class Mirror {
  private earlier = new Map<string, string>();
  private placed = new Map<string, string>();

  begin(): void {
    [this.earlier, this.placed] = [this.placed, new Map()];
  }

  private present(to: string): fs.Stats | undefined {
    return this.earlier.size ? fs.lstatSync(to, { throwIfNoEntry: false }) : undefined;
  }

  /** Makes room for something that the caller writes. */
  clear(to: string): string {
    if (this.earlier.size) fs.rmSync(to, { recursive: true, force: true });
    this.placed.set(to, NEVER_KEPT);
    return to;
  }

  /** Parents first. */
  folder(to: string): void {
    if (!this.present(to)?.isDirectory()) fs.mkdirSync(this.clear(to), { recursive: true });
    this.placed.set(to, FOLDER);
  }

  /** Copies a file with its times, which build tools compare. Never a hard link: a write would reach the original. */
  file(from: string, to: string, stats: fs.Stats): fs.Stats {
    const stateOf = (copy: fs.Stats): string => `${signatureOf(stats)} ${signatureOf(copy)}`;
    let copy = this.present(to);
    const isReliable = isSettled(stats);
    if (!copy || this.earlier.get(to) !== stateOf(copy)) {
      fs.copyFileSync(from, this.clear(to), fs.constants.COPYFILE_FICLONE);
      fs.utimesSync(to, stats.atimeMs / 1000, stats.mtimeMs / 1000);
      copy = fs.lstatSync(to);
    }
    this.placed.set(to, isReliable ? stateOf(copy) : NEVER_KEPT);
    return copy;
  }

  /** Removes what has not been placed since `begin`. */
  prune(): void {
    if (!this.earlier.size) return;
    for (const [folder, kind] of this.placed) {
      if (kind !== FOLDER) continue;
      for (const name of fs.readdirSync(folder))
        if (!this.placed.has(`${folder}/${name}`)) fs.rmSync(`${folder}/${name}`, { recursive: true, force: true });
    }
    this.earlier.clear();
  }
}
