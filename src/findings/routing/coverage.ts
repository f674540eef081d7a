import type { Route } from '../../core/model/records.ts';
import type { Coverage } from '../../core/model/wire-shared.ts';
import { clip } from '../../core/words.ts';

/** Makes a routing visible where coverage is shown. */
export function policyCoverage(path: string, { routing, reason }: Route): Coverage {
  return {
    analyzer: 'finding-policy',
    scope: clip(path, 512),
    status: 'complete',
    reason: clip(`${routing}: ${reason}`, 1024),
  };
}
