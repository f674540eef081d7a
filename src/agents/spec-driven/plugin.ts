// The campaign that `sdd fix` starts: it reopens tasks, and lands what their executor does.
import { ONE_PLAN } from '../../campaigns/shares/queue.ts';
import { gather, type Source, type Sourced } from '../../campaigns/sources.ts';
import { InputError, StepError } from '../../core/index.ts';
import { openSpecTree } from '../../findings/specs/tree.ts';
import { configuredChecks } from '../../remediation/apply/checks.ts';
import { rememberVetoes } from '../../remediation/decide/suppress.ts';
import type { Plugin } from '../../remediation/plugin.ts';
import { readAtRest } from '../../remediation/step.ts';
import { addRootCauses } from './agenda/causes.ts';
import { draft } from './agenda/draft.ts';
import { gatherItems } from './agenda/items.ts';
import { regressionVetoes } from './cycle/regression.ts';
import { Cycle } from './cycle/state.ts';

/** The findings of `sdd fix`, each with the direct fix, spec update or reopen that answers it. */
export const specDrivenFixes: Source = async (step, configuration) => {
  const { ledger, campaign } = step;
  const { root, request } = campaign;
  const { executor, regressionTest } = configuration.settings;
  const cycle = request.sdd;
  if (!cycle) return [];
  if (executor && !regressionTest)
    throw new InputError(
      'An executor needs a command that runs its regression test: pass --test, or set regressionTest',
    );

  const { tree, items, inputs } = await readAtRest(step, () => {
    const opened = openSpecTree(root);
    return { tree: opened, ...gatherItems(step, opened, cycle, configuration.options.sourceRoot) };
  });
  if (!items.length) throw new StepError('H_NO_FINDINGS: there are no findings to fix');
  const failure = await addRootCauses(step, configuration, tree, items);
  const { agenda, findings, selfFixing } = draft(tree, items, cycle.date);
  new Cycle(ledger, campaign.id).setAgenda(agenda);

  const kept = new Set(selfFixing.map(({ remark }) => remark));
  const withOwnFixes = inputs.flatMap(({ name, origin, report }): Sourced[] => {
    const own = report.findings.filter((remark) => kept.has(remark));
    return own.length ? [{ name, origin, report: { ...report, findings: own, coverage: [] } }] : [];
  });
  // The interpreter takes time. With the text that was read, an edit made meanwhile moves a fix and is not overwritten.
  const edits = findings.flatMap(({ fixes }) => fixes).flatMap((fix) => fix.edits);
  const edited = new Set(edits.flatMap(({ path }) => path ?? []));
  const sources = new Map([...edited].flatMap((file) => (tree.has(file) ? [[file, tree.page(file)?.text ?? '']] : [])));
  const report = { findings, sources, coverage: inputs.flatMap((input) => input.report.coverage ?? []) };
  const name = inputs.map((input) => input.name).join(', ') || 'the check';
  return [{ name, report, origin: { directory: root }, notes: failure ? [failure] : [] }, ...withOwnFixes];
};

export const specDrivenPlugin: Plugin = {
  options: ONE_PLAN,
  source: (step) => gather(step, [specDrivenFixes]),
  checks: {
    ...configuredChecks,
    async ofApproved(step, authority) {
      const vetoes = await configuredChecks.ofApproved(step, authority);
      return vetoes.length ? vetoes : regressionVetoes(step, authority);
    },
  },
  afterLanding: rememberVetoes,
  detectors: (ledger, { id }, settings) => ({
    settings,
    coverEveryFix: ledger.findings.entries(id).every(({ rules }) => rules.every((rule) => rule.startsWith('sdd/'))),
  }),
  hasTasks: true,
  problemOnCancel: ({ ledger, campaign }) =>
    ledger.landings.ofCampaign(campaign.id).length ? undefined : 'H_NO_AGREE: the plan was not agreed to',
};
