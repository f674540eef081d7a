import { canonicalHash, type OutcomeCounts, type SignedDecision } from '../../core/index.ts';
import type { Landing } from '../../platform/ledger/landings.ts';

/** All that is needed to check, with no ledger and no server, who approved which bytes. */
export interface AuditRecord {
  campaign: { id: string; repository: string; startedAt: string; state: string; outcomes: OutcomeCounts };
  /** Each version's header as the exact text that its digest is taken of. */
  plans: string[];
  /** By digest, in base64: findings, fixes, base files, journals, approvers and rejected targets. */
  blobs: Record<string, string>;
  /** The digests of the sheets of findings. */
  sheets: string[];
  approvals: (SignedDecision & { landing: string | null })[];
  rejections: SignedDecision[];
  landings: Omit<Landing, 'root'>[];
  events: unknown[];
}

/** The exported file. Its maker signs the record's digest, so that no part of it can change unnoticed. */
export interface AuditFile {
  type: 'remedy-audit';
  schemaVersion: 1;
  exportedBy: string;
  /** The allowed-signers line of the key that signed the file. */
  exporterKey: string;
  signature: string;
  record: AuditRecord;
}

/** What the exporter signs. It survives a store that orders keys in its own way. */
export const sealOf = (record: AuditRecord, exportedBy: string): string =>
  `Audit record ${canonicalHash(record)}, exported by ${exportedBy}`;
