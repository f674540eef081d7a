// Finds secrets in text, and leaves them out of messages.
import { PLAN_TOKEN, type Range } from '../../core/index.ts';

/** Each kind with the shape of its value. Only shapes that ordinary code does not have, since a match vetoes a fix. */
const TOKENS: readonly (readonly [kind: string, shape: RegExp])[] = [
  ['an AWS access key', /A[KS]IA[A-Z0-9]{16}\b/],
  ['a GitHub token', /gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\w{50,255}/],
  ['a GitLab token', /glpat-[\w-]{20,255}/],
  ['a Slack token', /xox[abeprs]-\d[\w-]{18,255}/],
  ['a Stripe key', /[sr]k_live_[A-Za-z0-9]{20,255}/],
  ['a Google API key', /AIza[\w-]{35}/],
  ['an npm token', /npm_[A-Za-z0-9]{36}\b/],
  ['a PyPI token', /pypi-AgE[\w-]{50,500}/],
  ['an API key', /sk-(?:(?:proj|ant|svcacct)-[\w-]{32,255}|[A-Za-z0-9]{32,255})/],
];
const TOKEN = `\\b(?:${TOKENS.map(([, shape]) => shape.source).join('|')})`;
// The header alone is common in code that reads keys.
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[nr]|["'+]){1,40}[A-Za-z0-9+/]{16,}/
  .source;
const ASSIGNED =
  /(?:secret|password|passwd|token|api_?key|access_?key|private_?key)(?:_?key)?["'`\]]{0,2}\s{0,40}(?::=|=>|[:=])\s{0,40}["'`]([\w+/=!@#%&*-]{16,200})["'`]/gi;
const IN_URL = /:\/\/[\w.-]{1,64}:([\w+=!%*.-]{12,200})@/g;
const SHAPED = new RegExp(`${TOKEN}|${PRIVATE_KEY}`, 'g');

/** Generated values switch between digits and the two cases all along. Words and placeholders do not. */
function looksGenerated(value: string): boolean {
  // An exported audit record holds these under the key `token`.
  if (PLAN_TOKEN.test(value)) return false;
  const runs = value.match(/\d+|[A-Z]+[a-z]*|[a-z]+/g) ?? [];
  return /\d/.test(value) && new Set(value).size >= 10 && runs.length >= value.length / 3.5;
}

export interface Secret extends Range {
  kind: string;
}

/** The secrets in a text. Offsets count its characters. */
export function secretsIn(text: string): Secret[] {
  const found: Secret[] = [];
  for (const { 0: value, index: start } of text.matchAll(SHAPED)) {
    const kind = value.startsWith('-') ? 'a private key' : TOKENS.find(([, shape]) => shape.test(value))?.[0];
    found.push({ kind: kind ?? 'a token', start, end: start + value.length });
  }
  const known = new Set(found.map(({ start }) => start));
  for (const pattern of [ASSIGNED, IN_URL]) {
    for (const { 0: whole, 1: value = '', index } of text.matchAll(pattern)) {
      const end = index + whole.length - 1;
      const start = end - value.length;
      if (!known.has(start) && looksGenerated(value)) found.push({ kind: 'a password or key', start, end });
    }
  }
  return found.sort((a, b) => a.start - b.start);
}

/** A message, which may quote source text, with its secrets left out. */
export function redact(text: string): string {
  const hide = (rest: string, { start, end }: Secret): string => `${rest.slice(0, start)}[secret]${rest.slice(end)}`;
  return secretsIn(text).reduceRight(hide, text);
}
