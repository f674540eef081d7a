import { createInterface } from 'node:readline/promises';
import checkbox from '@inquirer/checkbox';
import { diff } from '../api/diff.js';
import { type FindingRow, list } from '../api/findings.js';
import { findPlan, type Selection, select } from '../api/plans.js';
import { groupBy } from '../contracts/collections.js';
import { counted } from '../contracts/words.js';
import type { Session } from './session.js';
import { inline } from './terminal.js';
import { patchText } from './views/patch.js';

const PAGE_SIZE = 15;

export type Answer = { kind: 'approve'; selection: Selection } | { kind: 'cancel' } | { kind: 'later' };

/** The trimmed, lower-case answer; undefined after Ctrl-C or Ctrl-D. */
async function ask(question: string): Promise<string | undefined> {
  const prompt = createInterface({ input: process.stdin, output: process.stdout });
  const closed = new Promise<undefined>((resolve) => prompt.once('close', () => resolve(undefined)));
  const answer = await Promise.race([prompt.question(question).catch(() => undefined), closed]);
  prompt.close();
  return answer?.trim().toLowerCase();
}

const GROUPINGS: Record<string, (row: FindingRow) => string> = {
  rules: (row) => row.rule,
  paths: (row) => row.path,
  fixes: (row) => row.findingId,
};

/** Lets the person untick rules, paths or single fixes. Returns the ids that stay. */
async function edit(rows: readonly FindingRow[], chosen: ReadonlySet<string>): Promise<Set<string> | undefined> {
  const answer = await ask('Pick by [rules / paths / fixes] ');
  const [by, keyOf] = Object.entries(GROUPINGS).find(([name]) => answer && name.startsWith(answer)) ?? [];
  if (!keyOf) return undefined;
  const choices = [...groupBy(rows, keyOf)].map(([key, members]) => {
    const kept = members.filter(({ findingId }) => chosen.has(findingId));
    const { path, line, rule, message } = members[0] as FindingRow;
    const name = inline(
      by === 'fixes' ? `${path}:${line}  ${rule}  ${message}` : `${key} (${(kept.length ? kept : members).length})`,
    );
    return { name, short: name, checked: kept.length > 0, value: kept.length ? kept : members };
  });
  const summarise = (picked: readonly unknown[]): string => `${picked.length} of ${choices.length}`;
  const picked = await checkbox({
    message: `The ${by} to apply`,
    choices,
    pageSize: PAGE_SIZE,
    loop: false,
    required: true,
    theme: { style: { renderSelectedChoices: summarise } },
  }).catch(() => undefined);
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
    if (['y', 'yes', 'go', 'ok'].includes(answer)) return { kind: 'approve', selection };
    if (['c', 'cancel', 'n', 'no'].includes(answer)) return { kind: 'cancel' };
    if (['d', 'diff'].includes(answer)) console.log(patchText(diff(project, token, selection)));
    if (['e', 'edit'].includes(answer)) {
      const rows = list(project, { campaign: version.head.campaign, outcomes: ['ready'] });
      const ids = await edit(rows, new Set(selection.ids ?? rows.map(({ findingId }) => findingId)));
      if (ids) selection = { ids: [...ids] };
    }
  }
}
