import { canonicalHash } from '../../core/hash.ts';
import type { FindingV1 } from '../../core/model/finding.ts';
import type { Settings } from '../../core/model/records.ts';
import { headCommit } from '../../platform/git/git.ts';
import { repositoryOf } from '../../platform/identity/repository.ts';
import type { Memos } from '../../platform/ledger/cache.ts';
import type { AuditSettings } from './audit.ts';
import { baseCommit } from './revisions.ts';

const MEMO = 'repository-at-head';

export function auditSettingsOf(
  root: string,
  { since, ignored = [] }: NonNullable<Settings['docs']>,
  generated: Settings['generated'] = [],
): AuditSettings {
  return { base: baseCommit(root, since), ignored, generated };
}

export function provenanceOf(root: string, memos: Memos, settings: AuditSettings): FindingV1['provenance'] {
  const revision = headCommit(root) ?? 'working-tree';
  // Finding the first commit walks the whole history, which can take longer than the audit.
  let known = memos.get<{ revision: string; repository: string }>(MEMO, root);
  if (known?.revision !== revision) {
    known = { repository: repositoryOf(memos, root), revision };
    memos.set(MEMO, root, known);
  }
  return { ...known, configurationHash: canonicalHash(settings) };
}
