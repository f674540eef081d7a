// Decides where fixes may write.
import path from 'node:path';
import type { FileState, Fix, ProtectedRegion, Settings } from '../core/index.ts';
import { attempt, checkEdit, FixError, NO_BYTES } from '../core/index.ts';
import { CONFIG_FILE, isWithin, realPathOf, Tree } from '../platform/files/tree.ts';
import { generatedReason, generatedRegions, opensRegion } from './generated.ts';
import { generatorMatcher, pathMatcher } from './matching.ts';
import { pathsOf } from './render.ts';

/** Like a Tree, it serves one step. */
export class Guard {
  private readonly home: string;
  private readonly tree: Tree;
  private readonly isAllowed: (file: string) => boolean;
  private readonly isProtected: (file: string) => boolean;
  private readonly generatorOf: (file: string) => string | undefined;
  private readonly ownFiles: (string | undefined)[];
  private readonly answers = new Map<string, FixError | true>();
  private readonly regions = new Map<string, ProtectedRegion[]>();

  constructor(root: string, home: string, settings: Settings) {
    this.home = home;
    this.tree = new Tree(root);
    this.isAllowed = pathMatcher(settings.allowedRoots);
    this.isProtected = pathMatcher(settings.protected);
    this.generatorOf = generatorMatcher(settings.generated);
    this.ownFiles = [path.relative(root, realPathOf(path.join(root, CONFIG_FILE))), settings.approvers.path];
  }

  private judge(file: string): true {
    const absolute = this.tree.absolute(file);
    const lowered = file.toLowerCase();
    const isOwn = path.basename(lowered) === CONFIG_FILE || this.ownFiles.some((own) => own?.toLowerCase() === lowered);
    // A review's worktree lies in the home itself.
    const isInHome = isWithin(this.home, absolute) && !isWithin(path.join(this.home, 'campaigns'), this.tree.root);
    if (isOwn || isInHome) throw new FixError('refused', "it is part of Remedy's own settings");
    if (!this.isAllowed(file)) throw new FixError('refused', 'it is outside the allowed roots');
    if (this.isProtected(file)) throw new FixError('excluded', 'the settings protect it');
    const generator = this.generatorOf(file);
    if (generator) throw new FixError('excluded', generatedReason(generator));
    return true;
  }

  /** Throws FixError for a file that no fix may write. */
  permit(file: string): void {
    const answer = this.answers.getOrInsertComputed(file, () => attempt(() => this.judge(file)));
    if (answer !== true) throw new FixError(answer.outcome, `${file}: ${answer.message}`);
  }

  private guarded(file: string, bytes: Buffer): ProtectedRegion[] {
    return this.regions.getOrInsertComputed(file, () => generatedRegions(file, bytes));
  }

  /** Throws FixError for a fix that may not be made to these files. */
  admit(fix: Fix, fileAt: (file: string) => FileState | null | undefined): void {
    for (const file of pathsOf(fix)) this.permit(file);
    // A later round addresses other bytes; it was admitted against those when it was found.
    if (fix.round) return;
    for (const edit of fix.edits) {
      const bytes = fileAt(edit.path)?.bytes ?? NO_BYTES;
      checkEdit(bytes, edit, this.guarded(edit.path, bytes));
      if (opensRegion(edit.path, bytes, edit)) throw new FixError('refused', 'it would mark text as generated');
    }
    if (!fix.operations) return;
    for (const { kind, path } of fix.operations) {
      const [region] = kind === 'delete' ? this.guarded(path, fileAt(path)?.bytes ?? NO_BYTES) : [];
      if (region) throw new FixError('excluded', region.reason);
    }
  }
}
