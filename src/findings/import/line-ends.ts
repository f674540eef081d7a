import type { Finding, Range } from '../../core/index.ts';
import type { ReportedFinding } from '../reports/report.ts';
import type { SeenFile } from './seen-file.ts';

const SPACE = 0x20;
const REACH = 200;

/**
 * Whether a report's offsets were counted with CRLF where the file has LF, or the other way round.
 * Its lines and columns are the same either way, and most fixes lie where their findings do.
 */
export function countsOtherLineEnds(
  { text }: SeenFile,
  candidates: { finding: Finding; reported: ReportedFinding }[],
): boolean {
  const { bytes } = text;
  const touches = (edit: Range, span: Range): boolean => {
    let { start, end } = span;
    while (span.start - start < REACH && (bytes[start - 1] ?? 0xff) <= SPACE) start--;
    while (end - span.end < REACH && (bytes[end] ?? 0xff) <= SPACE) end++;
    return edit.start <= end && edit.end >= start;
  };
  let [inPlace, shifted] = [0, 0];
  for (const { finding, reported } of candidates) {
    const place = reported.fixes[0]?.edits[0]?.place;
    const edit = finding.remediations[0]?.edits[0];
    const { span, line } = finding;
    if (!edit || !span || line === 1 || reported.place?.kind !== 'lines' || place?.kind !== 'offsets' || place.also)
      continue;
    const shift = (text.usesCrlf ? 1 : -1) * (line - 1);
    if (touches(edit, span)) inPlace++;
    else if (edit.start + shift >= span.start && edit.end + shift <= span.end + 1) shifted++;
  }
  return shifted > 0 && shifted >= inPlace;
}
