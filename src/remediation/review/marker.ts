import type { Marker } from '../../core/model/review.ts';
import { keysIn, MOST_KEYS } from './keys.ts';

const MARKER = /^<!-- remedy share=([a-z0-9-]+) scope=(\w+)(?: findings=([\w+/]*))? -->\r?$/gm;

export function markerText({ share, scope, keys }: Marker): string {
  const findings = keys && keys.length <= MOST_KEYS ? ` findings=${keys.join('')}` : '';
  return `<!-- remedy share=${share} scope=${scope}${findings} -->`;
}

export function markerIn(body: string): Marker | undefined {
  const [, share, scope, findings] = [...body.matchAll(MARKER)].at(-1) ?? [];
  return share && scope ? { share, scope, keys: findings === undefined ? undefined : keysIn(findings) } : undefined;
}
