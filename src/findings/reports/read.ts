// Reads a report, and chooses its format's reader by its content.
import { isUtf8 } from 'node:buffer';
import { InputError, LIMITS, mebibytes, sha256, tooManyFindings } from '../../core/index.ts';
import { decodeText } from '../../core/text/decode.ts';
import { clangTidy } from './formats/clang-tidy.ts';
import { eslint } from './formats/eslint.ts';
import { fixProposal } from './formats/fix-proposal.ts';
import { golangciLint } from './formats/golangci-lint.ts';
import { lines } from './formats/lines.ts';
import { markdownlint } from './formats/markdownlint.ts';
import { patch } from './formats/patch.ts';
import { rdjson } from './formats/rdjson.ts';
import { records } from './formats/records.ts';
import { ruff } from './formats/ruff.ts';
import { rustc } from './formats/rustc.ts';
import { sarif } from './formats/sarif.ts';
import { semgrep } from './formats/semgrep.ts';
import { shellcheck } from './formats/shellcheck.ts';
import { simple } from './formats/simple.ts';
import { stylelint } from './formats/stylelint.ts';
import { typos } from './formats/typos.ts';
import { jsonValues, startsWithJson } from './json.ts';
import type { Reader, Report, ReportDocument, ReportedFinding } from './report.ts';

/** Formats whose own lines can look like JSON. */
const TEXT_READERS: readonly Reader[] = [patch, clangTidy];
const JSON_READERS: readonly Reader[] = [
  sarif,
  eslint,
  stylelint,
  ruff,
  shellcheck,
  rustc,
  markdownlint,
  typos,
  semgrep,
  golangciLint,
  records,
  fixProposal,
  simple,
  rdjson,
];

/** Most linters write this when they find nothing. */
const clean: Reader = {
  format: 'an empty JSON array',
  recognises: ({ values }) => values.length > 0 && values.every((value) => Array.isArray(value) && !value.length),
  read: () => ({ findings: [] }),
};

export interface ReadOptions {
  /** Lets the hunks of a patch, and the members of any other group, land without each other. */
  independent?: boolean;
}

function recognise(text: string): [Reader, ReportDocument] {
  if (!/\S/.test(text)) throw new InputError('it is empty');
  const plain = { text, values: [] };
  const isJson = startsWithJson(text);
  const textual = isJson ? undefined : TEXT_READERS.find((reader) => reader.recognises(plain));
  if (textual) return [textual, plain];
  // Compilers print lines of source between their messages, and those can start like JSON.
  const hasLines = !isJson && lines.recognises(plain);
  try {
    const document = { text, values: jsonValues(text) };
    const reader = [...JSON_READERS, ...(hasLines ? [] : [clean])].find((candidate) => candidate.recognises(document));
    if (reader) return [reader, document];
  } catch (error) {
    if (!hasLines || /^[[{]\s*(\{\s*)?"/m.test(text)) throw error;
  }
  if (hasLines) return [lines, plain];
  const formats = [...JSON_READERS, ...TEXT_READERS, lines].map(({ format }) => format);
  throw new InputError(`its format is not known. Ask the tool for JSON or SARIF. Remedy reads ${formats.join(', ')}`);
}

/** Decoding put U+FFFD for the bytes that it could not read, and that must not reach a file. */
function refuseUndecoded(finding: ReportedFinding): void {
  const isDamaged = finding.fixes.some(({ edits }) =>
    edits.some(({ text, place }) => (text + (place.kind === 'hunk' ? place.hunk.text : '')).includes('\ufffd')),
  );
  if (isDamaged) finding.setAside ??= { outcome: 'refused', reason: "the fix's text in the report is not UTF-8" };
}

function read(bytes: Uint8Array, { independent }: ReadOptions): Report & { format: string } {
  if (bytes.length > LIMITS.reportBytes) throw new InputError(`it is larger than ${mebibytes(LIMITS.reportBytes)}`);
  const text = decodeText(bytes);
  const [reader, document] = recognise(text);
  const report = reader.read(document);
  if (report.findings.length > LIMITS.findings) throw tooManyFindings();
  if (!isUtf8(bytes)) report.findings.forEach(refuseUndecoded);
  let digest: string | undefined;
  for (const finding of report.findings) {
    if (finding.group === undefined) continue;
    // Another report in the campaign can use the same name for a group of its own.
    digest ??= sha256(bytes).slice(0, 12);
    finding.group = independent ? undefined : `${finding.group}:${digest}`;
  }
  return { ...report, format: reader.format };
}

/** Reads a report of any known format, recognised by its content. `name` is for messages. */
export function readReport(name: string, bytes: Uint8Array, options: ReadOptions = {}): Report & { format: string } {
  try {
    return read(bytes, options);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`Cannot read ${name}: ${error.message}`) : error;
  }
}
