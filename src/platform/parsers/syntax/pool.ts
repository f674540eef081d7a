// Shares files out among the parser processes, and remembers their answers.
import os from 'node:os';
import path from 'node:path';
import { SetupError, sha256 } from '../../../core/index.ts';
import { callParser } from '../host.ts';
import type { Source, SyntaxFault } from './dialects.ts';

type Faults = (SyntaxFault | undefined)[];

const BATCH_BYTES = 1 << 19;
const MOST_PROCESSES = 4;

const MOST_REMEMBERED = 100_000;

// Rounds, the offer and the approval ask about the same bytes.
const faultless = new Set<string>();

async function parseBatch(sources: readonly Source[]): Promise<Faults> {
  const faults = await callParser('syntaxFaults', sources);
  if (faults) return faults;
  if (sources.length > 1) {
    const half = sources.length >> 1;
    return [...(await parseBatch(sources.slice(0, half))), ...(await parseBatch(sources.slice(half)))];
  }
  // A parser that cannot even start must not pass for one that the old file defeats too.
  if (
    !(await callParser(
      'syntaxFaults',
      sources.map((source) => ({ ...source, bytes: new Uint8Array() })),
    ))
  )
    throw new SetupError(`The parser for ${sources[0]?.path} does not run on this machine. Install Remedy again`);
  return [{ message: 'the parser gave up on it', line: 1 }];
}

const keyOf = (source: Source): string => source.dialect + typeOf(source.path) + sha256(source.bytes);

/** `a.d.ts` is read by other rules than `a.ts`. */
const typeOf = (file: string): string => path.basename(file).replace(/^[^.]*/, '');

/** The first syntax error of each source, in order. */
export async function parseAll(sources: readonly Source[]): Promise<Faults> {
  if (faultless.size > MOST_REMEMBERED) faultless.clear();
  const faults: Faults = sources.map(() => undefined);
  const queue = sources.entries();
  const nextBatch = (): { index: number; key: string; source: Source }[] => {
    const batch = [];
    for (let room = BATCH_BYTES; room > 0; ) {
      const { done, value } = queue.next();
      if (done) break;
      const [index, source] = value;
      const key = keyOf(source);
      if (faultless.has(key)) continue;
      batch.push({ index, key, source });
      room -= source.bytes.length;
    }
    return batch;
  };
  const work = async (): Promise<void> => {
    for (let batch = nextBatch(); batch.length; batch = nextBatch()) {
      const found = await parseBatch(batch.map(({ source }) => source));
      batch.forEach(({ index, key }, at) => {
        faults[index] = found[at];
        if (!found[at]) faultless.add(key);
      });
    }
  };
  await Promise.all(Array.from({ length: Math.min(os.availableParallelism(), MOST_PROCESSES) }, work));
  return faults;
}
