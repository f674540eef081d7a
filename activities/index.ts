import * as checks from './checks.ts';
import * as conclusion from './conclusion.ts';
import * as decisions from './decisions.ts';
import * as evidence from './evidence.ts';
import * as gates from './gates.ts';
import * as intake from './intake.ts';
import * as regions from './regions.ts';
import * as reviews from './reviews.ts';
import * as series from './series.ts';
import * as specDriven from './spec-driven.ts';
import type { Services } from './step.ts';
import * as verdicts from './verdicts.ts';
import * as writes from './writes.ts';

const steps = {
  ...intake,
  ...evidence,
  ...regions,
  ...checks,
  ...decisions,
  ...writes,
  ...gates,
  ...conclusion,
  ...reviews,
  ...specDriven,
  ...series,
  ...verdicts,
};

export type Activities = { [Name in keyof typeof steps]: ReturnType<(typeof steps)[Name]> };

export function createActivities(services: Services): Activities {
  return Object.fromEntries(Object.entries(steps).map(([name, bind]) => [name, bind(services)])) as Activities;
}
