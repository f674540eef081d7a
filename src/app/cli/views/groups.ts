// Prints a plan's fixes in groups, each with a sample.
import { abridged, clip, counted, grouped, operationText, shapeText, some } from '../../../core/index.ts';
import type { ExcerptLine } from '../../../plans/shapes/excerpt.ts';
import { type Card, cards } from '../../api/queries/cards.ts';
import type { FixGroup, PlanGroups } from '../../api/queries/groups.ts';
import type { Session } from '../session.ts';
import { inline, paint, table } from '../terminal.ts';

const WIDTH = 100;
// How much of a long line is shown before its first change.
const LEAD = 30;
const SAMPLE_LINES = 3;

export const groupLabel = ({ id, shape }: FixGroup): string => inline(abridged(shape ? shapeText(shape) : id, WIDTH));

/** @param skipped how many unchanged characters to leave out at its start */
function lineText({ sign, spans }: ExcerptLine, skipped: number): string {
  const colour = sign === '+' ? 'green' : 'red';
  let at = 0;
  const pieces = spans.map(({ text, changed }) => {
    const shown = clip(text.slice(Math.max(0, skipped - at)), Math.max(0, Math.min(WIDTH, skipped + WIDTH - at)));
    at += text.length;
    return shown && paint(changed ? [colour, 'inverse'] : colour, inline(shown.replaceAll('\t', '    ')));
  });
  return `${paint(colour, sign)} ${skipped ? '…' : ''}${pieces.join('')}${at > skipped + WIDTH ? '…' : ''}`;
}

function columnOfChange({ spans }: ExcerptLine): number {
  const first = spans.findIndex(({ changed }) => changed);
  return first === -1 ? Infinity : spans.slice(0, first).reduce((sum, { text }) => sum + text.length, 0);
}

function sampleText({ path, line, files }: Card): string[] {
  const lines = files[0]?.hunks[0] ?? [];
  const column = Math.min(...lines.map(columnOfChange));
  const skipped = Number.isFinite(column) && column > WIDTH - LEAD ? column - LEAD : 0;
  const side = (sign: string): string[] => {
    const own = lines.filter((each) => each.sign === sign);
    const shown = own.slice(0, SAMPLE_LINES).map((each) => lineText(each, skipped));
    return own.length > SAMPLE_LINES ? [...shown, `${sign} …`] : shown;
  };
  const where = [lines.length ? `${path}:${line}` : path, ...(files[0]?.operations.map(operationText) ?? [])];
  return [paint('dim', inline(where.join(', '))), ...side('-'), ...side('+')];
}

export function groupsText(session: Session, { plan, by, fixes, groups }: PlanGroups): string {
  const total = `${counted(fixes, 'fix')} in ${counted(groups.length, by)}.`;
  if (by !== 'shape') {
    const columns = [{ heading: 'fixes', numeric: true }, { heading: 'files', numeric: true }, { heading: by }];
    const rows = groups.map((group) => [grouped(group.members.length), grouped(group.files), groupLabel(group)]);
    return `${table(columns, rows)}\n\n${total}`;
  }
  const samples = cards(session.project, { of: plan, numbers: groups.map(({ members }) => members[0] as number) });
  const blocks = groups.map((group, index) => {
    const { id, members, rules, files, unsafe } = group;
    const size = `${counted(members.length, 'fix')}${unsafe ? ` (${grouped(unsafe)} unsafe)` : ''}`;
    const heading = `${id}  ${size} in ${counted(files, 'file')}: ${inline(some(rules, 3))}`;
    const body = [paint('bold', groupLabel(group)), ...sampleText(samples[index] as Card)];
    return [heading, ...body.map((line) => `    ${line}`)].join('\n');
  });
  return [...blocks, `${total}\nApprove one: ${session.commandLine('approve', plan, '--shape', 'ID')}`].join('\n\n');
}
