import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** A file that a user brings, in UTF-8 or UTF-16. With no BOM, the zero byte of its first character tells which. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, bytes[0] === 0 ? 'utf-16be' : bytes[1] === 0 ? 'utf-16le' : 'utf-8');
}
