import { z } from 'zod';
import { gap, hasEntryWith, hasKeys, parseEntries } from '../json.js';
import { alternativesOf, BYTES, linePosition } from '../producers.js';
import type { Reader, ReportedFinding, ReportedFix } from '../report.js';

const TOOL = 'typos';

const TypoSchema = z.object({
  path: z.string(),
  line_num: z.number().nullish(),
  byte_offset: z.int().min(0),
  typo: z.string(),
  corrections: z.array(z.string()).nullish(),
});
type Typo = z.infer<typeof TypoSchema>;

/** A typo with no line is in the file's name, and its offset counts from the start of that name. */
function renamesOf({ path, byte_offset: offset, typo }: Typo, corrections: string[]): ReportedFix[] {
  const nameStart = path.search(/[^\\/]*$/);
  const at = nameStart + Buffer.from(path.slice(nameStart)).toString('utf8', 0, offset).length;
  if (!path.startsWith(typo, at)) return [];
  return corrections.map((word) => ({
    safety: corrections.length > 1 ? 'unsafe' : 'safe',
    edits: [],
    operations: [{ kind: 'rename', path, to: path.slice(0, at) + word + path.slice(at + typo.length) }],
  }));
}

function findingOf(entry: Typo): ReportedFinding {
  const { path, line_num: line, byte_offset: offset, typo } = entry;
  const corrections = entry.corrections ?? [];
  const verdict = corrections.length
    ? `should be ${corrections.map((word) => `\`${word}\``).join(', ')}`
    : 'is disallowed';
  const finding = { tool: TOOL, rule: TOOL, message: `\`${typo}\` ${verdict}`, severity: 'error' as const, path };
  if (!line) return { ...finding, fixes: renamesOf(entry, corrections), selfEvident: true };
  const place = linePosition(BYTES, line, offset + 1, line, offset + 1 + Buffer.byteLength(typo));
  const fixes = alternativesOf(corrections.map((text) => ({ place, text })));
  for (const fix of fixes) if (fixes.length === 1) fix.safety = 'safe';
  return { ...finding, place, quotes: [{ position: place, text: typo, extent: 'span' }], fixes };
}

const isOfType = (value: unknown, type: string): value is Record<string, unknown> =>
  hasKeys(value, 'type') && value.type === type;

export const typos: Reader = {
  format: 'typos JSON',
  recognises: ({ values }) => hasEntryWith(values, 'typo', 'byte_offset') || isOfType(values[0], 'binary_file'),
  read({ values }) {
    const entries = values.flat();
    const errors = entries.filter((value) => isOfType(value, 'error'));
    return {
      findings: parseEntries(
        TypoSchema,
        entries.filter((value) => isOfType(value, 'typo')),
        TOOL,
        findingOf,
      ),
      coverage: errors.map(({ path, msg }) =>
        gap(TOOL, typeof path === 'string' ? path : '', typeof msg === 'string' ? msg : 'an error'),
      ),
    };
  },
};
