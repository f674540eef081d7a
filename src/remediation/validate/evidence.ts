import { InputError, numbersOf, type Plan } from '../../core/index.ts';
import { suppressedFixes } from '../../plans/suppression.ts';
import { changedSettings } from '../../platform/settings/settings.ts';
import { configurationOf, record, type Step } from '../step.ts';
import { rescanChanged } from './rescan.ts';
import { revise, without } from './revision.ts';

function bindCurrentSettings(step: Step, plan: Plan): Plan {
  try {
    const { settings } = configurationOf(step);
    const changed = changedSettings(plan.header.settings, settings);
    return changed.length
      ? revise(step, plan, { content: plan, settings, cause: `The settings changed (${changed.join(', ')})` })
      : plan;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // The plan keeps waiting. No decision is accepted until the settings can be read.
    const { message: summary } = error;
    record(step, { type: 'settings-unreadable', key: `settings ${plan.digest} ${summary}`, summary });
    return plan;
  }
}

/** Brings a plan up to date with the settings, with what people have rejected since, and with its scanners. */
export async function validateEvidence(step: Step, name: string): Promise<void> {
  const plan = bindCurrentSettings(step, step.ledger.plans.current(name));
  const planned = new Set(numbersOf(plan.fixes));
  const suppressed = suppressedFixes(step.ledger, step.campaign, (n) => planned.has(n));
  if (suppressed.length) revise(step, plan, { ...without(plan, suppressed), cause: 'Fixes were taken out' });
  await rescanChanged(step, name);
}
