// Records of long campaigns, as the ledger keeps them.

export const SPLIT_KEYS = ['owner', 'rule', 'directory', 'fix'] as const;
export type SplitKey = (typeof SPLIT_KEYS)[number];

export const FORGE_KINDS = ['github', 'gitea', 'forgejo'] as const;
export type ForgeKind = (typeof FORGE_KINDS)[number];

export const BRANCH_PREFIX = 'remedy/';

export interface ForgeAddress {
  kind: ForgeKind;
  /** The forge's web address. */
  site: string;
  owner: string;
  repo: string;
}

/** Where a campaign's reviews take place. With no forge, branches stay in the repository and nothing is pushed. */
export interface Venue {
  defaultBranch: string;
  forge?: ForgeAddress & { remote: string };
  /** Set while the default branch was last seen to be out of reach without a person's approval. */
  isolated: boolean;
}

/** What a pull request says about itself, for a Remedy that has forgotten it. */
export interface Marker {
  share: string;
  /** Stands for the scanners, fixers and selection that its fixes came from. */
  scope: string;
  /** Short ids of its findings. Absent where they would not fit: it then stands for its whole share. */
  keys?: string[];
}

/** Fixes on a branch. */
export interface Presentation {
  planDigest: string;
  selection: string;
  /** The commit that they were made on. */
  base: string;
  /** The landing that checked and gated them. */
  landing?: string;
  /** Text that nobody has signed for yet: it was not run, and is not pushed. */
  draft?: true;
  /** Its last commit, once that is made. */
  head?: string;
}

/** A plan that is reviewed on a branch and not in the checkout. */
export interface Review extends Marker {
  plan: string;
  campaign: string;
  label: string;
  branch: string;
  /** Set while its workflow has work to do. */
  busy: boolean;
  /** Made, and not yet on the branch. */
  pending?: Presentation;
  shown?: Presentation;
  pull?: { number: number; url: string };
  openedAt?: string;
  /** What the last presentation started from. The same again would fail again. */
  attempt?: { key: string; at: number };
  /** The comment that asked for a regeneration, until there is one. */
  request?: string;
  /** The pull request's `activity` when its comments were last read. */
  seen?: string;
  reminders?: number;
  /** `by` is set once a person is known to have accepted it. */
  merge?: { commit: string; by?: string };
  /** Why it waits, where that is not simply for its reviewers. */
  problem?: string;
  /** Set when the problem is that something failed, and not that a person is needed. */
  hasFailed?: boolean;
  /** After a failure, nothing is tried before this time. */
  retryAt?: number;
  /** `left` is open on the forge, for a later run to find. */
  end?: 'merged' | 'closed' | 'withdrawn' | 'left';
}

/** Which plan is using a campaign's worktree, and once that is ready, at which commit. */
export interface Turn {
  plan?: string;
  commit?: string;
}

/** What a review's workflow is to do next. */
export type Due = { action: 'present' | 'publish' | 'verify' | 'end' } | { action: 'wait'; milliseconds: number };

/** A review that another campaign made, perhaps with a ledger that is gone. */
export interface KnownReview extends Marker {
  branch: string;
  state: 'open' | 'merged' | 'closed';
  openedAt?: string;
  pull?: { number: number; url: string };
  head?: string;
  /** Of an open one. */
  files: string[];
}

/** The fixes of a split campaign that are in no plan yet. */
export interface Queue {
  /** The digest of the plan with all of the campaign's fixes. */
  whole: string;
  /** The digest of the list of shares. */
  shares: string;
  scope: string;
  /** The packed numbers of the fixes that have left the queue. */
  taken: string;
  waiting: number;
  /** How many of the campaign's plans were finished when it was last looked at. */
  finished: number;
  /** Set while it waits for a time, and not only for its own plans. */
  isTimed?: boolean;
  /** When each plan was opened, in milliseconds. */
  opened: number[];
}

/** What the campaign's workflow is to do next. With no plan and no time, it is done. */
export interface Admission {
  plans: string[];
  /** When to look at the queue again, unless a plan ends first. */
  milliseconds?: number;
  /** Set while no plan is being written or verified, so that their workflows can be started afresh. */
  isQuiet?: boolean;
}

/** Added to a failure in a review's worktree, where no `setup` is set. */
export const NO_SETUP =
  "A review's worktree starts with nothing installed. If a command needs dependencies, run again with --setup, as in --setup 'npm ci'.";
