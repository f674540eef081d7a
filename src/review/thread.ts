import { getOrAdd } from '../contracts/collections.js';
import type { Comment, Forge, PullRequest } from '../forges/forge.js';
import type { Stage } from './stage.js';

const TAGS = /^<!-- remedy ((?:\S+ )+)-->\s*$(?![\s\S])/m;

const tagsOf = ({ body }: Comment): string[] | undefined => TAGS.exec(body)?.[1]?.trim().split(' ');

/** A pull request's comments, for one step. What Remedy has said is kept in tags, so the forge is its only memory. */
export class Thread {
  private loaded?: Promise<Comment[]>;
  private readonly writers = new Map<string, Promise<boolean>>();

  constructor(
    private readonly stage: Stage,
    private readonly forge: Forge,
    readonly pull: Pick<PullRequest, 'number' | 'url'>,
  ) {}

  private comments(): Promise<Comment[]> {
    this.loaded ??= this.forge.comments(this.pull.number);
    return this.loaded;
  }

  canWrite(account: string): Promise<boolean> {
    return getOrAdd(this.writers, account, () => this.forge.canWrite(account));
  }

  /** The comments that are not Remedy's, though a person may share its account. */
  async ofPeople(): Promise<Comment[]> {
    return (await this.comments()).filter((comment) => !tagsOf(comment));
  }

  /** The tags of the comment of Remedy's that begins with this one. */
  async said(tag: string): Promise<string[] | undefined> {
    for (const comment of await this.comments()) {
      const [first, ...rest] = tagsOf(comment) ?? [];
      if (first === tag && (comment.author === (await this.stage.self()) || (await this.canWrite(comment.author))))
        return rest;
    }
    return undefined;
  }

  /** Comments once for each tag. False if that was done before. */
  async say(tag: string, text: string, ...more: string[]): Promise<boolean> {
    if (await this.said(tag)) return false;
    await this.forge.comment(this.pull.number, `${text}\n\n<!-- remedy ${[tag, ...more].join(' ')} -->`);
    return true;
  }
}
