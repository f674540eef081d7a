// Asks the interpreter for the root causes that nobody has given.
import { z } from 'zod';
import { askInterpreter } from '../../../findings/interpreter.ts';
import type { SpecTree } from '../../../findings/specs/tree.ts';
import type { Scratch } from '../../../platform/scratch/scratch.ts';
import type { Configuration } from '../../../platform/settings/settings.ts';
import { withScratch } from '../../../remediation/scratch.ts';
import type { Step } from '../../../remediation/step.ts';
import { classify, type Item, specsFor, ticketsOf } from './classify.ts';

const INSTRUCTIONS = [
  'For each finding, read its tickets and specs, and say why the mistake was made.',
  'Print {"findings": [{"label", "cause", "gap", "spec", "specFile", "test", "testFile"}]}.',
  '"gap" is what the spec lacked, "spec" a sentence to add to it, and "test" the name of a regression test.',
  'Leave out whatever you do not know.',
].join(' ');

const text = z.string().trim().max(2000).nullish();
const CauseSchema = z.object({ cause: text, gap: text, spec: text, specFile: text, test: text, testFile: text });
const ReplySchema = z.object({ findings: z.array(CauseSchema.extend({ label: z.string() })) });

export async function addRootCauses(
  step: Step,
  { interpreter, settings }: Configuration,
  tree: SpecTree,
  items: readonly Item[],
): Promise<string | undefined> {
  const needsCause = (item: Item): boolean =>
    !item.said.cause && !item.fault?.fix && !['drop', 'direct'].includes(classify(tree, item).action);
  const open = new Map(interpreter ? items.filter(needsCause).map((item) => [item.label, item]) : []);
  if (!interpreter || !open.size) return undefined;
  const findings = [...open.values()].map((item) => {
    const { label, path, line, remark } = item;
    const tickets = ticketsOf(tree, item).map((ticket) => ticket.path);
    return { label, path, line, rule: remark.rule, message: remark.message, tickets, specs: specsFor(tree, item) };
  });
  const request = { task: 'root-causes', instructions: INSTRUCTIONS, findings };
  const ask = (scratch: Scratch) => askInterpreter(scratch, interpreter, request, ReplySchema);
  const { reply, failure } = await withScratch(step, settings, ask);
  for (const { label, ...answers } of reply?.findings ?? []) {
    const said = open.get(label)?.said ?? {};
    for (const key of Object.keys(answers) as (keyof typeof answers)[]) said[key] ??= answers[key] || undefined;
  }
  return failure;
}
