// Turns the bytes of a file that a user brings into text.
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../errors.ts';

/** Reads UTF-8, or UTF-16 after its byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  const text = legacyHookDecode(bytes, 'utf-8');
  if (text.slice(0, 2).includes('\0'))
    throw new InputError('it holds zero bytes, as UTF-16 with no byte order mark does. Save it as UTF-8');
  return text;
}
