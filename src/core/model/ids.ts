// Shortens and matches the ids and tokens that people type.
import { canonicalHash } from '../hash.ts';

/** An id may be shortened to this many characters after its kind. */
const SHORTEST_ID = 8;
const SHOWN_ID = 10;
const TOKEN_DIGITS = 20;

const KINDS = ['finding:', 'remediation-'];

function bareId(id: string): string {
  for (const kind of KINDS) if (id.startsWith(kind)) return id.slice(kind.length);
  return id;
}

/** What every way of typing an id has in common. */
export const idPrefix = (id: string): string => bareId(id).slice(0, SHORTEST_ID);

/** Whether `typed` is the id or enough of its beginning, with or without its kind. */
export function idMatches(id: string, typed: string): boolean {
  if (id === typed) return true;
  return bareId(typed).length >= SHORTEST_ID && (id.startsWith(typed) || bareId(id).startsWith(typed));
}

export const shortId = (id: string): string =>
  /^(finding:|remediation-)[0-9a-f]{32,}$/.test(id) ? id.slice(0, id.length - bareId(id).length + SHOWN_ID) : id;

export const tokenOf = ({ name, digest }: { name: string; digest: string }): string =>
  `${name}@${digest.slice(0, TOKEN_DIGITS)}`;

export const PLAN_TOKEN = new RegExp(`^c[0-9a-f]{10}(-[^@]*)?@[0-9a-f]{${TOKEN_DIGITS}}$`);

export const planNameOf = (token: string): string => token.replace(/@[^@]*$/, '');

/** The key of the event that refuses a signal. A forged copy of a decision has another key than the real one. */
export const refusalKey = (plan: string, signal: unknown): string => `refused ${canonicalHash([plan, signal])}`;
