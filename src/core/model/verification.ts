// The record of a verification: its claims, and the questions that they were put to.
import type { Coverage, FindingV1 } from './wire.ts';

export interface Scope {
  /** Files, folders or globs. */
  paths: string[];
  /** What was taken out, because nothing is known about it. */
  except: string[];
  /** Further bounds, as they read in the statement. */
  only: string[];
}

export interface Claim {
  id: string;
  kind: 'finding-resolved' | 'no-remaining-references' | 'absent';
  subject: string;
  /** Who must correct it. */
  owner: string;
  scope: Scope;
  /** `void` when nothing is left of its scope. */
  standing: 'holds' | 'narrowed' | 'refuted' | 'void';
  /** The claim as it now stands, with its scope. */
  statement: string;
}

export interface Question {
  id: string;
  /** The claim that it could overturn. */
  claim: string;
  kind: 'detector' | 'alternate-path' | 'producer-consumer' | 'unsearched';
  mechanism: string;
  asks: string;
  /** Where the mechanism lives, or would. */
  where: string[];
  why: string;
  /** The question whose hit led to this one. */
  follows?: string;
  disposition: 'supported' | 'correction-requested' | 'uncertain';
  basis: string;
}

/** It holds no time and no path of the machine, so the same tree gives the same bytes. */
export interface Verification {
  campaign?: string;
  /** The digest is that of the files that bear on the claims. Absent when the verification could not run. */
  revision?: { commit?: string; digest: string };
  claims: Claim[];
  questions: Question[];
  corrections: FindingV1[];
  limits: Coverage[];
  stopped: string;
}

/** What a campaign's summary shows of it. */
export type VerificationSummary = { claims: string[]; corrections: number; limits: Coverage[] };
