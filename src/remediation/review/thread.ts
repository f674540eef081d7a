// Reads and writes a pull request's comments. What Remedy has said is kept in tags, so the forge is its only memory.
import type { Comment, Forge, PullRequest } from '../../platform/forges/forge.ts';
import type { ReviewRemote } from './remote.ts';

const TAGS = /^<!-- remedy ((?:\S+ )+)-->\s*$(?![\s\S])/m;

const tagsOf = ({ body }: Comment): string[] | undefined => TAGS.exec(body)?.[1]?.trim().split(' ');

export class Thread {
  private readonly remote: ReviewRemote;
  private readonly forge: Forge;
  readonly pull: Pick<PullRequest, 'number' | 'url'>;
  private loaded?: Promise<Comment[]>;
  private readonly writers = new Map<string, Promise<boolean>>();

  constructor(remote: ReviewRemote, forge: Forge, pull: Pick<PullRequest, 'number' | 'url'>) {
    this.remote = remote;
    this.forge = forge;
    this.pull = pull;
  }

  private comments(): Promise<Comment[]> {
    this.loaded ??= this.forge.comments(this.pull.number);
    return this.loaded;
  }

  canWrite(account: string): Promise<boolean> {
    return this.writers.getOrInsertComputed(account, () => this.forge.canWrite(account));
  }

  /** The comments that are not Remedy's, though a person may share its account. Those in reviews count too. */
  async ofPeople(): Promise<Comment[]> {
    const all = [...(await this.comments()), ...(await this.forge.commentsInReviews(this.pull.number))];
    return all.filter((comment) => !tagsOf(comment));
  }

  /** The tags of each comment of Remedy's. */
  async memory(): Promise<string[][]> {
    const memory: string[][] = [];
    for (const comment of await this.comments()) {
      const tags = tagsOf(comment);
      if (tags && (comment.author === (await this.remote.self()) || (await this.canWrite(comment.author))))
        memory.push(tags);
    }
    return memory;
  }

  async hasSaid(tag: string): Promise<boolean> {
    return (await this.memory()).some(([first]) => first === tag);
  }

  /** Comments once for each tag. False if that was done before. */
  async say(tag: string, text: string, ...more: string[]): Promise<boolean> {
    if (await this.hasSaid(tag)) return false;
    await this.forge.comment(this.pull.number, `${text}\n\n<!-- remedy ${[tag, ...more].join(' ')} -->`);
    return true;
  }
}
