// Verifies the claim that nothing needs an export or a module that was removed.
import { counted, lineAt, some } from '../../core/index.ts';
import { isModule, readModule } from '../../platform/parsers/modules.ts';
import { type Answer, type Hit, wordPattern } from './catalogue.ts';
import type { Frozen } from './frozen.ts';
import { Imports, type Mention, Packages } from './imports.ts';
import type { Inquiry } from './inquiry.ts';
import type { Rewrite } from './rewrite.ts';

/** A module's export, or with the name `*` the module itself. */
export type Export = { module: string; name: string };

/** What one step along the imports found. */
interface Hop {
  hits: Hit[];
  unknown: Set<string>;
  /** The same thing as other modules offer it. */
  next: Export[];
}

const describe = ({ module, name }: Export): string => (name === '*' ? module : `${name} of ${module}`);

/** Follows exports to those who use them, through re-exports and package entry points, until no new one turns up. */
export class Tracer {
  private readonly frozen: Frozen;
  private readonly imports: Imports;
  private readonly packages: Packages;

  constructor(frozen: Frozen) {
    this.frozen = frozen;
    this.imports = new Imports(frozen);
    this.packages = new Packages(frozen);
  }

  get unread(): Map<string, string> {
    return new Map([...this.frozen.survey.closed, ...this.imports.unread]);
  }

  private inspect(target: Export, { importer, specifier, isCertain }: Mention, hop: Hop): void {
    const { name } = target;
    const text = this.frozen.text(importer);
    const facts = isCertain ? this.imports.factsOf(importer) : undefined;
    if (!facts || facts.error) {
      if (['*', 'default'].includes(name) || wordPattern(name).test(text)) hop.unknown.add(importer);
      return;
    }
    const forwarded = facts.exports.filter(({ from }) => from?.specifier === specifier);
    for (const { name: offered, from } of forwarded) {
      if (name === '*') break;
      if (from?.name === name) hop.next.push({ module: importer, name: offered });
      else if (offered === '*' && name !== 'default') hop.next.push({ module: importer, name });
      else if (from?.name === '*') hop.unknown.add(importer);
    }
    for (const { names, offset, specifier: written } of facts.imports) {
      if (written !== specifier) continue;
      const isWhole =
        (names.includes('*') || names.includes('default')) && !forwarded.some((each) => each.offset === offset);
      const lineStart = text.lastIndexOf('\n', offset) + 1;
      const local =
        isWhole && /([\w$]+)\s*(?:from\b|=\s*(?:require|await))/.exec(text.slice(lineStart, offset + 200))?.[1];
      const member = `(?:\\??\\.|\\[['"])${wordPattern(name).source}`;
      const destructured = `\\{[^{}]{0,2000}${wordPattern(name).source}[^{}]{0,2000}\\}\\s*=`;
      const taken = local
        ? `${wordPattern(local).source}${member}|${destructured}\\s*${wordPattern(local).source}`
        : `${member}|${destructured}`;
      const access = isWhole ? text.search(new RegExp(taken, 'u')) : -1;
      const at = name === '*' || names.includes(name) ? offset : access;
      if (at >= 0)
        hop.hits.push({ path: importer, line: lineAt(text, at), message: `It still uses ${describe(target)}` });
      else if (local && new RegExp(`${wordPattern(local).source}\\[[^'"]`, 'u').test(text)) hop.unknown.add(importer);
    }
  }

  /** A module that is gone breaks its package. An export of an entry point has users whom no search here can find. */
  private entryPoints(targets: readonly Export[], follows: Answer): Answer[] {
    const entered = targets.flatMap((target) => {
      const found = this.packages.enteredBy(target.module);
      return found ? [{ ...found, target }] : [];
    });
    const hits = entered
      .filter(({ target, entries }) => target.name === '*' && entries.includes(target.module))
      .map(({ manifest, target }) => ({ path: manifest, message: `It still has ${target.module} as an entry point` }));
    const published = entered.filter(({ isPublished }) => isPublished);
    if (!hits.length && !published.length) return [];
    const basis = `${some([...new Set(entered.map(({ target }) => describe(target)))], 3)} is offered by its package`;
    const where = [...new Set(entered.map(({ manifest }) => manifest))];
    const only = 'not counting those who install its packages';
    return [{ mechanism: 'entry-point', where, basis, hits, only: published.length ? only : undefined, follows }];
  }

  *trace(start: readonly Export[], origin?: Answer): Generator<Answer> {
    const visited = new Set<string>();
    const isNew = ({ name, module }: Export): boolean => {
      const wasVisited = visited.has(`${name} ${module}`);
      visited.add(`${name} ${module}`);
      return !wasVisited;
    };
    let follows = origin;
    for (let targets = start.filter(isNew); targets.length; ) {
      const hop: Hop = { hits: [], unknown: new Set(), next: [] };
      const importers = new Set<string>();
      for (const target of targets) {
        const mentions = this.imports.of(target.module, this.packages.enteredBy(target.module));
        for (const mention of new Map(mentions.map((each) => [`${each.importer}\0${each.specifier}`, each])).values()) {
          importers.add(mention.importer);
          this.inspect(target, mention, hop);
        }
      }
      const unknown = some([...hop.unknown], 3);
      const open = hop.unknown.size ? `; what ${unknown} takes cannot be told without running it` : '';
      const asked: Answer = {
        mechanism: 'importer',
        where: hop.hits.length || hop.unknown.size ? undefined : [...new Set(targets.map(({ module }) => module))],
        basis: `read the ${counted(importers.size, 'importer')} of ${some(targets.map(describe), 3)}${open}`,
        hits: hop.hits,
        except: [...hop.unknown],
        follows,
      };
      yield asked;
      yield* this.entryPoints(targets, asked);
      targets = hop.next.filter(isNew);
      follows = asked;
    }
  }
}

/** The question about what could not be read, where there is any. */
export function unsearched(causes: ReadonlyMap<string, string>): Answer[] {
  const basis = some(
    [...causes].map(([file, cause]) => `${file}: ${cause}`),
    3,
  );
  return causes.size ? [{ mechanism: 'unsearched', except: [...causes.keys()], basis }] : [];
}

// The parts of a module that can name an export. They only decide whether it is worth parsing.
const EXPORTING =
  /\bexport\s+(?:(?:type\s+)?\{[^}]*\}|(?:const|let|var)\s+[{[][^=]*|(?:declare\s+|async\s+|abstract\s+|const\s+(?=enum))*[\w*]+[\s*]+[\w$]*)|\bexports\.[\w$]+|\bmodule\.exports\s*=\s*\{(?:[^\n]*\}|[\s\S]*?\n\})/g;

const exportingIn = (text: string): string => text.match(EXPORTING)?.join(' ') ?? '';
const wordsOf = (text: string): string[] => text.match(/[\w$]+/g) ?? [];

function removedBy(rewrite: Rewrite, frozen: Frozen): Export[] {
  const { path: module, before, after } = rewrite;
  if (!before || !isModule(module)) return [];
  if (!after) return frozen.isFile(module) ? [] : [{ module, name: '*' }];
  if (!rewrite.old.includes('export')) return [];
  const old = rewrite.old.toString();
  const now = frozen.digest(module) === after ? frozen.text(module) : rewrite.new.toString();
  const exported = exportingIn(old);
  const stillExported = exportingIn(now);
  if (exported === stillExported) return [];
  const kept = new Set([...wordsOf(stillExported), 'const', 'let', 'var']);
  if (wordsOf(exported).every((word) => kept.has(word))) return [];
  const namesIn = (text: string): string[] => readModule(module, text).exports.map(({ name }) => name);
  const was = namesIn(old);
  // Someone may have put it back since.
  const offered = new Set([...new Set([now, frozen.text(module)])].flatMap(namesIn));
  // What it now passes on from another module may be the same name.
  if (offered.has('*') && !was.includes('*')) return [];
  return [...new Set(was)].filter((name) => name !== '*' && !offered.has(name)).map((name) => ({ module, name }));
}

/** Taking an export or a module away claims that nothing needs it. */
export function removalInquiries(frozen: Frozen, rewrites: readonly Rewrite[], owner: string): Inquiry[] {
  const removed = rewrites.flatMap((rewrite) => removedBy(rewrite, frozen));
  if (!removed.length) return [];
  const tracer = new Tracer(frozen);
  const subject = some(
    removed.map(({ module, name }) => (name === '*' ? module : name)),
    3,
  );
  const asserts = `Nothing imports the removed ${subject}`;
  const answers = [...tracer.trace(removed), ...unsearched(tracer.unread)];
  const boundary = 'JavaScript and TypeScript imports';
  return [{ kind: 'no-remaining-references', subject, owner, paths: ['.'], boundary, asserts, answers }];
}
