import { compareText } from '../../core/hash.ts';
import type { Coverage } from '../../core/model/wire-shared.ts';
import { clip, counted, some } from '../../core/words.ts';

export const ANALYZER = 'remedy-audit';

/** What an audit could not analyse. */
export class Gaps {
  private readonly gaps = new Map<string, Map<string, Set<string>>>();

  add(scope: string, reason: string, example: string): void {
    const reasons = this.gaps.getOrInsertComputed(scope, () => new Map<string, Set<string>>());
    reasons.getOrInsertComputed(reason, () => new Set<string>()).add(example);
  }

  /** One entry for each file and reason. The scope `.` is the repository. */
  toCoverage(): Coverage[] {
    return [...this.gaps]
      .sort(([a], [b]) => compareText(a, b))
      .flatMap(([scope, reasons]) =>
        [...reasons].map(([reason, examples]): Coverage => {
          const count = examples.size > 1 ? ` (${counted(examples.size, 'case')})` : '';
          return {
            analyzer: ANALYZER,
            scope: clip(scope, 512),
            status: scope === '.' ? 'not-analyzed' : 'partial',
            reason: clip(`${reason}${count}: ${some([...examples], 3)}`, 1024),
          };
        }),
      );
  }
}
