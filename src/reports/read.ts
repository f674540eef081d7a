import { isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../contracts/errors.js';
import { sha256 } from '../contracts/hash.js';
import { mebibytes } from '../contracts/limits.js';
import { eslint } from './formats/eslint.js';
import { patch } from './formats/patch.js';
import { records } from './formats/records.js';
import { sarif } from './formats/sarif.js';
import { simple } from './formats/simple.js';
import { jsonValues, startsWithJson } from './json-values.js';
import { REPORT_LIMITS, tooManyFindings } from './limits.js';
import type { Reader, Report, ReportDocument, ReportedFinding } from './report.js';

/** Formats whose own lines can look like JSON. */
const TEXT_READERS: readonly Reader[] = [patch];
const JSON_READERS: readonly Reader[] = [sarif, eslint, records, simple];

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
  const textual = startsWithJson(text) ? undefined : TEXT_READERS.find((reader) => reader.recognises(plain));
  if (textual) return [textual, plain];
  const document = { text, values: jsonValues(text) };
  const reader = [...JSON_READERS, clean].find((candidate) => candidate.recognises(document));
  if (reader) return [reader, document];
  const formats = [...JSON_READERS, ...TEXT_READERS].map(({ format }) => format);
  throw new InputError(`its format is not known. Remedy reads ${formats.join(', ')}`);
}

/** Decoding put U+FFFD for the bytes that it could not read, and that must not reach a file. */
function refuseUndecoded(finding: ReportedFinding): void {
  const isDamaged = finding.fixes.some(({ edits }) =>
    edits.some(({ text, place }) => (text + (place.kind === 'hunk' ? place.hunk.text : '')).includes('\ufffd')),
  );
  if (isDamaged) finding.setAside ??= { outcome: 'refused', reason: "the fix's text in the report is not UTF-8" };
}

function read(bytes: Uint8Array, { independent }: ReadOptions): Report & { format: string } {
  if (bytes.length > REPORT_LIMITS.bytes) throw new InputError(`it is larger than ${mebibytes(REPORT_LIMITS.bytes)}`);
  const text = legacyHookDecode(bytes, 'utf-8');
  const [reader, document] = recognise(text);
  const report = reader.read(document);
  if (report.findings.length > REPORT_LIMITS.findings) throw tooManyFindings();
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
