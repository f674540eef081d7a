// Every activity, by its name in Temporal. They run in the engine's step threads.
import * as campaign from './campaign.ts';
import * as landing from './landing.ts';
import * as plan from './plan.ts';
import * as review from './review.ts';
import * as series from './series.ts';

export const ACTIVITIES = { ...campaign, ...plan, ...landing, ...review, ...series };

export type Activities = {
  [Name in keyof typeof ACTIVITIES]: (
    input: Parameters<(typeof ACTIVITIES)[Name]>[1],
  ) => ReturnType<(typeof ACTIVITIES)[Name]>;
};
