// Turns findings into the plan's lines and their fixes: direct fixes, spec updates, and then reopens.
import { type Agenda, type AgendaLine, CYCLE_RULES, shortId } from '../../../core/index.ts';
import type { ReportedFinding, ReportedFix } from '../../../findings/reports/report.ts';
import { reportedFix, TOOL } from '../../../findings/specs/check.ts';
import { code, type Page, plain, type TextEdit } from '../../../findings/specs/page.ts';
import { Table } from '../../../findings/specs/table.ts';
import type { Ticket } from '../../../findings/specs/ticket.ts';
import { type Entry, indexChanges, joined, rowChanges, type TextChange } from '../../../findings/specs/trackers.ts';
import { isSpec, type SpecTree } from '../../../findings/specs/tree.ts';
import { classify, type Item, specsFor, type Triage } from './classify.ts';
import { batchesOf, type Reopened, reopenTickets } from './tasks.ts';

// The root index counts all the reopens at once, so they land together.
const REOPENS = 'sdd reopens';

export interface Draft {
  agenda: Agenda;
  /** Findings with the fixes that were written here, against the tree as it is. */
  findings: ReportedFinding[];
  /** The items that keep the fix that they came with. */
  selfFixing: Item[];
}

type Judged = { item: Item; triage: Triage };

/** The changes of rows and counts, worked out together so that a direct fix and a reopen never disagree. */
function trackerChanges(tree: SpecTree, judged: Judged[], reopened: Reopened[]): Map<Ticket | string, TextChange> {
  const subjects = judged.flatMap(({ triage }) => ('fault' in triage ? (triage.fault?.sets ?? []) : []));
  const entries = new Map<Ticket, Entry>();
  for (const ticket of subjects)
    if (typeof ticket !== 'string' && ticket.status) entries.set(ticket, { ticket, status: ticket.status });
  for (const { ticket, task } of reopened) entries.set(ticket, { ticket, status: 'TODO', reopens: task.reopens });
  const scopes = subjects.filter((each) => typeof each === 'string').concat(reopened.map(({ ticket }) => ticket.scope));
  const all = [...entries.values()];
  return new Map<Ticket | string, TextChange>([...rowChanges(tree, all), ...indexChanges(tree, scopes, all)]);
}

/** A text for the spec is never left out in silence. */
function judge(tree: SpecTree, item: Item): Triage {
  const triage = classify(tree, item);
  const file = item.said.specFile ?? specsFor(tree, item)[0];
  if (!item.said.spec || triage.action === 'drop' || triage.action === 'ask') return triage;
  if (file && isSpec(file) && tree.page(file)) return triage;
  const problem = file ? `${file} is not a spec` : 'No spec is known for it';
  return { action: 'ask', detail: `${problem}. Which spec takes its text?` };
}

export function draft(tree: SpecTree, items: readonly Item[], date: string): Draft {
  const judged = items.map((item) => ({ item, triage: judge(tree, item) }));
  const work = new Map<Ticket, Item[]>();
  for (const { item, triage } of judged)
    if (triage.action === 'reopen') for (const ticket of triage.tickets) work.getOrInsert(ticket, []).push(item);
  const inOrder = tree.tickets.filter((ticket) => work.has(ticket));
  const reopened = reopenTickets(tree, new Map(inOrder.map((ticket) => [ticket, work.get(ticket) ?? []])), date);
  const byTicket = new Map(reopened.map((each) => [each.ticket, each]));
  const trackers = trackerChanges(tree, judged, reopened);
  const setByReopen = new Set(reopened.flatMap(({ ticket }) => [ticket, ticket.scope]));

  // A task's first finding carries its round. The others share one short edit of it, which ties them to the plan.
  const roundOf = (item: Item, ticket: Ticket): (TextChange | undefined)[] => {
    const { items: own, edits } = byTicket.get(ticket) as Reopened;
    if (item !== own[0]) return [{ edits: edits.slice(1, 2) }];
    return [{ edits }, trackers.get(ticket), trackers.get(ticket.scope)];
  };
  const fixOf = ({ item, triage }: Judged): Pick<ReportedFinding, 'fixes' | 'group' | 'setAside'> | undefined => {
    const one = (change: TextChange): ReportedFix[] => [reportedFix(change, triage.detail)];
    if (triage.action === 'reopen')
      return { group: REOPENS, fixes: one(joined(triage.tickets.flatMap((ticket) => roundOf(item, ticket)))) };
    if (triage.action !== 'direct' && triage.action !== 'spec') {
      const reason = triage.action === 'ask' ? `the operator is asked: ${triage.detail}` : triage.detail;
      return { fixes: [], setAside: { outcome: 'excluded', reason } };
    }
    const { sets, fix } = triage.fault ?? {};
    if (sets && fix)
      return { group: setByReopen.has(sets) ? REOPENS : undefined, fixes: one(trackers.get(sets) ?? fix) };
    if (fix || triage.fix) return { fixes: fix ? one(fix) : [triage.fix as ReportedFix] };
    return item.remark.fixes.length ? undefined : { fixes: [] };
  };

  const agenda: Agenda = { lines: [], tasks: reopened.map(({ task }) => task), batches: [] };
  const result: Draft = { agenda, findings: [], selfFixing: [] };
  result.agenda.batches = batchesOf(result.agenda.tasks);
  judged.forEach(({ item, triage }, index) => {
    const { id, label, path, line, said, remark } = item;
    const { tool, rule, message, severity, record, place } = remark;
    const specs = specsFor(tree, item);
    const isActedOn = triage.action !== 'ask' && triage.action !== 'drop';
    const specFile = said.spec && isActedOn ? (said.specFile ?? specs[0]) : undefined;
    const spec = specFile && tree.page(specFile);
    const title = `Add to ${specFile} for ${label}`;
    const update = spec ? [reportedFix({ edits: specUpdate(spec, item, date, index + 1) }, title)] : [];
    const own = fixOf({ item, triage });
    const isUpdate = own && !own.fixes.length && update.length > 0;
    const finding = { tool, rule, message, severity, record, id, path, place, selfEvident: true as const };
    if (own) result.findings.push({ ...finding, ...own, fixes: isUpdate ? update : own.fixes });
    else result.selfFixing.push(item);
    if (specFile && !isUpdate) {
      const message = `${label}: ${said.spec}`;
      const gap = { tool: TOOL, rule: CYCLE_RULES.specGap, severity, path: specFile, message };
      result.findings.push({ ...gap, fixes: update, selfEvident: true });
    }
    const tasks = triage.action === 'reopen' ? triage.tickets.map((each) => byTicket.get(each)?.task.name ?? '') : [];
    const { cause, gap, test, testFile, note } = said;
    const annotations = { cause, gap, spec: said.spec, specFile, test, testFile, note };
    const { action, detail } = triage;
    const subject = { label, findingId: id, rule, message, path, line };
    const entry: AgendaLine = { ...subject, action, detail, tasks, specs, ...annotations };
    result.agenda.lines.push(entry);
  });
  return result;
}

/** `Entity: NAME | TYPE | PURPOSE` is a row of the inventory. */
function inventoryRow(page: Page, text: string, citation: string): TextEdit | undefined {
  const [name, type = '—', ...purpose] = /^Entity:(.+)/i.exec(text)?.[1]?.split('|').map(plain) ?? [];
  const table = Table.find(page, page.section(/Entity Inventory/i)?.lines, 'name');
  const cells = { type, purpose: `${purpose.join(' ')} ${citation}`.trim() };
  return name ? table?.add([{ name: code(name.replaceAll('`', '')), ...cells }]) : undefined;
}

/**
 * Adds a finding's text to a spec, with the finding cited. The edits of several findings can share a place, so each
 * states its order.
 */
export function specUpdate(page: Page, item: Item, date: string, order: number): TextEdit[] {
  const text = item.said.spec ?? '';
  const where = item.path && item.path !== page.path ? ` in ${code(item.path)}` : '';
  const citation = `(${item.label} of ${date}${where}, ${code(shortId(item.id))})`;
  const row = inventoryRow(page, text, citation);
  if (row) return [{ ...row, order }];
  const bullet = `- ${plain(text)} ${citation}`;
  const titles = [/\bContracts\b/i, /^Requirements\b|Constraints/i];
  if (/^Decision:/i.test(text)) titles.unshift(/Decision Log/i);
  const [section] = titles.flatMap((title) => page.section(title) ?? []);
  // Before its subsections, or the text would seem to be about the last of them.
  const subsection = section?.lines.findIndex(({ level }, index) => index > 0 && level > 0) ?? -1;
  const lines = subsection > 0 ? section?.lines.slice(0, subsection) : section?.lines;
  if (section && lines) return [{ ...page.append({ ...section, lines }, [bullet]), order }];
  const last = page.lines.findLast((line) => line.text.trim()) ?? { start: 0, end: 0 };
  return [
    { ...page.insertAfter(last, ['', '## Constraints', '']), order: 0 },
    { ...page.insertAfter(last, [bullet]), order },
  ];
}
