import { setTimeout as sleep } from 'node:timers/promises';
import { ApplicationFailure, Context } from '@temporalio/activity';
import { tokenOf } from '../src/core/model/ids.ts';
import { type DecisionKeys, type Verdict, verdictOf } from '../src/remediation/decide/result.ts';
import { heartbeating, type PlanRef, type Unbound } from './step.ts';

const POLL_MS = 100;

export interface VerdictRef extends PlanRef, DecisionKeys {
  digest: string;
}

/** Tells an approver on another machine what became of their approval, and the plan's token now. It only reads. */
export const awaitVerdict: Unbound<VerdictRef, { verdict: Verdict; token?: string }> =
  ({ ledger }) =>
  (input) =>
    heartbeating(async () => {
      const [plan, keys] = [String(input?.plan), { id: String(input?.id), refusal: String(input?.refusal) }];
      if (!ledger.plans.findHead(plan)) throw ApplicationFailure.nonRetryable('There is no such plan', 'NotOwner');
      for (; ; await sleep(POLL_MS, undefined, { signal: Context.current().cancellationSignal })) {
        const verdict = ledger.snapshot(() => verdictOf(ledger, plan, input.digest, keys));
        const head = ledger.plans.head(plan);
        if (verdict) return { verdict, token: head.phase === 'closed' ? undefined : tokenOf(head) };
      }
    });
