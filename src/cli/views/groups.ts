import { type Card, cards } from '../../api/cards.js';
import type { FixGroup, PlanGroups } from '../../api/groups.js';
import { shapeText } from '../../contracts/grouping.js';
import { clip, counted, grouped, some } from '../../contracts/words.js';
import type { ExcerptLine } from '../../shapes/excerpt.js';
import type { Session } from '../session.js';
import { inline, paint, table } from '../terminal.js';

const WIDTH = 100;
const SAMPLE_LINES = 3;

const shortened = (text: string): string => (text.length > WIDTH ? `${clip(text, WIDTH)}…` : text);

export const groupLabel = ({ id, shape }: FixGroup): string => inline(shortened(shape ? shapeText(shape) : id));

function lineText({ sign, spans }: ExcerptLine): string {
  const colour = sign === '+' ? 'green' : 'red';
  let room = WIDTH;
  const pieces = spans.map(({ text, changed }) => {
    const shown = clip(text.replaceAll('\t', '    '), Math.max(0, room));
    room -= text.length;
    return shown && paint(changed ? [colour, 'inverse'] : colour, inline(shown));
  });
  return `${paint(colour, sign)} ${pieces.join('')}${room < 0 ? '…' : ''}`;
}

function sampleText({ path, line, files }: Card): string[] {
  const lines = files[0]?.hunks[0] ?? [];
  const side = (sign: string): string[] => {
    const own = lines.filter((each) => each.sign === sign);
    return [...own.slice(0, SAMPLE_LINES).map(lineText), ...(own.length > SAMPLE_LINES ? [`${sign} …`] : [])];
  };
  return [paint('dim', inline(`${path}:${line}`)), ...side('-'), ...side('+')];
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
    const facts = `${counted(members.length, 'fix')}${unsafe ? ` (${grouped(unsafe)} unsafe)` : ''} in ${counted(files, 'file')}`;
    const heading = `${id}  ${paint('bold', groupLabel(group))}  ${paint('dim', `${facts}: ${inline(some(rules, 3))}`)}`;
    return [heading, ...sampleText(samples[index] as Card).map((line) => `    ${line}`)].join('\n');
  });
  return [...blocks, `${total}\nApprove one: ${session.commandLine('approve', plan, '--shape', 'ID')}`].join('\n\n');
}
