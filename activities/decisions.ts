import { receiveSignals } from '../src/steering/signals.js';
import { type PlanRef, planStep } from './step.js';

export const recordDecisions = planStep((step, { plan, signals }: PlanRef & { signals: unknown[] }) =>
  receiveSignals(step, plan, signals),
);
