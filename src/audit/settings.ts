import type { Config } from '../contracts/config.js';
import type { FindingV1 } from '../contracts/finding.js';
import { canonicalHash } from '../contracts/hash.js';
import { repositoryIdOf } from '../identity/repository.js';
import type { Ledger } from '../ledger/ledger.js';
import { headCommit } from '../workspace/git.js';
import type { AuditSettings } from './audit.js';
import { baseCommit } from './revisions.js';

export function auditSettingsOf(root: string, { since, ignoreDocs = [], generated = [] }: Config): AuditSettings {
  return { base: baseCommit(root, since), ignored: ignoreDocs, generated };
}

export function provenanceOf(root: string, ledger: Ledger, settings: AuditSettings): FindingV1['provenance'] {
  const head = headCommit(root);
  // Finding the first commit walks the whole history, which can take longer than the audit.
  const known = ledger.memos.get<{ head?: string; id: string }>('repository', root);
  const repository = known && known.head === head ? known.id : repositoryIdOf(root);
  if (known?.head !== head) ledger.memos.set('repository', root, { head, id: repository });
  return { repository, revision: head ?? 'working-tree', configurationHash: canonicalHash(settings) };
}
