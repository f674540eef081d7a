// Writes and reads the hidden marker in which a pull request lists its findings.
import { type Finding, type Marker, sha256 } from '../../core/index.ts';

const LIKENESS_LENGTH = 6;
const KEY_LENGTH = 10;

/** With these a description or a comment stays under GitHub's 65,536 characters. */
export const MOST_KEYS = 4000;

const digestOf = (text: string): string => Buffer.from(sha256(text), 'hex').toString('base64');
const likenessOf = (key: string): string => key.slice(0, LIKENESS_LENGTH);

/**
 * Names a finding, or one of its corrections, so briefly that a forge can hold thousands. It begins with the finding's
 * likeness, which stays when another fix rewrites its line, and with that its id.
 */
export function keyOf({ path, rule, evidence, id: own }: Finding, id = own): string {
  return (likenessOf(digestOf(JSON.stringify([path, rule, evidence.message]))) + digestOf(id)).slice(0, KEY_LENGTH);
}

export const keysIn = (joined: string): string[] => joined.match(new RegExp(`.{${KEY_LENGTH}}`, 'g')) ?? [];

/** Finds what keys name among the findings of one scan. */
export class KeyIndex<T extends { key: string }> {
  private readonly byKey: Map<string, T[]>;
  private readonly byLikeness: Map<string, T[]>;

  constructor(entries: readonly T[]) {
    this.byKey = Map.groupBy(entries, ({ key }) => key);
    this.byLikeness = Map.groupBy(entries, ({ key }) => likenessOf(key));
  }

  named(keys: readonly string[]): T[] {
    return keys.flatMap((key) => this.byKey.get(key) ?? []);
  }

  /** A key that names nothing any more may be any of those that are like it. */
  namedOrAlike(keys: readonly string[]): T[] {
    const lost = new Set(keys.filter((key) => !this.byKey.has(key)).map(likenessOf));
    return [...new Set([...this.named(keys), ...[...lost].flatMap((like) => this.byLikeness.get(like) ?? [])])];
  }
}

const MARKER = /^<!-- remedy share=([a-z0-9-]+) scope=(\w+)(?: findings=([\w+/]*))? -->\r?$/gm;

export function markerText({ share, scope, keys }: Marker): string {
  const findings = keys && keys.length <= MOST_KEYS ? ` findings=${keys.join('')}` : '';
  return `<!-- remedy share=${share} scope=${scope}${findings} -->`;
}

export function markerIn(body: string): Marker | undefined {
  const [, share, scope, findings] = [...body.matchAll(MARKER)].at(-1) ?? [];
  return share && scope ? { share, scope, keys: findings === undefined ? undefined : keysIn(findings) } : undefined;
}
