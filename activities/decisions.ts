import { receiveSignals } from '../src/remediation/decide/receive.ts';
import { type PlanRef, planStep } from './step.ts';

export const recordDecisions = planStep((step, { plan, signals }: PlanRef & { signals: unknown[] }) =>
  receiveSignals(step, plan, signals),
);
