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
export interface ReviewTarget {
  defaultBranch: string;
  forge?: ForgeAddress & { remote: string };
  /** Set while the default branch was last seen to be out of reach without a person's approval. */
  isProtected: boolean;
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
export interface BranchBuild {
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

/** `left` means that the pull request stays open on the forge, for a later run to find. */
export type ReviewEnd = 'merged' | 'closed' | 'withdrawn' | 'left';

interface Opened {
  /** What is on the branch. */
  published: BranchBuild;
  pull?: { number: number; url: string };
  openedAt?: string;
}

/** How far a review has come. `merge.by` is set once a person is known to have accepted the merge. */
export type ReviewState =
  | { state: 'unopened'; published?: undefined; pull?: undefined; openedAt?: undefined; merge?: undefined }
  | ({ state: 'open'; merge?: undefined } & Opened)
  | ({ state: 'merged'; merge: { commit: string; by?: string } } & Opened);

export interface ReviewRecord extends Marker {
  plan: string;
  campaign: string;
  label: string;
  branch: string;
  /** False while it only waits for its reviewers or its next poll. */
  busy: boolean;
  /** A build that is not yet on the branch. */
  pending?: BranchBuild;
  /** The comment that asked for a new build, until there is one. */
  request?: string;
  /** The pull request's `activity` when its comments were last read. */
  seen?: string;
  /** Why it waits, where that is not simply for its reviewers. */
  problem?: string;
  /** Set when the problem is that something failed, and not that a person is needed. */
  hasFailed?: boolean;
  end?: ReviewEnd;
}

/** A plan that is reviewed on a branch and not in the checkout. */
export type Review = ReviewRecord & ReviewState;

/** A campaign's worktree, and the plan that has made it ready. All is absent while it is being changed. */
export type Worktree = { commit?: string; setup?: string; holder?: string };

/** What a look at a branch that may be built has found. */
export interface BranchFacts {
  /** No fix of the plan is left. */
  isEmpty: boolean;
  isPaused: boolean;
  /** A digest of all that a build depends on. */
  buildKey: string;
}

export interface OpenReviewFacts extends BranchFacts {
  /** The branch ends in a commit of Remedy's. */
  isOwn: boolean;
  isOutOfDate: boolean;
  head: string;
  /** These three are in milliseconds. A review that someone has reopened after its expiry does not expire again. */
  openedAt: number;
  remindAfter?: number;
  expireAfter?: number;
}

/** What one look at a review has found. `merging` means that the forge has yet to name the merge's commit. */
export type ReviewFacts =
  | { state: 'ended' | 'unpublished' | 'merging' | 'closed' }
  | ({ state: 'unopened' } & BranchFacts)
  | ({ state: 'open' } & OpenReviewFacts)
  | { state: 'merged'; isAccepted: boolean };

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
  /** How many of the campaign's plans were finished when shares were last opened. Absent before the first time. */
  finished?: number;
  /** Set while it waits for a time, and not only for its own plans. */
  isTimed?: boolean;
  /** When each plan was opened, in milliseconds. */
  opened: number[];
}

/** Added to a failure in a review's worktree, where no `setup` is set. */
export const NO_SETUP =
  "A review's worktree starts with nothing installed. If a command needs dependencies, run again with --setup, as in --setup 'npm ci'.";
