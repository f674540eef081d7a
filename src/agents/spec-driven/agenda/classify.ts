// Decides what is done about each finding. Where the rules leave a choice, the operator is asked.
import path from 'node:path';
import { type Action, type Amendment, some } from '../../../core/index.ts';
import type { ReportedFix } from '../../../findings/reports/report.ts';
import type { Fault } from '../../../findings/specs/checks/fault.ts';
import { headerFault } from '../../../findings/specs/checks/sources.ts';
import { obstacleTo } from '../../../findings/specs/rounds.ts';
import { TICKET_PATH, type Ticket, taskIdsIn } from '../../../findings/specs/ticket.ts';
import { isSpec, PORTAL, type SpecTree } from '../../../findings/specs/tree.ts';
import { linesAt, type Remark } from './remarks.ts';
import { ancestorsOf, testFileFor } from './tasks.ts';

/** A finding of the input, with its place in the repository and all that was said about it. */
export interface Item {
  label: string;
  id: string;
  /** Relative to the root; empty when the finding names no file. */
  path: string;
  line?: number;
  remark: Remark;
  said: Amendment;
  /** The check's own finding, where this is one. */
  fault?: Fault;
  /** Why intake can do nothing with it. */
  skip?: string;
  /** Whether a person has rejected it. */
  rejected?: boolean;
}

export type Triage =
  | { action: 'drop' | 'ask'; detail: string }
  | { action: 'direct' | 'spec'; detail: string; fault?: Fault; fix?: ReportedFix }
  | { action: 'reopen'; detail: string; tickets: Ticket[] };

const NOT_CODE = /\.(mdx?|markdown|txt|rst|json[c5]?|ya?ml|toml|xml|ini|csv)$/i;

const ask = (detail: string): Triage => ({ action: 'ask', detail });

function ticketsNamed(tree: SpecTree, name: string): Ticket[] {
  if (TICKET_PATH.test(name)) return tree.tickets.filter((ticket) => ticket.path === name);
  return tree.byId.get(taskIdsIn(name)[0] ?? '') ?? [];
}

/** The header's tasks. A finding that is not in a source file may name its task, or be in its ticket. */
function ownersOf(tree: SpecTree, { path: file, said, remark }: Item): string[] {
  if (said.tasks) return said.tasks;
  const header = tree.header(file);
  if (header) return header.owners.filter((id, _, all) => tree.byId.has(id) || !all.some((any) => tree.byId.has(any)));
  if (TICKET_PATH.test(file)) return [file];
  return remark.task && remark.wantsReopen ? [remark.task] : [];
}

/** The tickets behind a finding, as far as they are known. */
export const ticketsOf = (tree: SpecTree, item: Item): Ticket[] =>
  ownersOf(tree, item).flatMap((name) => ticketsNamed(tree, name));

export function specsFor(tree: SpecTree, item: Item): string[] {
  const implemented = ticketsOf(tree, item).flatMap((ticket) => tree.specsOf(ticket));
  return [...new Set(isSpec(item.path) ? [item.path, ...implemented] : implemented)];
}

function reopening(tree: SpecTree, item: Item): Triage {
  const owners = ownersOf(tree, item);
  if (!owners.length) {
    const likely = [...tree.targeting(item.path).map(({ id }) => id), ...(item.remark.task ? [item.remark.task] : [])];
    const lack = item.path ? `No task owns ${item.path}` : 'It names no file';
    return ask(`${lack}. Which task should fix it?${likely.length ? ` Perhaps ${some([...new Set(likely)])}.` : ''}`);
  }
  const tickets = new Set<Ticket>();
  for (const owner of owners) {
    const [ticket, ...others] = ticketsNamed(tree, owner);
    if (!ticket) return ask(`${owner} has no ticket. Which task should fix it?`);
    if (others.length)
      return ask(`${owner} is on ${[ticket, ...others].map((each) => each.path).join(' and ')}. Which is meant?`);
    const isCyclic = ancestorsOf(tree, ticket).has(ticket);
    const obstacle = obstacleTo(tree, ticket) ?? (isCyclic ? 'its dependencies form a cycle' : undefined);
    if (obstacle)
      return ask(`${ticket.id} cannot be reopened: ${obstacle}. Mend ${ticket.path}, or name another task.`);
    if (!item.said.testFile && !testFileFor(tree, ticket, item.path))
      return ask(`${ticket.id} names no code and no test. Which file takes the regression test?`);
    tickets.add(ticket);
  }
  return { action: 'reopen', tickets: [...tickets], detail: `Reopen ${[...tickets].map(({ id }) => id).join(', ')}` };
}

/** The fix for a finding that only asks for a header. */
function headerFix(tree: SpecTree, { path: file, remark }: Item): Fault | undefined {
  const header = /@(file|tasks|consumers)\b|\b(file|missing|no) header\b/i.test(remark.message) && tree.header(file);
  return header ? headerFault(tree, header) : undefined;
}

function editing(tree: SpecTree, item: Item, action: 'direct' | 'spec'): Triage {
  const { said, remark } = item;
  if (said.replace !== undefined && item.line) {
    const place = linesAt(item.line, remark.place?.kind === 'lines' ? remark.place.endLine : undefined);
    const fix: ReportedFix = { safety: 'safe', edits: [{ place, text: said.replace }] };
    return { action, fix, detail: `Replace line ${item.line}` };
  }
  const fault = item.fault?.fix ? item.fault : headerFix(tree, item);
  if (fault?.fix) return { action, fault, detail: fault.fix.title };
  const [fix] = remark.fixes;
  if (fix) return { action, detail: fix.title ?? `Apply the fix of ${remark.tool}` };
  if (action === 'spec') return said.spec ? { action, detail: said.spec } : ask('What should the spec say?');
  const remedy = item.line ? 'Give the new text of its line' : 'Name a task to reopen';
  return ask(`No edit came with it. ${remedy}, or mend it by hand.`);
}

function actionFor(tree: SpecTree, item: Item): Action {
  const { path: file, said, remark } = item;
  if (said.tasks || tree.header(file)?.owners.length) return 'reopen';
  if (!file || !NOT_CODE.test(path.basename(file))) return headerFix(tree, item) ? 'direct' : 'reopen';
  if (remark.wantsReopen && remark.task && !item.fault) return 'reopen';
  return isSpec(file) || file === PORTAL ? 'spec' : 'direct';
}

export function classify(tree: SpecTree, item: Item): Triage {
  if (item.said.drop) return { action: 'drop', detail: 'the operator dropped it' };
  if (item.rejected) return { action: 'drop', detail: 'it was rejected before' };
  if (item.remark.setAside) return { action: 'drop', detail: item.remark.setAside.reason };
  const { testFile } = item.said;
  if (testFile && (path.isAbsolute(testFile) || path.normalize(testFile) !== testFile || testFile.startsWith('../')))
    return ask(`${testFile} is not a path from the repository's root. Which file takes its test?`);
  if (item.skip) return ask(`${item.skip}. Correct the finding, or drop it.`);
  const action = item.said.action ?? actionFor(tree, item);
  return action === 'reopen' ? reopening(tree, item) : editing(tree, item, action);
}
