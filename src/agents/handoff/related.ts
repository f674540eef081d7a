// Finds the folders that a target imports from, and those that import it.
import { clip, compareText, folderOf, liesIn, type Related } from '../../core/index.ts';
import { HANDOFF_BOUNDS } from '../../core/model/handoff.ts';
import { isTestData } from '../../platform/files/snapshot.ts';
import { isModule, packageOf, readImports, resolveSpecifier } from '../../platform/parsers/modules.ts';
import { type Survey, shownPath } from './target.ts';

export class Imports {
  private readonly survey: Survey;
  private readonly texts: Map<string, string>;
  private readonly imported = new Map<string, string[]>();
  private readonly packageFolders: Map<string | undefined, string>;

  constructor(survey: Survey) {
    this.survey = survey;
    const { snapshot, packages } = survey;
    const modules = [...snapshot.entries.keys()].filter((file) => isModule(file) && !isTestData(file));
    this.texts = new Map(modules.sort().map((file) => [file, snapshot.textOf(file)]));
    this.packageFolders = new Map(packages.filter(({ name }) => name).map(({ name, folder }) => [name, folder]));
  }

  /** The files that a module imports, and the folders of the repository's packages that it imports by name. */
  private of(file: string): string[] {
    const resolve = (specifier: string): string | undefined =>
      resolveSpecifier(file, specifier, this.survey.snapshot.isFile) ?? this.packageFolders.get(packageOf(specifier));
    return this.imported.getOrInsertComputed(file, () =>
      readImports(file, this.texts.get(file) ?? '').flatMap(({ specifier }) => resolve(specifier) || []),
    );
  }

  /** The folders that a target imports from, and those that import it, the strongest first. */
  relatedTo(target: string): Related[] {
    if (!target) return [];
    const { snapshot, packages } = this.survey;
    const found = new Map<string, Related>();
    const add = (direction: Related['direction'], other: string, importer: string): void => {
      const path = shownPath(snapshot.folders.has(other) ? other : folderOf(other));
      const id = clip(packages.find(({ folder }) => folder === path)?.name ?? path, 256) || path;
      const entry = found.getOrInsert(`${direction} ${path}`, { id, path, direction, strength: 0, evidence: [] });
      entry.strength++;
      if (entry.evidence.length < HANDOFF_BOUNDS.relatedEvidence && entry.evidence.at(-1) !== importer)
        entry.evidence.push(importer);
    };
    // An import of the target has to spell its name, unless it is of a folder's index.
    const stem = (target.split('/').at(-1) as string).replace(/\.\w+$/, '');
    const names = [stem, ...packages.flatMap(({ folder, name }) => (name && liesIn(target, folder) ? name : []))];
    for (const [file, text] of this.texts) {
      if (liesIn(target, file)) {
        for (const other of this.of(file)) if (!liesIn(target, other)) add('imports', other, file);
      } else if (stem === 'index' || names.some((name) => text.includes(name))) {
        for (const other of this.of(file)) if (liesIn(target, other)) add('imported-by', file, file);
      }
    }
    return [...found.values()].sort((a, b) => b.strength - a.strength || compareText(a.path, b.path));
  }
}
