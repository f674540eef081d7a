// The campaign that `sdd fix` starts: it reopens tasks, and lands what their executor does.

import { ONE_PLAN } from '../../campaigns/shares/queue.ts';
import { gather } from '../../campaigns/sources.ts';
import { configuredChecks } from '../../remediation/apply/checks.ts';
import { rememberVetoes } from '../../remediation/decide/suppress.ts';
import type { Plugin } from '../../remediation/plugin.ts';
import { regressionVetoes } from './cycle/regression.ts';
import { specDrivenFixes } from './cycle/source.ts';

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
