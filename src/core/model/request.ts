// What a person asks of a campaign, and what its intake answers.
import type { Config } from './config.ts';
import type { CycleRequest } from './spec-driven.ts';
import type { Coverage } from './wire.ts';

/** Findings match when they match each kind that is given, and any value of that kind. */
export interface Selector {
  rules?: readonly string[];
  /** Files, folders or globs. */
  paths?: readonly string[];
  /** Finding or remediation ids, or their beginnings. */
  ids?: readonly string[];
}

/** Once there is a plan, its fixes can also be named by what `groups` returns. */
export interface FixSelector extends Selector {
  /** Ids of shapes. */
  shapes?: readonly string[];
  /** Finding numbers. An empty list matches nothing. */
  numbers?: readonly number[];
}

/** A report that was copied into the campaign's folder. */
export interface SpooledReport {
  name: string;
  file: string;
  /** When the original was last written, in milliseconds. Unknown for standard input. */
  writtenAt?: number;
}

/** The commands that a bare `run` found, and the folder that they run in. */
export interface DetectedTools extends Pick<Config, 'scanners' | 'fixers' | 'gates'> {
  directory: string;
}

/** What a person asked for. It stays in the ledger: Temporal sees only the campaign's id. */
export interface CampaignRequest {
  /** Where the command was given, relative to the repository's root. */
  directory: string;
  reports: SpooledReport[];
  /** Each takes the place of its twin in the config file. */
  flags: Config;
  /** The scanners, fixers and gates that were found. A flag or the config file takes the place of each kind. */
  detected?: DetectedTools;
  /** Set on one of the campaigns that a schedule or a list of repositories starts. */
  series?: string;
  /** Set on a cycle of `sdd fix`. */
  sdd?: CycleRequest;
  /** Set on a campaign that takes back another's fixes, with the selection of those fixes. */
  undo?: { campaign: string; selection: string };
}

/** Called once a campaign exists, so that it can be cancelled while the call that starts it waits. */
export type OnStart = (campaign: string) => void;

export interface IntakeSummary {
  findings: number;
  /** The digest of the settings that the findings were taken in under. */
  configurationHash: string;
  commit?: string;
  coverage: Coverage[];
  /** What a reviewer should know about the plan. */
  notes: string[];
}
