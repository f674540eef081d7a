// A series is one order, carried out in rounds: over many repositories, on a schedule, or both.
import type { Config } from './config.ts';
import type { CampaignState, OutcomeCounts } from './lifecycle.ts';

export interface Series {
  /** From the repositories and the flags, so that workers who were given the same order know it by the same name. */
  id: string;
  /** The checkout or folder in which it was ordered. */
  root: string;
  /** Checkouts' paths, or URLs to clone. */
  repositories: string[];
  /** Where commands run, relative to each repository's root. */
  directory: string;
  flags: Config;
  /** Set when the repositories came from a list. */
  isList: boolean;
  window: number;
  orderedAt: string;
  schedule?: { every: string; since: number };
  paused?: boolean;
  cancelled?: boolean;
  /** The round in progress. A retry has `only` those that failed. */
  round?: { id: string; only?: number[] };
}

/** How many findings a scan reported, less those that people rejected. */
export interface Measure {
  findings: number;
  rule: [name: string, findings: number][];
  owner: [name: string, findings: number][];
}

/** Names one repository's part in one round. */
export type RunRef = { series: string; round: string; position: number };

/** Which worker took a repository. */
export interface RepositoryClaim {
  campaign: string;
  taskQueue: string;
  /** Earlier campaigns whose plans this one replaces. */
  replaces: string[];
}

/** How a repository's campaign stood when it first needed a person or ended. `lost`: its worker did not answer. */
export interface RunResult {
  state: CampaignState | 'lost';
  campaign?: string;
  taskQueue?: string;
  outcomes?: OutcomeCounts;
  plans?: string[];
  hasFailed: boolean;
  measure?: Measure;
}

export interface RepositoryRun extends RunRef, RunResult {
  at: string;
}

/** The next repositories of a round, each with the task queue of the worker that had it last. */
export interface SweepPage {
  round: string;
  window: number;
  runs: { position: number; campaign: string; taskQueue?: string }[];
}
