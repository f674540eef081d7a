// The kinds of event in a campaign's history, each with the data that it carries.
import type { CampaignEnd } from './lifecycle.ts';
import type { StateChange } from './records.ts';
import type { ReviewEnd } from './review.ts';

type ReviewEvent = `review-${'reminded' | 'held' | ReviewEnd}`;

/** These carry nothing but their summary. */
type PlainEvent =
  | Exclude<CampaignEnd, 'invalid'>
  | ('found' | 'interpreting' | 'settings-unreadable' | 'rescan-failed' | 'codeowners-fault' | 'set-up')
  | ('queued' | 'checked' | 'gate-started' | 'gate-passed' | 'shared' | 'resolved' | 'abandoned' | 'deferred')
  | ('paused' | 'resumed' | 'parked' | 'workflow-restarted' | 'notice-failed')
  | ('local-review' | 'adopted' | 'caught-up' | 'regression-confirmed' | 'sdd-checked');

export type EventKind =
  | { type: PlainEvent; data?: undefined }
  | { type: 'scanned' | 'verified' | 'unverified'; data?: { milliseconds: number } }
  | { type: 'offered'; data: { token: string; ready: number } }
  | { type: 'revised'; data: { from: string; to: string; files?: string[] } }
  | { type: 'revalidated'; data: { fromRevision: string; toRevision: string } }
  | { type: 'approved'; data: { decision: string; by: string; key: string; token: string; quorate: boolean } }
  | { type: 'rejected'; data: { decision: string } }
  | { type: 'decision-refused'; data?: { cause: string } }
  | { type: 'written'; data: { trial: number } }
  | { type: 'gate-failed'; data: { output: string } }
  | { type: 'searching'; data: { trial: number; purpose: string; fixes: number } }
  | { type: 'rolled-back' | 'rollback-failed'; data: { trial: number; problems: string[] } }
  | { type: 'applied'; data: { landing: string } }
  | { type: 'superseded' | 'undone'; data: { by: string } }
  | { type: 'step-failed' | 'step-retrying'; data: { step: string } }
  | { type: 'review-opened' | 'review-updated'; data: { url?: string; branch: string; commit: string; base: string } }
  | { type: ReviewEvent; data: { url?: string } }
  | { type: 'dispatched' | 'executed' | 'task-failed'; data: { task: string } };

export type NewEvent = EventKind & {
  /** One sentence for a person. */
  summary: string;
  /** An event with a key is recorded once, however often its step is repeated. */
  key?: string;
  stateChanges?: StateChange[];
};

export type LedgerEvent = EventKind & { id: number; campaign: string; plan?: string; at: string; summary: string };
export type EventOf<Type extends EventKind['type']> = LedgerEvent & { type: Type };
