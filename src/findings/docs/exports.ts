// Finds the exported names that documents cite and that are gone.
import { decode, some } from '../../core/index.ts';
import { isTestData, packagesIn, type Snapshot } from '../../platform/files/snapshot.ts';
import { isModule, isRelative, type ModuleExport, readModule } from '../../platform/parsers/modules.ts';
import type { AuditContext, Break } from './breaks.ts';
import { citationBreak } from './citations.ts';
import type { Document } from './documents.ts';
import { type NamedKind, Renames } from './renames.ts';
import type { Baseline } from './revisions.ts';
import { successorsInPlace } from './successors.ts';
import { type Mention, mentionsIn } from './symbols.ts';

const NOT_PUBLIC = /\.(test|spec|stories|min|config)\.|(^|\/)((dist|build|examples?|demos?|playgrounds?|e2e)\/|\.)/;
const OTHER_LANGUAGE = /\.(py|rs|go|java|kt|rb|php|cs|swift|c|cc|cpp|h|hpp|scala|ex|dart|vue|svelte)$/;
const WORD = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
const MEMBER = /(?<!\.)\.([\w$]+)|(?<![\w$])([\w$]+)['"]?\??:/g;

const isSource = (file: string): boolean => isModule(file) && !NOT_PUBLIC.test(file) && !isTestData(file);
const isNamed = ({ name }: ModuleExport): boolean => name !== 'default' && name !== '*';

/** A declaration is known by its source, apart from its own name. */
const EXPORTS: NamedKind = {
  successors: (before, after) => successorsInPlace(before, after, 0.8),
  read(path, bytes) {
    const { exports, error } = readModule(path, decode(bytes));
    const masked = ({ name, local = name, definition }: ModuleExport): string =>
      definition.replace(WORD, (word) => (word === local ? '_' : word)).replace(/\s+/g, ' ');
    return new Map(error ? [] : exports.filter(isNamed).map((each) => [each.name, masked(each)]));
  },
};

interface Exported extends ModuleExport {
  file: string;
}

/** The modules that implement a name. Failing those, the ones that give its type, and then the ones that pass it on. */
function ownersOf(exported: readonly Exported[] = []): string[] {
  const declared = exported.filter(({ name, from }) => from?.name !== name);
  const implemented = declared.filter(({ file }) => !/\.d\.[mc]?ts$/.test(file));
  const owners = [implemented, declared].find(({ length }) => length) ?? exported;
  return [...new Set(owners.map(({ file }) => file))].sort();
}

/** What the changed modules exported and export. One that does not parse now counts as unchanged. */
function changedExports({ snapshot, gaps }: AuditContext, baseline: Baseline): Record<'before' | 'after', Exported[]> {
  const files = baseline.changed.filter(isSource);
  const sides = baseline.textsOf(files).map((old, index) => {
    const file = files[index] as string;
    const text = snapshot.textOf(file);
    const then = readModule(file, old);
    const now = readModule(file, text);
    const stars = new Set(then.exports.map(({ name, definition }) => name + definition));
    const opensUp = now.exports.some(
      ({ name, from, definition }) =>
        name === '*' && !isRelative(from?.specifier ?? '') && !stars.has(name + definition),
    );
    const isUnknown = now.error || then.error || opensUp;
    if (isUnknown) gaps.add('.', 'exports of modules that do not parse, or pass on all of a package', file);
    const tagged = ({ exports }: typeof now): Exported[] => exports.filter(isNamed).map((each) => ({ ...each, file }));
    return { before: tagged(then), after: tagged(isUnknown ? then : now) };
  });
  return { before: sides.flatMap(({ before }) => before), after: sides.flatMap(({ after }) => after) };
}

/** For some names: who exports them among the unchanged modules, and which any module has as a member's name. */
function searchModules(snapshot: Snapshot, changed: ReadonlySet<string>, names: ReadonlySet<string>) {
  const exported: Exported[] = [];
  const members = new Set<string | undefined>();
  for (const file of snapshot.entries.keys()) {
    const text = isSource(file) ? snapshot.textOf(file) : '';
    const words = (text.match(WORD) ?? []).filter((word) => names.has(word));
    if (!words.length) continue;
    for (const [, after, before] of text.matchAll(MEMBER))
      if (names.has(after ?? before ?? '')) members.add(after ?? before);
    if (changed.has(file)) continue;
    for (const each of readModule(file, text).exports) if (names.has(each.name)) exported.push({ ...each, file });
  }
  return { exported, members };
}

export function brokenExports(context: AuditContext, baseline: Baseline, documents: readonly Document[]): Break[] {
  const { snapshot, gaps } = context;
  for (const file of baseline.changed)
    if (OTHER_LANGUAGE.test(file)) gaps.add('.', 'symbols of changed code that is not JavaScript or TypeScript', file);
  const { before, after } = changedExports(context, baseline);
  const byName = (exported: Exported[]): Map<string, Exported[]> => Map.groupBy(exported, ({ name }) => name);
  const lost = byName(before);
  const gained = byName(after);
  const differs = (name: string): boolean => `${ownersOf(lost.get(name))}` !== `${ownersOf(gained.get(name))}`;
  const touched = new Set([...lost.keys(), ...gained.keys()].filter(differs));
  if (!touched.size) return [];
  const packages = new Set(packagesIn(snapshot).map(({ name }) => name));
  const mentions = documents.flatMap((document) => mentionsIn(document, touched, packages));
  if (!mentions.length) return [];

  const cited = new Set(mentions.map(({ name }) => name));
  const { exported, members } = searchModules(snapshot, new Set(baseline.changed), cited);
  const then = byName([...exported, ...before]);
  const now = byName([...exported, ...after]);
  let renames: Renames | undefined;
  const successors = new Map<string, string[]>();
  const successorsOf = (owner: string, name: string): string[] => {
    const history = context.history();
    renames ??= new Renames(history, EXPORTS);
    const files = snapshot.has(owner) ? [owner] : (history.successorsOf(owner) ?? []);
    return files.flatMap((file) => renames?.successorsOf(file, name) ?? []);
  };
  return mentions.flatMap(({ document, name, ranges, isImported }: Mention) => {
    const [[target, ...others], owners] = [ownersOf(then.get(name)), ownersOf(now.get(name))];
    if (!target || others.length || owners.length === 1) return [];
    const found = { document, kind: 'export' as const, ...ranges[0], target };
    if (owners.length) {
      const claim = `${name} was exported by one module, and now by ${some(owners)}`;
      return citationBreak({ ...found, claim, candidates: owners, resolves: true });
    }
    const candidates = successors.getOrInsertComputed(name, () => successorsOf(target, name));
    const mayBeMember = !isImported && members.has(name);
    if (mayBeMember && !candidates.length) {
      gaps.add('.', 'names of removed exports that are also properties or methods', name);
      return [];
    }
    const doubt = mayBeMember && /^[a-z]+$/.test(name) ? 'the word is also a property or method' : undefined;
    return citationBreak({ ...found, claim: `${target} no longer exports ${name}`, candidates, doubt }, ranges);
  });
}
