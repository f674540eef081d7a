// Reads what JavaScript and TypeScript modules import and export.
import { createRequire } from 'node:module';
import path from 'node:path';
import type { Expression, ParseResult, Program, PropertyKey } from 'oxc-parser';
import type { IsFile } from '../../core/index.ts';
import { callParserSync } from './host.ts';

// Loaded on first use: most audits read no module.
const load = createRequire(import.meta.url);

export const MODULE_EXTENSIONS = ['ts', 'tsx', 'mts', 'cts', 'js', 'jsx', 'mjs', 'cjs'];
const MODULE_FILE = new RegExp(`\\.(${MODULE_EXTENSIONS.join('|')})$`);
const REQUIRE_CALL = /\brequire\(\s*(['"])([^'"\n]+)\1\s*\)/g;

export const isModule = (path: string): boolean => MODULE_FILE.test(path);

/** Offsets count UTF-16 units of the text. */
export interface ModuleExport {
  /** `default`, or `*` for `export * from`. */
  name: string;
  offset: number;
  /** For a re-export: the specifier, and the name there (`*` for the whole module). */
  from?: { specifier: string; name: string };
  /** The module's own name for it, where it has one. */
  local?: string;
  /** The source of its declaration after the name; of a re-export, its origin. */
  definition: string;
}

export interface ModuleImport {
  specifier: string;
  /** As the other module exports them. `*` stands for a namespace, `require` or `import()`. */
  names: string[];
  offset: number;
}

export interface ModuleFacts {
  exports: ModuleExport[];
  /** Re-exports are among them. */
  imports: ModuleImport[];
  /** Set when the text does not parse. The lists are then incomplete. */
  error?: string;
}

/** What follows the name in each top-level declaration. */
function definitionsIn(program: Program, text: string): Map<string, string> {
  const definitions = new Map<string, string>();
  for (const statement of program.body) {
    const node = 'declaration' in statement ? statement.declaration : statement;
    if (!node) continue;
    for (const part of node.type === 'VariableDeclaration' ? node.declarations : [node]) {
      if (!('id' in part) || part.id?.type !== 'Identifier') continue;
      const { name, start } = part.id;
      definitions.set(name, (definitions.get(name) ?? '') + text.slice(start + name.length, part.end));
    }
  }
  return definitions;
}

function keyName(key: PropertyKey, computed: boolean): string | undefined {
  if (key.type === 'Literal') return typeof key.value === 'string' ? key.value : undefined;
  return key.type === 'Identifier' && !computed ? key.name : undefined;
}

/** `exports.a = ...`, `module.exports.a = ...` and `module.exports = { a }`, at the top level. */
function* commonJsExports(program: Program, text: string): Generator<ModuleExport> {
  const exported = (name: string, offset: number, value: Expression): ModuleExport => ({
    name,
    offset,
    local: value.type === 'Identifier' ? value.name : undefined,
    definition: text.slice(value.start, value.end),
  });
  for (const statement of program.body) {
    if (statement.type !== 'ExpressionStatement' || statement.expression.type !== 'AssignmentExpression') continue;
    const { left, right } = statement.expression;
    const target = /^(?:module\.exports|(?:module\.)?exports\.([\w$]+))$/.exec(text.slice(left.start, left.end));
    if (target?.[1]) yield exported(target[1], left.start, right);
    else if (target && right.type !== 'ObjectExpression') yield exported('default', left.start, right);
    else if (target && right.type === 'ObjectExpression') {
      for (const property of right.properties) {
        const name = property.type === 'Property' && keyName(property.key, property.computed);
        if (name) yield exported(name, property.start, property.value);
      }
    }
  }
}

function* moduleExports({ module }: ParseResult): Generator<ModuleExport> {
  const exports = module.staticExports.flatMap(({ entries }) => entries);
  for (const { exportName, importName, localName, moduleRequest, start } of exports) {
    const from = moduleRequest ? { specifier: moduleRequest.value, name: importName.name ?? '*' } : undefined;
    yield {
      name: exportName.name ?? (from ? '*' : 'default'),
      offset: exportName.start ?? start,
      from,
      local: localName.name ?? undefined,
      definition: from ? `${from.name} from ${from.specifier}` : '',
    };
  }
}

function* importsOf(parsed: ParseResult, text: string): Generator<ModuleImport> {
  const { module, comments } = parsed;
  for (const { moduleRequest, entries, start } of module.staticImports) {
    const names = entries.map(({ importName }) => importName.name ?? (importName.kind === 'Default' ? 'default' : '*'));
    yield { specifier: moduleRequest.value, names, offset: start };
  }
  for (const { moduleRequest, start } of module.dynamicImports) {
    const specifier = /^(['"`])([^'"`$]+)\1$/.exec(text.slice(moduleRequest.start, moduleRequest.end))?.[2];
    if (specifier) yield { specifier, names: ['*'], offset: start };
  }
  for (const { from, offset } of moduleExports(parsed))
    if (from) yield { specifier: from.specifier, names: [from.name], offset };
  let comment = 0;
  for (const { 2: specifier = '', index: offset } of text.matchAll(REQUIRE_CALL)) {
    while ((comments[comment]?.end ?? Infinity) <= offset) comment++;
    if (!((comments[comment]?.start ?? offset) < offset)) yield { specifier, names: ['*'], offset };
  }
}

function parse(path: string, text: string): ParseResult {
  const { parseSync } = load('oxc-parser') as typeof import('oxc-parser');
  return parseSync(path, text, /\.[mc]?js$/.test(path) ? { lang: 'jsx' } : {});
}

/** Runs in the parser process, for `readImports`. */
export const importsHere = (path: string, text: string): ModuleImport[] => [...importsOf(parse(path, text), text)];

/** Runs in the parser process, for `readModule`. */
export function factsHere(path: string, text: string): ModuleFacts {
  const parsed = parse(path, text);
  const { program } = parsed;
  const definitions = definitionsIn(program, text);
  const exports = [...moduleExports(parsed), ...commonJsExports(program, text)];
  for (const each of exports) each.definition = (each.local && definitions.get(each.local)) ?? each.definition;
  return { exports, imports: [...importsOf(parsed, text)], error: parsed.errors[0]?.message };
}

/** The imports alone, which spares building the syntax tree. */
export const readImports = (path: string, text: string): ModuleImport[] =>
  callParserSync('moduleImports', path, text) ?? [];

/** What a JavaScript or TypeScript file exports and imports, as ES module or CommonJS. Nothing is run. */
export const readModule = (path: string, text: string): ModuleFacts =>
  callParserSync('moduleFacts', path, text) ?? { exports: [], imports: [], error: 'it nests too deeply' };

export const isRelative = (specifier: string): boolean => /^\.\.?(\/|$)/.test(specifier);

/** The package that a bare specifier reaches into. */
export const packageOf = (specifier: string): string | undefined => /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0];

/** The file that a relative specifier names, by the rules of Node.js, TypeScript and bundlers. Others give undefined. */
export function resolveSpecifier(importer: string, specifier: string, isFile: IsFile): string | undefined {
  if (!isRelative(specifier)) return undefined;
  const target = path.posix.join(path.posix.dirname(importer), specifier).replace(/\/$/, '');
  // TypeScript has an import name the file that will be emitted.
  const source = target.replace(/\.([mc]?)js(x?)$/, '.$1ts$2');
  const stems = [target, path.posix.join(target, 'index')];
  const completed = stems.flatMap((stem) => MODULE_EXTENSIONS.map((extension) => `${stem}.${extension}`));
  return [target, source, `${source}x`, ...completed].find(isFile);
}
