// Offers a plan for a decision.
import { counted, type Plan } from '../../core/index.ts';
import { readyFixes } from '../../plans/selection.ts';
import { record, type Step } from '../step.ts';
import { revise, tokenOfPlan, without } from './revision.ts';

async function passChecks(step: Step, plan: Plan): Promise<Plan> {
  const vetoes = await step.plugin.checks.ofPlan(step, plan);
  if (!vetoes.length) return plan;
  return revise(step, plan, { ...without(plan, vetoes), cause: 'The built-in checks found new errors' });
}

/** Held fixes keep a plan open until someone has landed its ready ones. */
function isWorthWaiting({ ledger, campaign }: Step, plan: Plan, ready: number): boolean {
  if (ready || !plan.fixes.length) return ready > 0;
  const last = ledger.landings.ofCampaign(campaign.id).findLast((landing) => landing.plan === plan.header.name);
  return last?.result !== 'landed';
}

/** Runs the built-in checks and offers what passes for a decision. Returns its token, or null when nothing is left. */
export async function offerPlan(step: Step, name: string): Promise<string | null> {
  const { plans } = step.ledger;
  const head = plans.head(name);
  if (head.phase === 'closed') return null;
  const plan = head.checked === head.digest ? plans.load(head.digest) : await passChecks(step, plans.load(head.digest));
  const ready = readyFixes(plan.fixes).size;
  const token = isWorthWaiting(step, plan, ready) ? tokenOfPlan(plan) : null;
  step.ledger.transaction(() => {
    plans.updateHead(name, { checked: plan.digest, phase: token ? 'waiting' : 'closed' });
    if (!token) return;
    plans.markOffered(plan.digest, ready);
    const summary = `${token} waits for a decision on ${counted(ready || plan.fixes.length, ready ? 'fix' : 'unsafe fix')}`;
    record(step, { type: 'offered', key: `offered ${plan.digest}`, summary, data: { token, ready } });
  });
  return token;
}
