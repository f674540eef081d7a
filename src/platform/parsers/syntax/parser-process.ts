// Parses what its parent sends. It is a process of its own because deep nesting crashes a native parser.
import type { Source } from './dialects.ts';
import { firstFault } from './parsers.ts';

process.on('message', async (sources: Source[]) => {
  const faults = [];
  for (const source of sources) faults.push(await firstFault(source));
  process.send?.(faults);
});
