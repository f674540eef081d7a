// The records of a spec-driven campaign.
import type { FileVersion } from './records.ts';

export const ACTIONS = ['direct', 'spec', 'reopen'] as const;
export type Action = (typeof ACTIONS)[number];

/** What the input, the interpreter or the operator says about a finding. Remedy makes none of it up. */
export interface Annotations {
  /** Why the agent erred. */
  cause?: string;
  /** What the spec lacked. */
  gap?: string;
  /** The text to add to a spec. */
  spec?: string;
  specFile?: string;
  /** The regression test's name. */
  test?: string;
  testFile?: string;
  note?: string;
}

/** Only the operator can say these. */
export interface Amendment extends Annotations {
  drop?: boolean;
  action?: Action;
  /** Ids or ticket paths, in place of the file's owners. */
  tasks?: string[];
  /** New text for the finding's line. */
  replace?: string;
}

export type CycleInput = { name: string; digest: string; writtenAt?: number };

/** What a spec-driven campaign is asked to fix. */
export interface CycleRequest {
  /** Blobs of the ledger. With none, the check's own findings are taken. */
  inputs: CycleInput[];
  /** By finding id. */
  amendments: Record<string, Amendment>;
  /** Only these findings of the inputs, and `returned` of the check. */
  retry?: { findings: string[]; returned: string[] };
  /** The date of the new rounds. */
  date: string;
}

/** One finding's place in the plan. */
export interface AgendaLine extends Annotations {
  /** F-01. */
  label: string;
  findingId: string;
  rule: string;
  message: string;
  path: string;
  line?: number;
  action: Action | 'ask' | 'drop';
  /** What the fix does, what the operator is asked, or why the line is dropped. */
  detail: string;
  /** The names of the tasks that it reopens. */
  tasks: string[];
  /** The specs that its tasks implement. */
  specs: string[];
}

export interface AgendaTask {
  /** Its id, with a number after it where two reopened tickets share one. */
  name: string;
  id: string;
  ticket: string;
  round: number;
  phases: [fix: string, test: string];
  reopens: number;
  /** Whether the ticket is DONE once this round is. */
  finishes: boolean;
  /** The open phases of earlier rounds whose every finding this round takes up again. */
  redoes: string[];
  /** Labels of lines. */
  findings: string[];
  files: string[];
  tests: { name: string; file: string }[];
  /** The reopened tasks that it depends on, directly or not. */
  after: string[];
}

export interface Agenda {
  lines: AgendaLine[];
  tasks: AgendaTask[];
  /** Task names. The batches run in order, and the tasks of one together. */
  batches: string[][];
}

export const SPEC_TREE_CHECK = 'of the specs and tickets';
/** The rules of the findings that a cycle adds: a text for a spec, and an executor's change of one file. */
export const CYCLE_RULES = { specGap: 'sdd/spec-gap', work: 'sdd/execute' } as const;

export const HALTS = ['H_NO_FINDINGS', 'H_NO_AGREE', 'H_VERIFY_FAIL'] as const;
export type Halt = (typeof HALTS)[number];

export type KeptChange = { path: string; before: FileVersion | null; after: FileVersion | null };

/** What an executor did, or why it did nothing that can be offered. */
export type Execution = { at: string; changes: KeptChange[]; failure?: undefined } | { failure: string };

/** What the final check hands back to the operator. */
export interface FinalCheck {
  /** The ids of the agenda's findings that are not fixed. */
  unfixed: string[];
  /** The check's findings that the cycle introduced or failed to fix. */
  returned: { id: string; rule: string; path: string; line?: number; message: string }[];
  /** How many errors were there before. */
  legacy: number;
}
