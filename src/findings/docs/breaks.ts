// What the parts of the documentation audit share and report.
import type { Coverage, Range, Replacement } from '../../core/index.ts';
import { compareText, counted, coverageOf, some } from '../../core/index.ts';
import type { Snapshot } from '../../platform/files/snapshot.ts';
import type { Document, Documents } from './documents.ts';
import type { History } from './history.ts';

/** A reference that no longer holds. Offsets are those of the document's outline. */
export interface Break extends Range {
  document: Document;
  kind: 'link' | 'path' | 'script' | 'export';
  /** What is wrong. It names no revision or line, since it is part of the finding's identity. */
  claim: string;
  /** The file that is gone, or that held the heading, script or export. */
  target: string;
  /** What the reference could now be. With one, `edits` puts it there. */
  candidates: string[];
  edits: Replacement[];
  /** Set where the reference still resolves, but no longer to one thing. */
  resolves?: true;
  /** Why the text may mean something else. */
  doubt?: string;
}

/** What the parts of one audit share. */
export interface AuditContext {
  snapshot: Snapshot;
  documents: Documents;
  /** Read on first use: an audit that finds nothing needs none. */
  history(): History;
  /** A longer one, where the audit is to search that far. */
  farHistory(): History | undefined;
  gaps: Gaps;
  isGenerated(path: string): boolean;
}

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
          const status = scope === '.' ? 'not-analyzed' : 'partial';
          return coverageOf(ANALYZER, scope, `${reason}${count}: ${some([...examples], 3)}`, status);
        }),
      );
  }
}
