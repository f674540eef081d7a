// The file that `clang-tidy --export-fixes` writes.
import { FAILSAFE_SCHEMA, loadAll } from 'js-yaml';
import { z } from 'zod';
import { InputError, messageOf } from '../../contracts/errors.js';
import { parseWhole } from '../json.js';

// Every scalar is read as text, so that a replacement such as `true` or `0x10` stays as it is written.
const count = z.string().regex(/^\d+$/, 'Expected a number').transform(Number);
const MessageSchema = z.object({
  Message: z.string(),
  FilePath: z.string(),
  FileOffset: count,
  Replacements: z
    .array(z.object({ FilePath: z.string(), Offset: count, Length: count, ReplacementText: z.string() }))
    .nullish(),
  Ranges: z.array(z.object({ FileOffset: count, Length: count })).nullish(),
});
export const DiagnosticSchema = z.object({
  DiagnosticName: z.string(),
  DiagnosticMessage: MessageSchema,
  Notes: z.array(MessageSchema).nullish(),
  Level: z.string().nullish(),
  BuildDirectory: z.string().nullish(),
});
const DocumentsSchema = z.array(z.object({ Diagnostics: z.array(z.unknown()).nullish() }));

export type Diagnostic = z.infer<typeof DiagnosticSchema>;

// LLVM lays every diagnostic out alike, and matching that layout is several times faster than parsing YAML.
const TEXT = String.raw`(\w(?:[\w^., -]*[\w^.,-])?|'[^'\r\n]*(?:''[^'\r\n]*)*')`;
const NUMBER = String.raw`(\d+)`;
const field = (indent: number, key: string, value = ''): string =>
  String.raw` {${indent}}${key}:${value && ' +'}${value}\r?\n`;
const item = (key: string): string => `- ${key}`;
const span = (offset: string): string =>
  field(8, item('FilePath'), TEXT) + field(10, offset, NUMBER) + field(10, 'Length', NUMBER);
const REPLACEMENT = new RegExp(span('Offset') + field(10, 'ReplacementText', TEXT), 'gy');
const RANGE = new RegExp(span('FileOffset'), 'gy');
const listOf = ({ source }: RegExp): string => `((?:${source.replace(/\((?!\?)/g, '(?:')}){1,1000})`;
const USUAL = new RegExp(
  [
    `^${field(2, item('DiagnosticName'), TEXT)}${field(4, 'DiagnosticMessage')}`,
    field(6, 'Message', TEXT) + field(6, 'FilePath', TEXT) + field(6, 'FileOffset', NUMBER),
    `(?:${field(6, 'Replacements', String.raw`\[\]`)}|${field(6, 'Replacements')}${listOf(REPLACEMENT)})`,
    `(?:${field(6, 'Ranges')}${listOf(RANGE)})?`,
    field(4, 'Level', TEXT) + field(4, 'BuildDirectory', TEXT),
    '(?= {2}- |(?![^]))',
  ].join(''),
  'gm',
);

function unquoted(scalar = ''): string {
  if (scalar[0] !== "'") return scalar;
  const text = scalar.slice(1, -1);
  return text.includes("'") ? text.replaceAll("''", "'") : text;
}

function matchesOf(pattern: RegExp, list: string | undefined): string[][] {
  const matches: string[][] = [];
  if (list) for (let match = pattern.exec(list); match; match = pattern.exec(list)) matches.push(match);
  return matches;
}

function usualDiagnostic([, name, message, path, offset, replacements, ranges, level, folder]: string[]): Diagnostic {
  return {
    DiagnosticName: unquoted(name),
    DiagnosticMessage: {
      Message: unquoted(message),
      FilePath: unquoted(path),
      FileOffset: Number(offset),
      Replacements: matchesOf(REPLACEMENT, replacements).map((match) => ({
        FilePath: unquoted(match[1]),
        Offset: Number(match[2]),
        Length: Number(match[3]),
        ReplacementText: unquoted(match[4]),
      })),
      Ranges: matchesOf(RANGE, ranges).map((match) => ({ FileOffset: Number(match[2]), Length: Number(match[3]) })),
    },
    Level: unquoted(level),
    BuildDirectory: unquoted(folder),
  };
}

function bodyOf(text: string): string {
  const [start, end] = [text.search(/^MainSourceFile:/m), text.lastIndexOf('\n...')];
  // Cut short, YAML is still YAML, and a fix with half its replacements would break the code.
  if (end < start || /^MainSourceFile:/m.test(text.slice(end)))
    throw new InputError('it is truncated: its closing "..." is missing');
  return text.slice(start, end + 1);
}

function entriesIn(yaml: string): unknown[] {
  // clang-tidy writes no aliases, and a few of them could stand for more than memory holds.
  if (/^ *(- +|\w+: +[[{]? *)&\w+\s/m.test(yaml.replace(/'[^']*'/g, "''")))
    throw new InputError('it uses YAML anchors');
  let documents: unknown[];
  try {
    documents = loadAll(yaml, null, { schema: FAILSAFE_SCHEMA });
  } catch (error) {
    throw new InputError(`it is not valid YAML (${messageOf(error).split('\n')[0]})`);
  }
  return parseWhole(DocumentsSchema, documents).flatMap((document) => document.Diagnostics ?? []);
}

/** Converts each diagnostic, in order. Those in the usual layout are taken out first, and the YAML parser reads the rest. */
export function mapDiagnostics<T>(text: string, usual: (entry: Diagnostic) => T, other: (entry: unknown) => T): T[] {
  const body = bodyOf(text);
  const runs: T[][] = [];
  let [rest, taken] = ['', 0];
  for (const match of body.matchAll(USUAL)) {
    if (match.index > taken) rest += `${body.slice(taken, match.index)}  - run ${runs.push([]) - 1}\n`;
    runs.at(-1)?.push(usual(usualDiagnostic(match)));
    taken = match.index + match[0].length;
  }
  return entriesIn(rest + body.slice(taken)).flatMap((entry) => {
    const run = typeof entry === 'string' && /^run \d+$/.test(entry) && runs[Number(entry.slice('run '.length))];
    return run || [other(entry)];
  });
}
