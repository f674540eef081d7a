import type { Range, Replacement } from '../../core/model/records.ts';
import type { Snapshot } from '../../platform/snapshot/snapshot.ts';
import type { Document, Documents } from './documents.ts';
import type { Gaps } from './gaps.ts';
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
