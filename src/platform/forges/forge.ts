// The interface of a forge, such as GitHub or Gitea.
import { PassingFault } from '../../core/index.ts';

export interface PullRequest {
  number: number;
  url: string;
  state: 'open' | 'merged' | 'closed';
  branch: string;
  /** The branch that it would be merged into. */
  target: string;
  head: string;
  mergeCommit?: string;
  author: string;
  body: string;
  comments: number;
  /** Changes whenever someone comments or reviews. */
  activity: string;
  createdAt: string;
}

export interface Comment {
  /** Its anchor on the pull request's page. */
  id: string;
  author: string;
  body: string;
}

/** One account's last word on a pull request. */
export type ReviewerDecision = { by: string; isBot: boolean; approves: boolean; commit: string };

export type Description = { title: string; body: string };

/** One repository on a forge. */
export interface Forge {
  /** The account that the token belongs to. */
  self(): Promise<string>;
  defaultBranch(): Promise<string>;
  /** Whether a pull request needs an approving review to be merged into the branch. */
  requiresReview(branch: string): Promise<boolean>;
  canWrite(account: string): Promise<boolean>;
  /** Pull requests in any state from this repository's own branches with the prefix. */
  pullRequests(prefix: string): Promise<PullRequest[]>;
  pullRequest(number: number): Promise<PullRequest>;
  open(branch: string, target: string, description: Description): Promise<PullRequest>;
  edit(number: number, changes: Partial<Description & { state: 'closed' }>): Promise<void>;
  reviewerDecisions(number: number): Promise<ReviewerDecision[]>;
  comments(number: number): Promise<Comment[]>;
  /** The text of each review, and the comments on lines. */
  commentsInReviews(number: number): Promise<Comment[]>;
  comment(number: number, body: string): Promise<void>;
}

export interface ForgeAccess {
  /** The API's root. */
  api: string;
  owner: string;
  repo: string;
  token: string;
}

/** The forge did not answer, or refused. It may do better later. */
export class ForgeError extends PassingFault {
  readonly status?: number;

  constructor(message: string, status?: number) {
    super(message);
    this.status = status;
  }
}

/** Undefined for what does not exist, or may not be seen with this token. */
export function unlessHidden<T>(request: Promise<T>): Promise<T | undefined> {
  return request.catch((error: unknown) => {
    if (error instanceof ForgeError && (error.status === 403 || error.status === 404)) return undefined;
    throw error;
  });
}
