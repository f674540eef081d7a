import { canonicalHash, type FindingV1, type Settings } from '../../core/index.ts';
import { headCommit } from '../../platform/git/queries.ts';
import { repositoryOf } from '../../platform/identity/repository.ts';
import type { Ledger } from '../../platform/ledger/ledger.ts';
import type { AuditSettings } from './audit.ts';
import { baseCommit } from './revisions.ts';

const CACHE_KIND = 'repository-at-head';

export function auditSettingsOf(
  root: string,
  { since, ignored = [] }: NonNullable<Settings['docs']>,
  generated: Settings['generated'] = [],
): AuditSettings {
  return { base: baseCommit(root, since), ignored, generated };
}

export function provenanceOf(root: string, ledger: Ledger, settings: AuditSettings): FindingV1['provenance'] {
  const revision = headCommit(root) ?? 'working-tree';
  // Finding the first commit walks the whole history, which can take longer than the audit.
  let known = ledger.cache.get<{ revision: string; repository: string }>(CACHE_KIND, root);
  if (known?.revision !== revision) {
    known = { repository: repositoryOf(ledger, root), revision };
    ledger.cache.set(CACHE_KIND, root, known);
  }
  return { ...known, configurationHash: canonicalHash(settings) };
}
