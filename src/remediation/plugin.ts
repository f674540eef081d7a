// What sets one kind of campaign apart from another. The steps call a campaign's plug-in, and never ask for its kind.
import type { Config, Coverage, FixSet, Plan, Settings, SkippedFix } from '../core/index.ts';

import type { FailedCheck } from '../findings/checks/failure.ts';
import type { Proposal } from '../findings/import/proposal.ts';
import type { SuppressionSet } from '../plans/suppression.ts';
import type { Campaign } from '../platform/ledger/campaigns.ts';
import type { Ledger } from '../platform/ledger/ledger.ts';
import type { Authority } from './decide/approval.ts';
import type { Step } from './step.ts';

/** Findings that have been gathered, and the way to plan their fixes. */
export interface Intake {
  /** The sources, for "Read 3 findings from NAMES". */
  names: string[];
  coverage: Coverage[];
  /** What a reviewer should know. */
  notes: string[];
  /** Why tools crashed. */
  failures: string[];
  /** Plans against the checkout as it is. It may be called again. */
  propose(): Proposal;
  /** Runs in the transaction that stores the last proposal. */
  afterStoring(): void;
}

/** What can veto fixes, apart from the gates. */
export interface Checks {
  /** Runs before a plan is offered. */
  ofPlan(step: Step, plan: Plan): Promise<SkippedFix[]>;
  /** Runs before approved fixes are written. */
  ofApproved(step: Step, authority: Authority): Promise<SkippedFix[]>;
  /** Checks a part of what passed as a whole, such as what is left without a gate's culprits. */
  ofPart(step: Step, authority: Authority, selection: FixSet): Promise<FailedCheck | null>;
}

export interface Landed {
  landing: string;
  plan: Plan;
  fixes: readonly number[];
  skips: readonly SkippedFix[];
  /** They have yet to follow the landing's changes. */
  suppressionSet: SuppressionSet;
}

/** The tools that can tell whether a campaign's findings are resolved. */
export interface Detectors {
  settings: Settings;
  /** Whether every fix that landed answers a finding of theirs. */
  coverEveryFix: boolean;
}

export interface Plugin {
  /** Options that hold whatever the flags and the config file say. */
  options?: Config;
  /** Throws InputError for what it cannot use. */
  source(step: Step): Promise<Intake>;
  checks: Checks;
  /** Runs in the transaction that makes a landing final. */
  afterLanding(step: Step, landed: Landed): void;
  /** Absent where the fixes are not meant to resolve findings. */
  detectors?(ledger: Ledger, campaign: Campaign, bound: Settings): Detectors;
  /** Set when tasks are to be dispatched once the first plan has landed. */
  hasTasks?: boolean;
  /** What a cancelled campaign reports as its problem. */
  problemOnCancel?(step: Step): string | undefined;
}
