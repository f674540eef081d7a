// Reads the YAML file that `clang-tidy --export-fixes` writes.
import { FAILSAFE_SCHEMA, loadAll } from 'js-yaml';
import { z } from 'zod';
import { InputError, messageOf } from '../../../core/index.ts';
import { parseEntries, parseWhole } from '../json.ts';
import { bytePosition, severityNamed } from '../producers.ts';
import type { Reader, ReportedFinding, ReportedFix } from '../report.ts';

const TOOL = 'clang-tidy';

// Every scalar is read as text, so that a replacement such as `true` or `0x10` stays as it is written.
const count = z.string().regex(/^\d+$/, 'Expected a number').transform(Number);
// A key with no value is read as the empty text.
const listOf = <Item extends z.ZodType>(item: Item) => z.preprocess((value) => value || [], z.array(item));

const MessageSchema = z.object({
  Message: z.string(),
  FilePath: z.string(),
  FileOffset: count,
  Replacements: listOf(z.object({ FilePath: z.string(), Offset: count, Length: count, ReplacementText: z.string() })),
  Ranges: listOf(z.object({ FileOffset: count, Length: count })),
});
const DiagnosticSchema = z.object({
  DiagnosticName: z.string(),
  DiagnosticMessage: MessageSchema,
  Notes: listOf(MessageSchema),
  Level: z.string().optional(),
  BuildDirectory: z.string().optional(),
});
const DocumentsSchema = z.array(z.object({ Diagnostics: listOf(z.unknown()) }));

function diagnosticsIn(text: string): unknown[] {
  const start = text.search(/^MainSourceFile:/m);
  const end = text.lastIndexOf('\n...');
  // YAML that is cut short is still YAML, and a fix with half its replacements would break the code.
  if (end < start || /^MainSourceFile:/m.test(text.slice(end)))
    throw new InputError('it is truncated: its closing "..." is missing');
  let documents: unknown[];
  try {
    // clang-tidy writes no aliases, and a few of them could stand for more than memory holds.
    documents = loadAll(text.slice(start, end + 1), { schema: FAILSAFE_SCHEMA, maxAliases: 0 });
  } catch (error) {
    throw new InputError(`it is not the YAML that clang-tidy writes (${messageOf(error).split('\n')[0]})`);
  }
  return parseWhole(DocumentsSchema, documents).flatMap((document) => document.Diagnostics);
}

function findingOf(diagnostic: z.infer<typeof DiagnosticSchema>): ReportedFinding {
  const { DiagnosticMessage: main, BuildDirectory: folder } = diagnostic;
  const pathOf = (file: string): string =>
    !file || !folder || /^([a-z]:)?[\\/]/i.test(file) ? file : `${folder}/${file}`;
  const fixesOf = ({ Replacements, Message }: typeof main, safety: ReportedFix['safety']): ReportedFix[] => {
    const edits = Replacements.map(({ FilePath, Offset, Length, ReplacementText }) => ({
      path: pathOf(FilePath),
      place: bytePosition(Offset, Offset + Length),
      text: ReplacementText,
    }));
    return edits.length ? [{ safety, title: Message, edits }] : [];
  };
  const length = main.Ranges.find((range) => range.FileOffset === main.FileOffset)?.Length ?? 0;
  return {
    tool: TOOL,
    rule: diagnostic.DiagnosticName,
    message: main.Message,
    severity: severityNamed(diagnostic.Level || 'warning'),
    path: pathOf(main.FilePath),
    place: bytePosition(main.FileOffset, main.FileOffset + length),
    // The fixes in notes can mean opposite things, and clang-tidy does not apply them either.
    fixes: fixesOf(main, 'unlabelled').concat(diagnostic.Notes.flatMap((note) => fixesOf(note, 'unsafe'))),
  };
}

export const clangTidy: Reader = {
  format: 'clang-tidy YAML',
  recognises: ({ text }) => /^MainSourceFile:/m.test(text),
  read: ({ text }) => ({ findings: parseEntries(DiagnosticSchema, diagnosticsIn(text), TOOL, findingOf) }),
};
