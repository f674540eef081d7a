// Verifies the claim that a name is gone from the repository.
import { counted, FixError, InputError, lineAt, some } from '../../core/index.ts';
import { pathMatcher } from '../../plans/matching.ts';
import { isModule, readModule } from '../../platform/parsers/modules.ts';
import { type Answer, type Hit, isBuilt, isProducer, isVendored, type Mechanism, wordPattern } from './catalogue.ts';
import type { Frozen } from './frozen.ts';
import { Packages } from './imports.ts';
import type { Inquiry } from './inquiry.ts';
import { type Export, Tracer, unsearched } from './trace.ts';

const BOUNDARY = 'as a whole word, in the tracked files and those that git does not ignore';
const ARCHIVE = /\.(zip|jar|war|whl|t?gz|bz2|xz|zst|br|7z)$/i;
const LFS_POINTER = Buffer.from('version https://git-lfs');

/** Why searching a file's bytes would say nothing about its text. */
function opacityOf(file: string, bytes: Buffer): string | undefined {
  if (ARCHIVE.test(file)) return 'it is compressed';
  if (bytes.length > 1 && [0xfffe, 0xfeff].includes(bytes.readUInt16BE())) return 'it is UTF-16';
  return LFS_POINTER.equals(bytes.subarray(0, LFS_POINTER.length)) ? 'Git LFS holds its content' : undefined;
}

/** The exports through which a module offers a name: its own, a renamed one, or one that only stands for it. */
function exportsOf(frozen: Frozen, module: string, name: string): Export[] {
  const text = isModule(module) ? frozen.text(module) : '';
  if (!text.includes('export')) return [];
  const word = wordPattern(name).source;
  const aliases = text.matchAll(new RegExp(`${word}\\s+as\\s+([\\w$]+)`, 'gu')).map(([, alias]) => alias);
  const renamed = new Set([name, ...aliases]);
  const standsFor = new RegExp(`(^|=)\\s*([\\w$.]+\\.)?${word}\\s*;?$`, 'u');
  return readModule(module, text)
    .exports.filter(
      ({ name: own, local, from, definition }) =>
        own === name || renamed.has(local) || from?.name === name || standsFor.test(definition.slice(-200)),
    )
    .map((each) => ({ module, name: each.name }));
}

type Search = { files: number; unread: Map<string, string>; hits: Map<string, Hit[]> };

/** One pass over the files for all the names. */
function search(frozen: Frozen, files: readonly string[], names: readonly string[]): Search {
  const result: Search = { files: 0, unread: new Map(), hits: new Map(names.map((name) => [name, []])) };
  for (const file of files) {
    const content = frozen.peek(file);
    if (!content) continue;
    const cause = content instanceof FixError ? content.message : opacityOf(file, content);
    if (cause) result.unread.set(file, cause);
    else result.files++;
    if (!(content instanceof Buffer)) continue;
    for (const [name, hits] of result.hits) {
      const text = content.includes(name) ? content.toString() : '';
      const at = text.search(wordPattern(name));
      if (at >= 0) hits.push({ path: file, line: lineAt(text, at), message: `It still has ${name}` });
    }
  }
  return result;
}

/** The claims that each name is gone from these paths. A template anywhere in the repository could bring it back. */
export function absenceInquiries(frozen: Frozen, names: readonly string[], paths: string[], owner: string): Inquiry[] {
  if (!names.length) return [];
  const isInScope = pathMatcher(paths);
  const { files, closed } = frozen.survey;
  const packages = new Packages(frozen);
  // An entry point ships even where git ignores it.
  const manifests = files.filter((file) => /(^|\/)package\.json$/.test(file));
  const entries = manifests.flatMap((file) => packages.around(file)?.entries.filter(frozen.isFile) ?? []);
  const covered = [...new Set([...files, ...entries.filter((file) => !file.startsWith('../'))])];
  const shut = [...closed].filter(([file]) => isInScope(file) || paths.some((path) => path.startsWith(`${file}/`)));
  const inScope = covered.filter(isInScope);
  if (!inScope.length && !shut.length) throw new InputError(`There is no file in ${some(paths)}`);
  const found = search(frozen, inScope, names);
  const outside = search(
    frozen,
    covered.filter((file) => !isInScope(file) && isProducer(file)),
    names,
  );
  const gaps = unsearched(new Map([...shut, ...found.unread, ...outside.unread]));
  let tracer: Tracer | undefined;

  return [...found.hits].map(([name, own]): Inquiry => {
    const hits = [...own, ...(outside.hits.get(name) ?? [])];
    const originals = Map.groupBy(hits, ({ path }) => frozen.digest(path));
    const isPlain = (file: string): boolean => !isProducer(file) && !isBuilt(file) && !isVendored(file);
    const offers = new Map(hits.map(({ path }) => [path, isPlain(path) ? exportsOf(frozen, path, name) : []]));
    const mechanismOf = (hit: Hit): Mechanism => {
      const { path } = hit;
      if (isProducer(path)) return 'producer';
      if (isBuilt(path)) return 'build-output';
      if (isVendored(path) || originals.get(frozen.digest(path))?.find((twin) => isPlain(twin.path)) !== hit)
        return 'copy';
      if (manifests.includes(path) || packages.enteredBy(path)) return 'entry-point';
      return offers.get(path)?.some((offer) => offer.name !== name) ? 'alias' : 'use';
    };
    const byMechanism = new Map<Mechanism, Hit[]>([['use', []], ...Map.groupBy(hits, mechanismOf)]);
    const answers = [...byMechanism].flatMap(([mechanism, places]): Answer[] => {
      const basis = `${counted(found.files, 'file')} searched; ${places.length ? `${counted(places.length, 'file')} of this kind` : hits.length ? 'no ordinary file' : 'none'} with the name`;
      const answer: Answer = { mechanism, hits: places, where: places.length ? undefined : paths, basis };
      // Whoever imports it by its own name has been found already.
      const aliases = places.flatMap(({ path }) => offers.get(path) ?? []).filter((offer) => offer.name !== name);
      if (!aliases.length) return [answer];
      tracer ??= new Tracer(frozen);
      return [answer, ...tracer.trace(aliases, answer)];
    });
    const claim = { kind: 'absent', subject: name, owner, paths, boundary: BOUNDARY } as const;
    const all = [...answers, ...gaps.map((gap) => ({ ...gap }))];
    return { ...claim, asserts: `${name} does not occur`, answers: all, isVoid: !found.files };
  });
}
