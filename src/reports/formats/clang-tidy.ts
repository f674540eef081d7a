import { FAILSAFE_SCHEMA, loadAll } from 'js-yaml';
import { z } from 'zod';
import { InputError, messageOf } from '../../contracts/errors.js';
import { parseEntries, parseWhole } from '../json.js';
import { bytePosition, severityNamed } from '../producers.js';
import type { Reader, ReportedFinding, ReportedFix } from '../report.js';

const TOOL = 'clang-tidy';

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
const DiagnosticSchema = z.object({
  DiagnosticName: z.string(),
  DiagnosticMessage: MessageSchema,
  Notes: z.array(MessageSchema).nullish(),
  Level: z.string().nullish(),
  BuildDirectory: z.string().nullish(),
});
const DocumentsSchema = z.array(z.object({ Diagnostics: z.array(z.unknown()).nullish() }));

function findingOf(diagnostic: z.infer<typeof DiagnosticSchema>): ReportedFinding {
  const { DiagnosticMessage: main, BuildDirectory: folder } = diagnostic;
  const pathOf = (file: string): string =>
    !file || !folder || /^([a-z]:)?[\\/]/i.test(file) ? file : `${folder}/${file}`;
  const fixesOf = ({ Replacements, Message }: typeof main, safety: ReportedFix['safety']): ReportedFix[] => {
    const edits = (Replacements ?? []).map(({ FilePath, Offset, Length, ReplacementText }) => ({
      path: pathOf(FilePath),
      place: bytePosition(Offset, Offset + Length),
      text: ReplacementText,
    }));
    return edits.length ? [{ safety, title: Message, edits }] : [];
  };
  const length = main.Ranges?.find((range) => range.FileOffset === main.FileOffset)?.Length ?? 0;
  return {
    tool: TOOL,
    rule: diagnostic.DiagnosticName,
    message: main.Message,
    severity: severityNamed(diagnostic.Level ?? 'warning'),
    path: pathOf(main.FilePath),
    place: bytePosition(main.FileOffset, main.FileOffset + length),
    // The fixes in notes can mean opposite things, and clang-tidy does not apply them either.
    fixes: [...fixesOf(main, 'unlabelled'), ...(diagnostic.Notes ?? []).flatMap((note) => fixesOf(note, 'unsafe'))],
  };
}

function documentsIn(text: string): unknown[] {
  const [start, end] = [text.search(/^MainSourceFile:/m), text.lastIndexOf('\n...')];
  // Cut short, YAML is still YAML, and a fix with half its replacements would break the code.
  if (end < start || /^MainSourceFile:/m.test(text.slice(end)))
    throw new InputError('it is truncated: its closing "..." is missing');
  // clang-tidy writes no aliases, and a few of them could stand for more than memory holds.
  if (/^ *(- +|\w+: +[[{]? *)&\w+\s/m.test(text.replace(/'[^']*'/g, "''")))
    throw new InputError('it uses YAML anchors');
  try {
    return loadAll(text.slice(start, end + 1), null, { schema: FAILSAFE_SCHEMA });
  } catch (error) {
    throw new InputError(`it is not valid YAML (${messageOf(error).split('\n')[0]})`);
  }
}

export const clangTidy: Reader = {
  format: 'clang-tidy YAML',
  recognises: ({ text }) => /^MainSourceFile:/m.test(text),
  read({ text }) {
    const diagnostics = parseWhole(DocumentsSchema, documentsIn(text)).flatMap(
      (document) => document.Diagnostics ?? [],
    );
    return { findings: parseEntries(DiagnosticSchema, diagnostics, TOOL, findingOf) };
  },
};
