// Prints the spec-driven check, and where a cycle stands.
import { abridged, clip, compact, counted, SPEC_TREE_CHECK, some } from '../../../core/index.ts';
import type { CycleSummary, SddCheckResult } from '../../api/queries/sdd.ts';
import type { Session } from '../session.ts';
import { inline, paint, table } from '../terminal.ts';
import { campaignText } from './campaign.ts';

const CELL_LENGTH = 100;
const SHOWN_QUESTIONS = 20;

type Line = CycleSummary['lines'][number];

const placeOf = ({ path, line }: { path: string; line?: number }): string => (line ? `${path}:${line}` : path || '—');

export function checkText({ tickets, findings }: SddCheckResult, fixCommand: string): string {
  const lines = findings.flatMap(({ severity, rule, message, fix, ...place }) =>
    severity === 'info'
      ? []
      : inline(`${placeOf(place)}  ${severity}  ${rule}  ${message}${fix ? `  [fix: ${fix}]` : ''}`),
  );
  const count = (severity: string): number => findings.filter((finding) => finding.severity === severity).length;
  const fixable = findings.filter(({ fix }) => fix).length;
  const verdict = `${count('error') ? 'NOT READY' : 'CLEAN'}: ${counted(count('error'), 'error')} and ${counted(count('warn'), 'warning')} over ${counted(tickets, 'ticket')}.`;
  const notes = compact([
    count('info') && `${counted(count('info'), 'ticket')} with no status could not be compared with a tracker.`,
    fixable && `\`${fixCommand}\` plans ${counted(fixable, 'mechanical fix')}.`,
  ]);
  return [...lines, ...(lines.length ? [''] : []), verdict, ...notes].join('\n');
}

function section(title: string, headings: string[], rows: (string | undefined)[][]): string[] {
  const cell = (text = '—'): string => inline(abridged(text, CELL_LENGTH));
  const columns = headings.map((heading) => ({ heading }));
  return rows.length
    ? [
        `${paint('bold', title)}\n${table(
          columns,
          rows.map((row) => row.map(cell)),
        )}`,
      ]
    : [];
}

function planTables({ lines, tasks, batches }: CycleSummary): string[] {
  const of = (...actions: Line['action'][]): Line[] => lines.filter(({ action }) => actions.includes(action));
  const withSkip = ({ detail, outcome, reason }: Line): string => (reason ? `${outcome}: ${reason}` : detail);
  const direct = of('direct');
  const specs = lines.filter(({ action, specFile }) => action === 'spec' || specFile);
  const byLabel = new Map(lines.map((line) => [line.label, line]));
  const reopens = tasks.flatMap(({ name, round, phases: [fix, test], findings, tests }) =>
    findings.map((label, index) => {
      const line = byLabel.get(label) as Line;
      const what = line.reason ? withSkip(line) : `${line.message}${line.note ? ` (${line.note})` : ''}`;
      return [label, name, `R${round}`, `${fix} fix, ${test} test`, what, tests[index]?.name, tests[index]?.file];
    }),
  );
  const reopened = `${counted(tasks.length, 'task')} with ${counted(tasks.length * 2, 'phase')} and ${counted(reopens.length, 'regression test')}`;
  const order = batches.length ? `\nDispatch: ${batches.map((batch) => batch.join(' + ')).join(', then ')}` : '';
  return [
    ...section(
      'Root cause',
      ['Finding', 'File', 'Why agent failed', 'Spec gap'],
      lines
        .filter((line) => ['spec', 'reopen'].includes(line.action) || line.cause || line.gap)
        .map((line) => [line.label, placeOf(line), line.cause ?? '(not given)', line.gap ?? '(not given)']),
    ),
    ...section(
      `Direct fixes (${direct.length})`,
      ['#', 'What', 'File', 'Action'],
      direct.map((line) => [line.label, line.message, placeOf(line), withSkip(line)]),
    ),
    ...section(
      `Spec improvements (${specs.length})`,
      ['#', 'Spec file', 'What to add', 'Why'],
      specs.map((row) => [row.label, row.specFile ?? row.path, row.spec ?? withSkip(row), row.gap ?? row.message]),
    ),
    ...section(
      `Task reopens (${tasks.length})`,
      ['#', 'Task', 'Round', 'Phases', 'Fix', 'Regression test', 'Test file'],
      reopens,
    ),
    ...section(
      'Dropped',
      ['#', 'File', 'Why'],
      of('drop').map((line) => [line.label, placeOf(line), line.detail]),
    ),
    `Direct: ${direct.length} | Spec: ${specs.length} | Reopen: ${reopened}${order}`,
  ];
}

function progress({ lines, tasks, finalCheck, halt }: CycleSummary): string[] {
  const direct = lines.filter(({ action, outcome }) => action === 'direct' && outcome === 'applied');
  const specs = lines.filter(({ specOutcome }) => specOutcome === 'applied');
  const STATES = {
    planned: 'not reopened',
    reopened: 'reopened, not dispatched',
    'in-review': 'dispatched, waits for approval',
    done: 'dispatched, done',
    failed: 'failed',
  };
  const verdict =
    finalCheck &&
    (halt ? 'FAIL' : `PASS${finalCheck.legacy ? ` (${counted(finalCheck.legacy, 'older error')} left)` : ''}`);
  const text = [
    `Direct fixes: ${direct.length} applied`,
    ...direct.map((line) => `  ${line.detail} → ${line.path}`),
    `Spec updates: ${specs.length} applied`,
    ...specs.map((line) => `  ${line.label} → ${line.specFile ?? line.path}`),
    `Tasks reopened: ${tasks.filter(({ state }) => state !== 'planned').length}`,
    ...tasks.map(
      (task) =>
        `  ${task.name} — Round ${task.round}: ${some(task.findings)} → ${STATES[task.state]}${'reason' in task ? `: ${task.reason.split('\n')[0]}` : ''}`,
    ),
    ...(verdict ? [`sdd check: ${verdict}`] : []),
  ];
  return [text.map(inline).join('\n')];
}

/** The plan's tables until something has landed, and from then on what has been done. */
export function cycleText(session: Session, summary: CycleSummary, next = true): string {
  const hasBegun = summary.outcomes.applied || summary.tasks.some(({ state }) => state !== 'planned');
  // The final check speaks for this one, which ran for each plan.
  const checks = summary.checks.filter(({ check }) => !check.endsWith(SPEC_TREE_CHECK));
  const questions = summary.lines.filter(({ action }) => action === 'ask');
  const asked = questions
    .slice(0, SHOWN_QUESTIONS)
    .map((line) =>
      [`${line.label}  ${placeOf(line)}  ${clip(line.message, CELL_LENGTH)}`, line.detail].map(inline).join('\n  '),
    );
  if (questions.length > SHOWN_QUESTIONS) asked.push(`The rest: ${session.commandLine('sdd', 'status', '--json')}`);
  const answer = `Answer with \`${session.commandLine('sdd', 'edit')} LINE\` and --task, --as, --spec, --replace, --test-file or --drop.`;
  return [
    ...(summary.lines.length ? (hasBegun ? progress : planTables)(summary) : []),
    ...(asked.length ? [[paint('bold', `Questions for you (${questions.length})`), ...asked, answer].join('\n')] : []),
    ...summary.notes.map(inline),
    campaignText(session, { ...summary, checks }, { details: false, next }),
  ].join('\n\n');
}
