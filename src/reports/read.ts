import { InputError, messageOf } from '../contracts/errors.js';
import { LIMITS } from '../contracts/limits.js';
import { grouped } from '../contracts/words.js';
import { eslint } from './formats/eslint.js';
import { records } from './formats/records.js';
import { sarif } from './formats/sarif.js';
import type { Reader, Report, ReportDocument } from './report.js';

const READERS: readonly Reader[] = [eslint, sarif, records];

function jsonValues(text: string): unknown[] {
  if (!/^\s*[[{]/.test(text)) return [];
  try {
    return [JSON.parse(text)];
  } catch (error) {
    try {
      return text.split('\n').flatMap((line) => (line.trim() ? [JSON.parse(line) as unknown] : []));
    } catch {
      throw new InputError(`it is truncated or not valid JSON (${messageOf(error)})`);
    }
  }
}

function read(document: ReportDocument): Report & { format: string } {
  if (!document.text.trim()) throw new InputError('it is empty');
  const reader = READERS.find((candidate) => candidate.recognises(document));
  if (!reader)
    throw new InputError(`its format is not known. Remedy reads ${READERS.map(({ format }) => format).join(', ')}`);
  const report = reader.read(document);
  if (report.findings.length > LIMITS.findings)
    throw new InputError(`it holds more than ${grouped(LIMITS.findings)} findings`);
  return { ...report, format: reader.format };
}

/** Reads a report of any known format, recognised by its content. `name` is for messages. */
export function readReport(name: string, bytes: Uint8Array): Report & { format: string } {
  try {
    const text = new TextDecoder().decode(bytes);
    return read({ text, values: jsonValues(text) });
  } catch (error) {
    throw error instanceof InputError ? new InputError(`Cannot read ${name}: ${error.message}`) : error;
  }
}
