// The ledger's records in their V1 shapes.
import type { IntakeSummary, Remediation, RemediationStatus } from '../../core/index.ts';
import { canonicalHash, clip, compareText, Haystack, NO_BYTES, revisionOf } from '../../core/index.ts';
import type { FileFindings, FileOperation, FileState, Finding, FindingInFile } from '../../core/model/records.ts';
import type { EditV1, FindingV1, RemediationV1 } from '../../core/model/wire.ts';

import { describeRegion } from '../../core/text/locate.ts';
import { unifiedDiff } from '../../core/text/unified-diff.ts';
import { NEW_FILE_MODE, pathsOf, render } from '../../plans/render.ts';
import { assertionKey, evidenceHashOf } from '../../platform/identity/finding-id.ts';
import type { Blobs } from '../../platform/ledger/blobs.ts';
import type { Campaign } from '../../platform/ledger/campaigns.ts';
import { policyCoverage } from '../routing/router.ts';

/** What a record says of its origin. A finding outside any campaign has this much, too. */
type Provenance = Pick<Campaign, 'repository'> & { intake: Pick<IntakeSummary, 'commit' | 'configurationHash'> | null };

export function findingV1(campaign: Provenance, fileFindings: FileFindings, finding: Finding): FindingV1 {
  const { record, route } = finding;
  const routed = route && { routing: route.routing, generator: route.generator && clip(route.generator, 512) };
  if (record) return { ...record, ...routed };
  const { id, tool, rule, path, line, message, severity, evidence } = finding;
  const document = clip(path, 512) || '.';
  const at = Math.max(1, line);
  const contentHash = fileFindings.bases.find(([base]) => base === path)?.[1] ?? undefined;
  return {
    type: 'finding',
    schemaVersion: 1,
    id,
    category: clip(rule, 128) || 'unnamed',
    assertion: { document, key: assertionKey(finding) || 'unnamed' },
    evidenceHash: evidenceHashOf(finding),
    status: finding.status ?? 'confirmed',
    layer: 'L0',
    confidence: 1,
    severity,
    entities: [clip(`file:${path}`, 256), clip(`tool:${tool}`, 256)],
    evidence: [
      { source: 'code', path: document, lineStart: at, lineEnd: at, contentHash, context: evidence.line },
      { source: 'derived', path: document, context: clip(message, 1024) },
    ],
    routing: 'proposed',
    ...routed,
    coverage: route ? [policyCoverage(path, route)] : [],
    provenance: {
      repository: campaign.repository,
      revision: campaign.intake?.commit ?? revisionOf(fileFindings.bases),
      configurationHash: configurationHashOf(campaign),
    },
  };
}

const configurationHashOf = (campaign: Provenance): string => campaign.intake?.configurationHash ?? canonicalHash(null);

/** What has happened to a remediation since it was proposed. */
export interface RemediationProgress {
  status: RemediationStatus;
  approvedBy?: string;
  revalidation?: { fromRevision: string; toRevision: string };
}

/** RemediationV1 has no place for creating, deleting or renaming a file, so a remediation that does has one more key. */
export type ShownRemediation = RemediationV1 & { operations?: FileOperation[] };

export function remediationV1(
  { blobs, campaign, fileFindings, finding }: FindingInFile & { blobs: Pick<Blobs, 'get'>; campaign: Provenance },
  remediation: Remediation,
  { status, approvedBy, revalidation: moved }: RemediationProgress,
): ShownRemediation {
  const paths = pathsOf(remediation);
  const bases = fileFindings.bases.filter(([path]) => paths.includes(path)).sort(([a], [b]) => compareText(a, b));
  const stateOf = (digest: string): FileState => ({ bytes: blobs.get(digest), mode: NEW_FILE_MODE });
  const files = new Map(bases.map(([path, digest]) => [path, digest ? stateOf(digest) : null]));
  const haystacks = new Map<string, Haystack>();
  const edits = remediation.edits.map((edit): EditV1 => {
    const file = haystacks.getOrInsertComputed(edit.path, () => new Haystack(files.get(edit.path)?.bytes ?? NO_BYTES));
    const lineStart = file.lines.indexAt(edit.start) + 1;
    const lineEnd = file.lines.indexAt(Math.max(edit.start, edit.end - 1)) + 1;
    return { path: edit.path, ...describeRegion(file, edit), replacement: edit.text, lineStart, lineEnd };
  });
  const diff = render({ files, fixes: [{ ...remediation, n: 0 }] }, new Set([0]))
    .map(unifiedDiff)
    .join('');

  const findingId = finding.id;
  const evidenceHash = evidenceHashOf(finding);
  const configurationHash = configurationHashOf(campaign);
  const baseRevision = revisionOf(bases);
  const artifactHash = canonicalHash({ findingId, evidenceHash, edits, diff });
  const binding = { revision: baseRevision, evidenceHash, configurationHash, artifactHash };
  const revalidation = moved && { ...moved, evidenceHash, configurationHash };
  const bound = { id: remediation.id, findingId, evidenceHash, edits, baseRevision, configurationHash, binding };
  return {
    type: 'remediation',
    schemaVersion: 1,
    ...bound,
    regionHashAlgo: 'sha256-bytes-v1',
    coordinates: 'utf8-byte-half-open-v1',
    diff,
    status,
    revalidation,
    approval: approvedBy
      ? { by: approvedBy, bindingHash: canonicalHash({ ...bound, revalidation: revalidation ?? null }) }
      : undefined,
    operations: remediation.operations,
  };
}
