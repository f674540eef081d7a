import type { Annotations } from '../../../core/index.ts';
import { taskIdsIn } from '../../../findings/specs/ticket.ts';
import {
  childrenOf,
  descendants,
  type MarkdownNode,
  parseMarkdown,
  rangeOf,
} from '../../../platform/parsers/markdown/parse.ts';
import { linesAt, type Remark } from './remark.ts';

const KEYS: Record<string, keyof Annotations> = {
  cause: 'cause',
  'root cause': 'cause',
  gap: 'gap',
  'spec gap': 'gap',
  spec: 'spec',
  'spec file': 'specFile',
  test: 'test',
  'test file': 'testFile',
  note: 'note',
};

const LINE = /^[`*]*(?::|#L|,?\s+\(?(?:lines?\s+|L))(\d+)(?:[-–]L?(\d+))?(?::\d+)?\)?/i;
const WORD = /`([^`\n]+?)(?=(?::|#L)\d|`)|[^\s`*()[\]<>"',:#;]+/g;

interface Location {
  path: string;
  line?: number;
  endLine?: number;
  /** The text without it, where the text began with it. */
  rest: string;
}

/** The first file that a text names; failing that, the first word that is written like a place in one. */
function locate(text: string, isFile: (written: string) => boolean): Location | undefined {
  let guess: Location | undefined;
  for (const match of text.matchAll(WORD)) {
    const path = (match[1] ?? match[0])
      .replace(/[.?!]+$/, '')
      .replaceAll('\\_', '_')
      .replaceAll('\\', '/');
    const after = text.slice(match.index + match[0].length);
    const [suffix = '', line, endLine] = LINE.exec(after.slice(0, 40)) ?? [];
    const leads = /^[\s`*[]*$/.test(text.slice(0, match.index));
    const exists = /[./]/.test(path) && isFile(path);
    if (!exists && (guess || !/\.\w+$/.test(path) || !(line || path.includes('/')))) continue;
    const rest = leads ? after.slice(suffix.length).replace(/^[`*]*(\]\([^)]*\))?\**[\s:—–-]*/, '') : text;
    const found = { path, line: Number(line) || undefined, endLine: Number(endLine) || undefined, rest: rest || text };
    // A place that leads the comment is its subject, even when misspelt.
    if (exists || leads) return found;
    guess = found;
  }
  return guess;
}

/** One finding for each item of a top-level list. Undefined when the text has no list. */
export function readComments(text: string, isFile: (written: string) => boolean): Remark[] | undefined {
  // The source and not the rendered text, in which `__tests__` would lose its underscores.
  const sourceOf = (node: MarkdownNode): string => text.slice(rangeOf(node).start, rangeOf(node).end);
  const remarkOf = (item: MarkdownNode, heading: string): Remark => {
    const annotations: Annotations = {};
    const sentences: string[] = [];
    let suggestion: string | undefined;
    for (const node of descendants(item)) {
      if (node.type === 'code' && node.lang === 'suggestion') suggestion = node.value;
      else if (node.type === 'code') sentences.push(node.value);
      for (const line of node.type === 'paragraph' ? sourceOf(node).split('\n') : []) {
        const [, name = '', value = ''] = /^[\s*]*([a-z ]+)\**:\**\s*(.+)/i.exec(line) ?? [];
        const key = sentences.length && Object.hasOwn(KEYS, name.toLowerCase()) && KEYS[name.toLowerCase()];
        if (key) annotations[key] = key.endsWith('File') ? value.replaceAll('`', '').trim() : value.trim();
        else sentences.push(line.trim().replace(/^\[ \] /, ''));
      }
    }
    // A reopened task takes no edit, so its executor is told of it.
    if (suggestion) annotations.note ??= `the reviewer suggests: ${suggestion}`;
    const said = sentences.join(' ').replace(/\s+/g, ' ');
    const own = locate(said, isFile);
    const [, under, underEnd] = /^(?:lines?\s+|L)(\d+)(?:[-–](\d+))?/i.exec(said) ?? [];
    const above = locate(heading, isFile);
    const { path = '', line, endLine } = own && (own.line || !above) ? own : (above ?? own ?? {});
    const first = line ?? (Number(under) || undefined);
    const place = first ? linesAt(first, endLine ?? (Number(underEnd) || undefined)) : undefined;
    const edits = place && suggestion !== undefined ? [{ place, text: suggestion }] : [];
    return {
      tool: 'review',
      rule: 'comment',
      severity: 'warn',
      message: own?.path === path ? own.rest : said,
      path,
      place,
      fixes: edits.length ? [{ safety: 'safe', title: "Take the reviewer's suggestion", edits }] : [],
      annotations,
      task: taskIdsIn(said)[0],
      wantsReopen: !path,
    };
  };

  let heading = '';
  let remarks: Remark[] | undefined;
  for (const node of childrenOf(parseMarkdown(text))) {
    if (node.type === 'heading') heading = sourceOf(node).replace(/^#+\s*/, '');
    if (node.type !== 'list') continue;
    remarks ??= [];
    for (const item of childrenOf(node)) {
      const isResolved = item.type === 'listItem' && item.checked;
      if (!isResolved && childrenOf(item).length) remarks.push(remarkOf(item, heading));
    }
  }
  return remarks;
}
