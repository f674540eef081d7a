// Reads and adds the comment in which a source file names its tasks.
import path from 'node:path';
import { Page, type TextEdit } from './page.ts';
import { taskIdsIn } from './ticket.ts';

const HEADER_LINES = 20;
const HEADER_BYTES = 8192;
const TAGS = ['file', 'consumers', 'tasks'] as const;
type Tag = (typeof TAGS)[number];

const HASH_COMMENTS = /\.(sh|py|rb)$/;
const SLASH_COMMENTS = /\.([cm]?[jt]sx?|go|rs|java|kt|swift|cs|[ch](pp)?|cc)$/;

/** Whether a file's leading comment can name its owners. */
export const hasHeader = (file: string): boolean => SLASH_COMMENTS.test(file) || HASH_COMMENTS.test(file);

/** Whether a file must have a header once it has changed. */
export const isSource = (file: string): boolean => /\.([cm]?[jt]sx?|sh|go)$/.test(file);

export const isTestFile = (file: string): boolean =>
  /(^|\/)(tests?|__tests__|__snapshots__|testdata)\/|[._](test|spec)\.(?!md$)\w+$|(^|\/)test_\w+\.py$/.test(file);

/** The tags in a source file's leading comment. Further down, `@tasks:` is only text. */
export class Header {
  readonly page: Page;
  readonly tags = new Map<Tag, Page['lines'][number]>();

  constructor(file: string, bytes: Buffer) {
    this.page = new Page(file, bytes.toString('utf8', 0, HEADER_BYTES));
    for (const line of this.page.lines.slice(0, HEADER_LINES)) {
      if (!/^\s*($|\/\/|\/?\*|#)/.test(line.text)) break;
      const tag = /^[\s/*#]*@(file|consumers|tasks):/.exec(line.text)?.[1] as Tag | undefined;
      if (tag && !this.tags.has(tag)) this.tags.set(tag, line);
    }
  }

  get owners(): string[] {
    return taskIdsIn(this.tags.get('tasks')?.text ?? '');
  }

  get missing(): Tag[] {
    return TAGS.filter((tag) => !this.tags.has(tag));
  }

  /** Adds the missing tags with what is known: the file's name, and the tasks whose tickets name it. */
  completion(tasks: readonly string[]): TextEdit {
    const { page } = this;
    const values = { file: path.basename(page.path), consumers: 'N/A', tasks: tasks.join(', ') || 'N/A' };
    const marker = HASH_COMMENTS.test(page.path) ? '#' : '//';
    const lines = this.missing.map((tag) => `${marker} @${tag}: ${values[tag].replace(/\p{Cc}/gu, '?')}`);
    const first = page.lines[0] as Page['lines'][number];
    const after = [...this.tags.values()].findLast(({ text }) => text.startsWith(marker));
    if (after) return page.insertAfter(after, lines);
    return first.text.startsWith('#!') ? page.insertAfter(first, lines) : page.insertBefore(first, lines);
  }
}
