// Finds where a document cites the name of an export.
import type { Range } from '../../core/index.ts';
import { isRelative, packageOf } from '../../platform/parsers/modules.ts';
import { type CodeSpan, codeSpansOf, fencesOf } from './citations.ts';
import type { Document } from './documents.ts';

const CITED_SYMBOL = /^(new |await |<)?([\p{L}_$][\p{L}\p{N}_$]*)(\(.*\);?|<.*>|\[\]|\s*\/?>)?$/su;
// `Pool.grow()` cites `Pool`, but `Node.js` and `config.port` cite no export.
const CITED_MEMBER =
  /^()(\p{Lu}[\p{L}\p{N}_$]*)[.#](?!([mc]?[jt]sx?|json|mdx?|txt|toml|ya?ml|html|lock|vue)$)[\w$.]+(\(.*\))?$/su;
const SCRIPT_LANGUAGES = /^([mc]?[jt]sx?|javascript|typescript)\b/;
// Examples are fragments that often do not parse, so they are read as tokens: comments and strings are passed over.
const TOKEN =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`$\n]*`|([\p{L}_$][\p{L}\p{N}_$]*)/gu;
const IMPORT = /\{([^{}]*)\}\s*(?:from\s*|=\s*require\(\s*)['"]([^'"\n]+)['"]/g;
const NAMESPACE = /([\w$]+)\s*(?:from\s*|=\s*require\(\s*)['"]([^'"\n]+)['"]/g;

/** One citation of a symbol. In an example, all its uses are one citation. */
export interface Mention {
  document: Document;
  name: string;
  ranges: [Range, ...Range[]];
  /** Set where an example imports it, so that it cannot be a property or method of the same name. */
  isImported?: boolean;
}

function mentionsInExample(
  { start: offset, code }: CodeSpan,
  names: ReadonlySet<string>,
  isOwn: (specifier: string) => boolean,
): Omit<Mention, 'document'>[] {
  const namespaces = [...code.matchAll(NAMESPACE)].flatMap(([, name, from = '']) => (isOwn(from) ? `${name}.` : []));
  const uses = [...code.matchAll(TOKEN)].flatMap(({ 1: name = '', index }) => {
    if (!names.has(name)) return [];
    const lead = code.slice(Math.max(0, index - 64), index);
    const rest = code.slice(index + name.length);
    const isQualified = namespaces.includes(/[\w$.]*$/.exec(lead)?.[0] ?? '');
    const isProperty = /(?<!\.\.)\.$/.test(lead) || (/^\??:/.test(rest) && !/\?\s*$/.test(lead));
    const declares =
      /\b(function\*?|const|let|var|class|interface|enum|as|import)\s+$/.test(lead) ||
      (/\btype\s+$/.test(lead) && /^\s*[=<]/.test(rest));
    const range = { start: offset + index, end: offset + index + name.length };
    return isProperty && !isQualified ? [] : [{ name, range, declares, isUse: isQualified || rest.startsWith('(') }];
  });
  if (!uses.length) return [];
  const sources = new Map<string, string>();
  for (const [, list = '', specifier = ''] of code.matchAll(IMPORT))
    for (const word of list.split(/[\s,]+/)) sources.set(word, specifier);
  return [...Map.groupBy(uses, ({ name }) => name)].flatMap(([name, all]) => {
    const source = sources.get(name);
    const isCited = source === undefined ? all.some(({ isUse }) => isUse) : isOwn(source);
    if (!isCited || all.some(({ declares }) => declares)) return [];
    return { name, ranges: all.map(({ range }) => range) as Mention['ranges'], isImported: source !== undefined };
  });
}

/** Where a document cites any of these names: as inline code, or in an example that imports or calls it. */
export function mentionsIn(document: Document, names: ReadonlySet<string>, packages: ReadonlySet<unknown>): Mention[] {
  const isOwn = (specifier: string): boolean =>
    isRelative(specifier) || /^([#~]|@\/)/.test(specifier) || packages.has(packageOf(specifier));
  const spans = [...codeSpansOf(document)];
  const inline = spans.flatMap(({ start: offset, code }): Omit<Mention, 'document'>[] => {
    const [, lead = '', name = ''] = CITED_SYMBOL.exec(code) ?? CITED_MEMBER.exec(code) ?? [];
    const start = offset + lead.length;
    if (!names.has(name) || (lead === '<' && /^[a-z]/.test(name))) return [];
    return [{ name, ranges: [{ start, end: start + name.length }] }];
  });
  const imports = spans.filter(({ code }) => /^import |\brequire\(/.test(code));
  const scripts = [...imports, ...fencesOf(document, SCRIPT_LANGUAGES)];
  const examples = scripts.flatMap((example) => mentionsInExample(example, names, isOwn));
  return [...inline, ...examples].map((mention) => ({ ...mention, document }));
}
