import { sha256 } from '../contracts/hash.js';
import type { Marker } from '../contracts/review.js';

// With these a description stays under GitHub's 65,536 characters.
const MOST_KEYS = 5000;
const KEY_LENGTH = 8;

const MARKER = /^<!-- remedy share=([a-z0-9-]+) scope=(\w+)(?: findings=([\w+/]*))? -->\r?$/gm;

/** A finding's id, short enough for thousands to fit in a description. */
export const keyOfFinding = (id: string): string => Buffer.from(sha256(id), 'hex').toString('base64', 0, 6);

export function markerText({ share, scope, keys }: Marker): string {
  const findings = keys && keys.length <= MOST_KEYS ? ` findings=${keys.join('')}` : '';
  return `<!-- remedy share=${share} scope=${scope}${findings} -->`;
}

export function markerIn(body: string): Marker | undefined {
  const [, share, scope, findings] = [...body.matchAll(MARKER)].at(-1) ?? [];
  const keys = findings === undefined ? undefined : (findings.match(new RegExp(`.{${KEY_LENGTH}}`, 'g')) ?? []);
  return share && scope ? { share, scope, keys } : undefined;
}
