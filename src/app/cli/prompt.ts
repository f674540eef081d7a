// The questions that a person is asked at a terminal.
import { createInterface } from 'node:readline/promises';
import checkbox from '@inquirer/checkbox';
import { counted } from '../../core/index.ts';
import type { Project } from '../api/project.ts';
import { diff } from '../api/queries/changes.ts';
import { type FindingRow, list } from '../api/queries/findings.ts';
import { groups } from '../api/queries/groups.ts';
import { findPlan, type Selection, select } from '../api/selection.ts';
import type { Session } from './session.ts';
import { inline } from './terminal.ts';
import { groupLabel } from './views/groups.ts';
import { patchText } from './views/records.ts';

const PAGE_SIZE = 15;

export type Answer = { kind: 'approve'; selection: Selection } | { kind: 'cancel' } | { kind: 'later' };

export const YES = ['y', 'yes', 'go', 'ok'];
export const NO = ['c', 'cancel', 'n', 'no'];

/** The trimmed answer; undefined after Ctrl-C or Ctrl-D. */
export async function askVerbatim(question: string): Promise<string | undefined> {
  const prompt = createInterface({ input: process.stdin, output: process.stdout });
  const closed = new Promise<undefined>((resolve) => prompt.once('close', () => resolve(undefined)));
  const answer = await Promise.race([prompt.question(question).catch(() => undefined), closed]);
  prompt.close();
  return answer?.trim();
}

const ask = async (question: string): Promise<string | undefined> => (await askVerbatim(question))?.toLowerCase();

/** The plan's ready fixes under each label that can be unticked. */
function waysToPick(project: Project, token: string): Record<string, () => Iterable<[string, FindingRow[]]>> {
  const numbers = [...select(project, findPlan(project, token), {})].sort((a, b) => a - b);
  const rows = list(project, { campaign: token, numbers });
  const rowOf = new Map(numbers.map((n, index) => [n, rows[index] as FindingRow]));
  return {
    shapes: () =>
      groups(project, token)
        .groups.map((each): [string, FindingRow[]] => [
          groupLabel(each),
          each.members.flatMap((n) => rowOf.get(n) ?? []),
        ])
        .filter(([, members]) => members.length),
    rules: () => Map.groupBy(rows, (row) => row.rule),
    paths: () => Map.groupBy(rows, (row) => row.path),
    fixes: () => Map.groupBy(rows, (row) => row.findingId),
  };
}

/** Lets the person untick shapes, rules, paths or single fixes. Returns the ids that stay. */
async function edit(project: Project, token: string, ids?: readonly string[]): Promise<Set<string> | undefined> {
  const answer = await ask('Pick by [shapes / rules / paths / fixes] ');
  const [by, labelled] =
    Object.entries(waysToPick(project, token)).find(([name]) => answer && name.startsWith(answer)) ?? [];
  if (!labelled) return undefined;
  const chosen = ids && new Set(ids);
  const choices = [...labelled()].map(([key, members]) => {
    const kept = members.filter(({ findingId }) => chosen?.has(findingId) ?? true);
    const { path, line, rule, message } = members[0] as FindingRow;
    const name = inline(
      by === 'fixes' ? `${path}:${line}  ${rule}  ${message}` : `${key} (${(kept.length ? kept : members).length})`,
    );
    return { name, short: name, checked: kept.length > 0, value: kept.length ? kept : members };
  });
  const summarise = (picked: readonly unknown[]): string => `${picked.length} of ${choices.length}`;
  const style = { renderSelectedChoices: summarise };
  const question = { message: `The ${by} to apply`, choices, pageSize: PAGE_SIZE, loop: false, required: true };
  const picked = await checkbox({ ...question, theme: { style } }).catch(() => undefined);
  return picked && new Set(picked.flat().map(({ findingId }) => findingId));
}

/** Asks what to do with a plan, until the answer is yes, cancel or an interrupt. */
export async function review({ project }: Session, token: string): Promise<Answer> {
  const version = findPlan(project, token);
  let selection: Selection = {};
  for (;;) {
    const count = counted(select(project, version, selection).size, 'fix');
    const answer = await ask(`\nApply ${count}? [yes / diff / edit / cancel] `);
    if (answer === undefined) return { kind: 'later' };
    if (YES.includes(answer)) return { kind: 'approve', selection };
    if (NO.includes(answer)) return { kind: 'cancel' };
    if (['d', 'diff'].includes(answer)) console.log(patchText(diff(project, token, selection)));
    if (['e', 'edit'].includes(answer)) {
      const ids = await edit(project, token, selection.ids);
      if (ids) selection = { ids: [...ids] };
    }
  }
}
