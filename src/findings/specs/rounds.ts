// Edits a ticket to open a new round of work, and to close it.
import { FixError } from '../../core/index.ts';
import { code, type Line, plain, type Section, type TextEdit } from './page.ts';
import { Table, tableText } from './table.ts';
import { BOXES, bulletAt, type Status, type Ticket } from './ticket.ts';
import type { SpecTree } from './tree.ts';

const LOG = 'EXECUTION_LOG';

/** The work of one new round. */
export interface Work {
  reason: string;
  /** One sentence for each finding, after its label. */
  fixes: string[];
  notes?: string[];
  files: string[];
  tests: { name: string; file: string }[];
}

export interface Reopening {
  round: number;
  /** The ids of the fix phase and of the test phase. */
  phases: [fix: string, test: string];
  reopens: number;
  /** False for a ticket with other work open, which this round's end does not make DONE. */
  finishes: boolean;
  redoes: string[];
}

/** Why a ticket cannot take a new round, if it cannot. */
export function obstacleTo(tree: SpecTree, ticket: Ticket): string | undefined {
  const status = tree.statusOf(ticket);
  const blocker = ticket.openBlocker;
  if (ticket.page.text.includes('\ufffd')) return 'it is not valid UTF-8';
  if (!ticket.meta || !ticket.field('task-id')) return 'it has no Meta section with a Task-ID';
  if (!ticket.log) return 'it has no Execution Log section';
  if (ticket.log.lines.at(-1)?.fenced) return 'a code fence in its Execution Log is never closed';
  if (status === 'IN_PROGRESS' || status === 'BLOCKED') return `it is ${status}`;
  return blocker && `the blocker on line ${blocker.number} is open`;
}

/** Sets a field, or adds it as a bullet after the first of some others that the ticket has. */
function setField(ticket: Ticket, name: string, value: string, after: string[]): TextEdit {
  const { page } = ticket;
  const field = ticket.field(name.toLowerCase());
  if (field) return page.replace(field, field.value ? value : ` ${value}`);
  const last = bulletAt(page, ticket.field(...after, 'task-id')?.line as Line).at(-1) as Line;
  const end = last.start + (last.text.split('<!--/SECTION')[0] as string).length;
  return page.insertAfter({ start: end, end }, [`- **${name}:** ${value}`]);
}

function setStatus(ticket: Ticket, status: Status): TextEdit {
  const box = ticket.field('status')?.value.startsWith('`') ? `\`${BOXES[status]}\`` : BOXES[status];
  return setField(ticket, 'Status', `${box} ${status}`, []);
}

/** The phases that a round's own table leaves open. */
function openPhasesOf({ page }: Ticket, round: Section | undefined): string[] {
  const table = Table.find(page, round?.lines, 'phase');
  const open = table?.rows.filter((row) => table.cell(row, 'status')?.text.includes(BOXES.TODO));
  return open?.map(({ cells }) => cells[0]?.text ?? '') ?? [];
}

function phasesRedoneBy(ticket: Ticket, { fixes }: Work): string[] {
  const unlabelled = (sentence: string): string => sentence.replace(/^F-\d+/, '').trim();
  const again = new Set(fixes.map((sentence) => unlabelled(plain(sentence))));
  return ticket.rounds.flatMap((round) => {
    const asked = round.lines.flatMap(({ text }) => /^- Fix: (.*)/.exec(text)?.[1] ?? []);
    return asked.length && asked.every((text) => again.has(unlabelled(text))) ? openPhasesOf(ticket, round) : [];
  });
}

/** Phase ids are never used twice: an executor would take the old phase's tick for the new one's. */
export function nextReopening(tree: SpecTree, ticket: Ticket, work: Work): Reopening {
  const highest = (numbers: number[]): number => numbers.reduce((a, b) => Math.max(a, b), 0);
  const phaseIn = ({ text }: Line): number =>
    Number(/^(?:#+\s+(?:\d+\.\s+|Phase )?|\|\s*)P(\d+)\b/.exec(text)?.[1] ?? 0);
  const phase = highest(ticket.page.prose.map(phaseIn));
  const listed = ticket.listedPhases;
  const redoes = phasesRedoneBy(ticket, work);
  const open = listed.filter(({ isDone }) => !isDone).map(({ id }) => id);
  open.push(...openPhasesOf(ticket, ticket.rounds.at(-1)));
  return {
    finishes: tree.statusOf(ticket) === 'DONE' || (listed.length > 0 && open.every((id) => redoes.includes(id))),
    redoes,
    round: highest(ticket.rounds.map(({ number }) => number)) + 1,
    phases: [`P${phase + 1}`, `P${phase + 2}`],
    reopens: Math.max(ticket.reopens, Number.parseInt(tree.tracked(ticket, 'reopens') ?? '', 10) || 0) + 1,
  };
}

const testFilesOf = ({ tests }: Work): string[] => [...new Set(tests.map(({ file }) => file))];

/** An executor plans from the overview, so a round that is only in the log would look finished. */
function listPhases(ticket: Ticket, [fix, test]: Reopening['phases']): TextEdit {
  const { page, overview } = ticket;
  const rows = [
    { id: fix, kind: 'fix', deps: '—', status: BOXES.TODO },
    { id: test, kind: 'test', deps: fix, status: BOXES.TODO },
  ];
  if (overview) return overview.add(rows.map((row) => ({ ...row, phase: row.id })));
  const { heading } = ticket.log as Section;
  const before = page.lines.slice(0, heading.number - 1).findLast(({ text }) => text.trim());
  const table = tableText(['ID', 'Kind', 'Deps', 'Status'], rows.map(Object.values));
  const title = `${'#'.repeat(heading.level)} Phases Overview`;
  const place = before?.text.trim() === `<!--SECTION:${LOG}-->` ? before : heading;
  return page.insertBefore(place, [title, '', ...table, '']);
}

function describePhases(ticket: Ticket, { round, phases: [fix, test] }: Reopening, work: Work): TextEdit[] {
  const { page } = ticket;
  const section = page.section(/^Phases$/i);
  if (!section?.lines.slice(1).some(({ level }) => level)) return [];
  const block = (id: string, kind: string, objective: string, files: string[], rest: string[]): string[] => {
    const body = [`### ${id} — ${kind}`, '', `- **Objective:** ${objective}`, '- **Target Files:**'];
    body.push(...files.map((file) => `  - ${code(file)}`), ...rest);
    if (!page.text.includes('<!--SECTION:PHASE_P')) return body;
    return [`<!--SECTION:PHASE_${id}-->`, '', ...body, '', `<!--/SECTION:PHASE_${id}-->`];
  };
  const blocks = [
    ...block(fix, 'fix', `the fixes listed in Round ${round}`, work.files, [
      '- **Inputs:** none',
      `- **Exit:** every finding of Round ${round} is fixed`,
    ]),
    '',
    ...block(test, 'test', `the regression tests listed in Round ${round}`, testFilesOf(work), [
      `- **Inputs:** ${fix} handoff`,
      `- **Exit:** the tests fail without ${fix} and pass with it`,
    ]),
  ];
  return [page.append(section, blocks)];
}

/** The edits of a ticket that open a new round. Old rounds stay as they are. Throws FixError. */
export function reopen(tree: SpecTree, ticket: Ticket, work: Work, date: string): TextEdit[] {
  const obstacle = obstacleTo(tree, ticket);
  if (obstacle) throw new FixError('refused', `${ticket.id} cannot be reopened: ${obstacle}`);
  const reopening = nextReopening(tree, ticket, work);
  const { round, phases, reopens } = reopening;
  const [fix, test] = phases;
  const reason = plain(work.reason).replaceAll('**', '');
  const entry = [
    `### Round ${round} — ${date}, fix: ${reason}`,
    '',
    ...tableText(
      ['Phase', 'Kind', 'Status', 'Target Files', 'Deps'],
      [
        [fix, 'fix', BOXES.TODO, work.files.map(code).join(', '), '—'],
        [test, 'test', BOXES.TODO, testFilesOf(work).map(code).join(', '), fix],
      ],
    ),
    '',
    ...work.fixes.map((sentence) => `- Fix: ${plain(sentence)}`),
    ...(work.notes ?? []).map((note) => `- Note: ${plain(note)}`),
    ...work.tests.map(({ name, file }) => `- Test: ${code(file)} :: ${plain(name)}`),
  ];
  return [
    setStatus(ticket, 'TODO'),
    setField(ticket, 'Reopens', `${reopens} (${date} — ${reason})`, ['dependencies', 'deps']),
    listPhases(ticket, phases),
    ...describePhases(ticket, reopening, work),
    ticket.page.append(ticket.log as Section, entry, LOG),
  ];
}

export interface Outcome {
  /** When the executor finished. */
  at: string;
  files: string[];
  tests: { file: string; mustFail: boolean }[];
}

/** The edits of a ticket that close a round. They land only with a confirmed regression test. Throws FixError. */
export function close(ticket: Ticket, reopening: Reopening, outcome: Outcome): TextEdit[] {
  const { round: number, phases, finishes, redoes } = reopening;
  const { page, log } = ticket;
  const round = ticket.rounds.findLast((candidate) => candidate.number === number);
  if (!round || !log || !ticket.field('task-id'))
    throw new FixError('stale', `${ticket.path} no longer has Round ${number}`);
  const tick = (table: Table | undefined, ids: readonly string[]): TextEdit[] =>
    table?.rows.flatMap((row) =>
      ids.includes(row.cells[0]?.text ?? '') ? table.set(row, 'status', BOXES.DONE) : [],
    ) ?? [];
  const done = (text: string): string => `- [x] \`${outcome.at}\` ${text}`;
  const handoff = (files: string[]): string =>
    `      **Handoff →** artifacts: [${files.map(code).join(', ')}]; decisions: []; open: []`;
  const [fix, test] = phases;
  const confirmed = outcome.tests.map(({ file, mustFail }) =>
    done(`ver ${code(file)} → ${mustFail ? `fail without ${fix}, pass with it` : 'pass'} exit=0`),
  );
  const blocks: [title: string, lines: string[]][] = [
    [fix, [done('DONE'), handoff(outcome.files)]],
    [test, [...confirmed, done('DONE'), handoff(outcome.tests.map(({ file }) => file))]],
    ['Round close', [done('DONE')]],
  ];
  // An executor that keeps the log itself has written some of these.
  const entry = blocks
    .filter(([title]) => !round.lines.some(({ text, level }) => level && `${text} `.includes(`# ${title} `)))
    .flatMap(([title, lines]) => ['', `#### ${title}`, '', ...lines]);
  return [
    setStatus(ticket, finishes ? 'DONE' : 'TODO'),
    ...tick(ticket.overview, [...redoes, ...phases]),
    ...tick(Table.find(page, round.lines, 'phase'), phases),
    ...(entry.length ? [page.append(round, entry.slice(1), LOG)] : []),
  ];
}
