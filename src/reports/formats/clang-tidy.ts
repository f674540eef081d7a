import { parseEntry } from '../json.js';
import { bytePosition, severityNamed } from '../producers.js';
import type { Reader, ReportedFinding, ReportedFix } from '../report.js';
import { type Diagnostic, DiagnosticSchema, mapDiagnostics } from './clang-tidy-yaml.js';

const TOOL = 'clang-tidy';

function findingOf(diagnostic: Diagnostic): ReportedFinding {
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
    fixes: fixesOf(main, 'unlabelled').concat(diagnostic.Notes?.flatMap((note) => fixesOf(note, 'unsafe')) ?? []),
  };
}

export const clangTidy: Reader = {
  format: 'clang-tidy YAML',
  recognises: ({ text }) => /^MainSourceFile:/m.test(text),
  read: ({ text }) => ({
    findings: mapDiagnostics(text, findingOf, (entry) =>
      parseEntry(DiagnosticSchema, entry, { tool: TOOL, path: '' }, findingOf),
    ),
  }),
};
