// Reads compilers' messages of one line each, such as `path:line:col: message`.
import { stripVTControlCharacters } from 'node:util';
import { LIMITS, tooManyFindings } from '../../../core/index.ts';
import { linePosition, severityNamed } from '../producers.ts';
import type { Counting, Reader, ReportedFinding } from '../report.ts';

const TOOL = 'lines';
const COUNTING: Counting = { unit: 'unknown', countsBom: 'unknown' };
const LONGEST_LINE = 10_000;

/** `path:line:col: message`, where the column may be left out, or `path(line,col): message`. */
const LINE =
  /^((?:[A-Za-z]:)?[^\s:][^:]*?)(?::(\d{1,9})(?::(\d{1,9}))?(?::|(?<=:\d+:\d+) -)?|\((\d{1,9})(?:,(\d{1,9}))?\):) +(\S.*)$/;
/** What comes before a colon and digits in a time of day or a URL. */
const NOT_A_PATH = /(^|[\sT[])\d{1,2}$|^\w+ .*\b(at|on)\b/;
const SEVERITY = /^(?:fatal )?(error|warning|note|info|style|hint|help|remark)\b:? */i;
const LEADING_RULE = /^([A-Z]{1,6}\d{2,5})(?:\/\S+)?:? +(?:\[\*\] )?/;
const TRAILING_RULE = / (?:\[(?:(error|warning)\/)?([\w@=+][\w@/:.,=+-]*|-W[\w=+-]+)\]|\(([a-z][\w-]*)\))$/i;

function findingOf(text: string): ReportedFinding | undefined {
  const match = LINE.exec(text);
  if (!match || NOT_A_PATH.test(match[1] as string)) return undefined;
  const [, path = '', line = match[4], column = match[5], , , rest = ''] = match;
  const [label = '', severity] = SEVERITY.exec(rest) ?? [];
  const said = rest.slice(label.length).trimEnd();
  const leading = LEADING_RULE.exec(said);
  const trailing = leading ? undefined : TRAILING_RULE.exec(said);
  return {
    tool: TOOL,
    rule: leading?.[1] ?? trailing?.[2] ?? trailing?.[3] ?? TOOL,
    message: said.slice(leading?.[0].length, trailing?.index),
    severity: severityNamed(severity ?? trailing?.[1]),
    path,
    place: Number(line) ? linePosition(COUNTING, Number(line), Number(column ?? 0)) : undefined,
    fixes: [],
  };
}

function* findingsIn(text: string): Generator<ReportedFinding> {
  for (const [line] of text.matchAll(/^[^\r\n]{5,}/gm)) {
    const finding = findingOf(stripVTControlCharacters(line.slice(0, LONGEST_LINE)));
    if (finding) yield finding;
  }
}

export const lines: Reader = {
  format: 'path:line:col: message lines',
  recognises: ({ text }) => !findingsIn(text).next().done,
  read({ text }) {
    const findings: ReportedFinding[] = [];
    for (const finding of findingsIn(text)) if (findings.push(finding) > LIMITS.findings) throw tooManyFindings();
    return { findings };
  },
};
