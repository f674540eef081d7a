// Reads the JSON output of typos, the spelling checker.
import { z } from 'zod';
import { coverageOf } from '../../../core/index.ts';
import { hasEntryWith, hasKeys, maybeNumber, parseEntries } from '../json.ts';
import { alternativesOf, BYTES, linePosition } from '../producers.ts';
import type { Reader, ReportedFinding, ReportedFix } from '../report.ts';

const TOOL = 'typos';

const TypoSchema = z.object({
  path: z.string(),
  line_num: maybeNumber,
  byte_offset: z.int().min(0),
  typo: z.string(),
  corrections: z.array(z.string()).nullish(),
});
type Typo = z.infer<typeof TypoSchema>;

function claimOf({ typo, corrections }: Typo): string {
  const words = corrections?.map((word) => `\`${word}\``).join(', ');
  return `\`${typo}\` ${words ? `should be ${words}` : 'is disallowed'}`;
}

function aboutOf(path: string, typos: Typo[]): Omit<ReportedFinding, 'fixes'> {
  return { tool: TOOL, rule: TOOL, message: typos.map(claimOf).join('; '), severity: 'error', path };
}

function inText(entry: Typo, line: number): ReportedFinding {
  const { byte_offset: offset, typo } = entry;
  const place = linePosition(BYTES, line, offset + 1, line, offset + 1 + Buffer.byteLength(typo));
  const fixes = alternativesOf((entry.corrections ?? []).map((text) => ({ place, text })));
  for (const fix of fixes) if (fixes.length === 1) fix.safety = 'safe';
  return { ...aboutOf(entry.path, [entry]), place, quotes: [{ position: place, text: typo, extent: 'span' }], fixes };
}

/** The path with each typo's correction of this index. Offsets count from the start of the file's name. */
function corrected(path: string, typos: Typo[], choice: number): string | undefined {
  const nameStart = path.search(/[^\\/]*$/);
  let result = path;
  for (const { byte_offset: offset, typo, corrections } of typos.toSorted((a, b) => b.byte_offset - a.byte_offset)) {
    const at = nameStart + Buffer.from(path.slice(nameStart)).toString('utf8', 0, offset).length;
    if (!result.startsWith(typo, at)) return undefined;
    result = result.slice(0, at) + corrections?.[choice] + result.slice(at + typo.length);
  }
  return result;
}

/** A file is renamed once, so the typos in its name that have one correction each are one finding. */
function inName(path: string, typos: Typo[]): ReportedFinding[] {
  const kinds = Map.groupBy(typos, (typo) => typo.corrections?.length === 1 || typo);
  return Array.from(kinds.values(), (together) => {
    const choices = together[0]?.corrections ?? [];
    const fixes = choices.flatMap((_, choice): ReportedFix[] => {
      const to = corrected(path, together, choice);
      const safety = choices.length > 1 ? 'unsafe' : 'safe';
      return to ? [{ safety, edits: [], operations: [{ kind: 'rename', path, to }] }] : [];
    });
    return { ...aboutOf(path, together), fixes, selfEvident: true };
  });
}

function findingsOf(entries: unknown[]): ReportedFinding[] {
  // By path and offset, so that a repeated entry counts once.
  const named = new Map<string, Typo>();
  const findings = parseEntries(TypoSchema, entries, TOOL, (entry) => {
    if (entry.line_num) return [inText(entry, entry.line_num)];
    named.set(`${entry.byte_offset} ${entry.path}`, entry);
    return [];
  });
  const renames = Array.from(
    Map.groupBy(named.values(), ({ path }) => path),
    ([path, typos]) => inName(path, typos),
  );
  return [...renames, ...findings].flat();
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
      findings: findingsOf(entries.filter((value) => hasKeys(value, 'typo') || isOfType(value, 'typo'))),
      coverage: errors.map(({ path, msg }) =>
        coverageOf(TOOL, typeof path === 'string' ? path : '', typeof msg === 'string' ? msg : 'an error'),
      ),
    };
  },
};
