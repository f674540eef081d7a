// Remedy's own records, as the ledger keeps them. The V1 contracts are how they are imported and shown.
import type { Outcome, RemediationStatus } from './lifecycle.ts';
import type { FindingV1, KnowledgeStatus, Routing, Severity } from './wire.ts';

/** Zero-based, half-open, in bytes. */
export type Range = { start: number; end: number };

export interface Replacement extends Range {
  text: string;
}

export interface Edit extends Replacement {
  path: string;
  /** Among insertions at one offset the lower goes first. Without it, two of them conflict. */
  order?: number;
}

/** A created file's text is an edit of the empty file. A renamed file is edited under its old path. */
export type FileOperation =
  | { kind: 'create'; path: string; executable?: boolean }
  | { kind: 'delete'; path: string }
  | { kind: 'rename'; path: string; to: string }
  | { kind: 'mode'; path: string; executable: boolean };

export type Change = { edits: Edit[]; operations?: FileOperation[] };

export type Safety = 'safe' | 'unsafe' | 'unlabelled';

export interface Remediation extends Change {
  id: string;
  safety: Safety;
  title?: string;
}

/** What a finding's id is made from, besides its rule and path. Keys are in canonical order. */
export interface RelevantEvidence {
  /** Where the flagged text starts within `line`. */
  column: number;
  /** The finding's first line, trimmed; of a long line, the part around the flagged text. */
  line: string;
  message: string;
  text: string;
  /** Only where the rest is the same for another finding: a hash of the lines nearby, then an ordinal. */
  twin?: string;
}

/** What a reviewer should know of a fix. docs/formats.md explains each. */
export type Caution = 'uncommitted' | 'test' | 'manifest' | 'linter-settings' | 'unlabelled' | 'unproven';

/** What policy says about a finding. It has no bearing on the finding's status. */
export type Route = { routing: Exclude<Routing, 'proposed'>; reason: string; generator?: string };

export interface Finding {
  /** Its number within the campaign. Plans, selections and events refer to it by this. */
  n: number;
  id: string;
  tool: string;
  rule: string;
  message: string;
  severity: Severity;
  path: string;
  line: number;
  /** The flagged bytes; absent for a finding about a whole file. */
  span?: Range;
  evidence: RelevantEvidence;
  /** Alternatives. The first is the one offered. */
  remediations: Remediation[];
  cautions?: Caution[];
  /** `confirmed` unless stated. */
  status?: KnowledgeStatus;
  /** Absent for a finding that is simply `proposed`. */
  route?: Route;
  /** The record that it was imported from. */
  record?: FindingV1;
}

/** One file's findings, in the coordinates of the bytes that their producer saw. Never rewritten. */
export interface FileFindings {
  path: string;
  /** Path and digest of each file that the findings and their edits address; null for a file that was absent. */
  bases: [path: string, digest: string | null][];
  findings: Finding[];
}

export type FileState = { bytes: Buffer; mode: number };

/** A FileState by reference. The ledger holds the bytes. */
export type FileVersion = { digest: string; mode: number };

/** A remediation's place in a plan. */
export interface Fix extends Change {
  /** The finding's number. */
  n: number;
  /** Its edits address the text after every fix of an earlier round. Round 0, the default, addresses the base. */
  round?: number;
  /** Fixes that it cannot land without. */
  needs?: number[];
  /** Fixes of one group land together or not at all. */
  group?: string;
  /** Set when its own old text is its evidence, as in a patch. Otherwise only its producer can vouch for it. */
  selfEvident?: true;
  /**
   * The `commandKey` of the user's own scanner or fixer that made it. Without it the text comes from a report file or
   * an agent, and must not be run or pushed before a signed decision.
   */
  producer?: string;
  /** Set when earlier fixes brought its finding about: that finding's file and rule. */
  followsUp?: [path: string, rule: string];
  /** Why it lands only when asked for by id or with `--unsafe`. */
  held?: string;
}

export interface Command {
  run: string;
  /** Relative to the repository's root. */
  cwd: string;
}

/** Which errors veto a change: those that it introduces, or any. */
export type Baseline = 'delta' | 'absolute';

/** When a search for culprits settles for what it has verified. */
export type SearchBudget = { runs: number; seconds?: number };

/** The settings that a plan binds. */
export interface Settings {
  scanners: Command[];
  fixers: Command[];
  setup?: Command;
  /** Present when the documentation audit is a scanner and a check. */
  docs?: { since?: string; ignored?: string[] };
  checks: Command[];
  baseline: Baseline;
  /** Whether the check of specs, tickets and trackers runs. */
  sdd?: true;
  executor?: Command;
  regressionTest?: Command;
  gates: Command[];
  allOrNothing: boolean;
  searchBudget: SearchBudget;
  commandTimeoutSeconds: number;
  unsafe: boolean;
  allowedRoots: string[];
  protected: string[];
  generated: { paths: string[]; generator: string }[];
  quorum: number;
  /** The digest of the allowed-signers file, and its path when it lies in the repository. */
  approvers: { digest: string; path?: string };
}

/** Some of a plan's fixes, by their numbers. */
export type FixSet = ReadonlySet<number>;

/** A finding with the others of its file, which name the bytes that it addresses. */
export type FindingInFile = { finding: Finding; fileFindings: FileFindings };

/** Everything about a plan but its fixes. Its hash is the plan's digest. */
export interface PlanHeader {
  name: string;
  campaign: string;
  repository: string;
  /** The digest of the version that this one replaces. */
  parent: string | null;
  settings: Settings;
  evidenceDigest: string;
  fixesDigest: string;
  files: [path: string, version: FileVersion | null][];
}

/** What `render` needs: base bytes and fixes. A null file does not exist. */
export type PlanContent = { files: ReadonlyMap<string, FileState | null>; fixes: readonly Fix[] };

export interface Plan extends PlanContent {
  digest: string;
  header: PlanHeader;
}

export type FindingState = { outcome: Outcome; reason?: string; status: RemediationStatus };

/** What an event did to some findings. Absent members stay as they were, but a new outcome brings its own reason. */
export interface StateChange extends Partial<FindingState> {
  members: number[];
  /** How many lines each member moved, in the same order. */
  shifts?: number[];
}

/** A fix that leaves a plan, or never enters it. */
export interface SkippedFix {
  n: number;
  outcome: Exclude<Outcome, 'ready' | 'applied'>;
  reason: string;
  /** Set on a veto that was shown to be this fix's own fault, or its group's, so that later campaigns remember it. */
  culprit?: true;
}

export type SkipReason = Omit<SkippedFix, 'n'>;

/** The fixes that have moved in their files, each with its number of lines. */
export type LineShifts = Required<Pick<StateChange, 'members' | 'shifts'>>;

/** Why the bytes are believed, or not believed, to be those that the producer saw. */
export type Freshness =
  /** The report embeds them or their hash, or it was made on them a moment ago. */
  | 'proved'
  /** They are those of the commit that a person says the report was made on. */
  | 'vouched'
  | 'unproven'
  /** Unproven, and modified after the report was written. */
  | 'outdated'
  /** The report itself shows that it saw other bytes. */
  | 'changed';

/** The bytes that a report's files held when it was first read. */
export type ReportedFiles = [path: string, [digest: string, freshness: Freshness]][];

/** The checkout in which a repository was first seen. */
export type FirstCheckout = { id: string; root: string; origin?: string; isShallow: boolean };
