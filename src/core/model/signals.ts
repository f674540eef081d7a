// Bounds what is taken from signals, since anyone who reaches the server can send any amount of them.

// An activity's argument, and what is carried into the next run, must stay well under Temporal's 2 MB.
const BATCH_CHARACTERS = 500_000;
const BATCH_SIGNALS = 100;

/** A signal's statement and signature, or a short text in place of anything else. */
export function envelopeOf(signal: unknown): unknown {
  const { statement, signature } = Object(signal) as Record<string, unknown>;
  const envelope = { statement, signature };
  const isText = typeof statement === 'string' && typeof signature === 'string';
  return isText && JSON.stringify(envelope).length <= BATCH_CHARACTERS ? envelope : 'not a decision';
}

/** The oldest messages that fit in one payload. */
export function firstBatch(messages: readonly unknown[]): unknown[] {
  let characters = 0;
  return messages.slice(0, BATCH_SIGNALS).filter((message) => {
    characters += JSON.stringify(message).length;
    return characters <= BATCH_CHARACTERS;
  });
}
