import * as checks from './checks.js';
import * as conclusion from './conclusion.js';
import * as decisions from './decisions.js';
import * as evidence from './evidence.js';
import * as gates from './gates.js';
import * as intake from './intake.js';
import * as regions from './regions.js';
import * as reviews from './reviews.js';
import * as series from './series.js';
import * as specDriven from './spec-driven.js';
import type { Services } from './step.js';
import * as verdicts from './verdicts.js';
import * as writes from './writes.js';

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
