// Hashes, and the canonical JSON that they are taken of.
import { hash } from 'node:crypto';

export const sha256 = (content: string | Uint8Array): string => hash('sha256', content, 'hex');

/** Compact JSON with object keys sorted at every depth. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, member: unknown) =>
    member && typeof member === 'object' && !Array.isArray(member)
      ? Object.fromEntries(Object.entries(member).sort(([a], [b]) => compareText(a, b)))
      : member,
  );
}

/** The `sha256-normalized-v1` hash of the wire contracts. */
export const canonicalHash = (value: unknown): string => sha256(canonicalJson(value));

/** Orders by code unit, so that no digest depends on a locale. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
