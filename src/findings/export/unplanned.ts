// Findings that a read-only command shows, outside any campaign.
import { canonicalHash, type FileFindings, type FindingV1, sha256 } from '../../core/index.ts';
import { pathsOf } from '../../plans/render.ts';
import { WritableFiles } from '../../platform/files/tree.ts';
import { headCommit } from '../../platform/git/queries.ts';
import { repositoryOf } from '../../platform/identity/repository.ts';
import type { Ledger } from '../../platform/ledger/ledger.ts';
import { type CandidateFile, candidatesOf } from '../import/candidates.ts';
import { ReportFiles } from '../import/report-files.ts';
import type { ReportedFinding } from '../reports/report.ts';
import { findingV1, remediationV1, type ShownRemediation } from './wire.ts';

/** Findings that Remedy has just made about the checkout, with the ids that a campaign would give them. */
export function candidatesIn(root: string, findings: ReportedFinding[]): CandidateFile[] {
  const report = { findings };
  return candidatesOf(report, new ReportFiles(report, { directory: root, justMade: true }, new WritableFiles(root)));
}

/** A file's findings as the ledger would hold them. `keep` stores the bytes that they address, and returns their digest. */
export function fileFindingsOf(file: CandidateFile, keep: (bytes: Buffer) => string): FileFindings {
  const { path, seen, files, candidates } = file;
  const findings = candidates.map(({ finding }) => finding);
  const edited = findings.flatMap(({ remediations }) => remediations.flatMap(pathsOf));
  const bases = [...new Set([...(seen ? [path] : []), ...edited])].map((base): FileFindings['bases'][number] => {
    const bytes = files.bytesAt(base);
    return [base, bytes && keep(bytes)];
  });
  return { path, bases, findings };
}

export type Records = { reported: ReportedFinding; finding: FindingV1; remediation(): ShownRemediation | undefined };

/** The same findings as V1 records. */
export function recordsOf(ledger: Ledger, root: string, findings: ReportedFinding[]): Records[] {
  if (!findings.length) return [];
  const intake = { commit: headCommit(root), configurationHash: canonicalHash(null) };
  const campaign = { repository: repositoryOf(ledger, root), intake };
  const digests = new Map<Buffer, string>();
  const kept = new Map<string, Buffer>();
  const keep = (bytes: Buffer): string => {
    const digest = digests.get(bytes) ?? sha256(bytes);
    digests.set(bytes, digest);
    kept.set(digest, bytes);
    return digest;
  };
  const blobs = { get: (digest: string): Buffer => kept.get(digest) as Buffer };
  return candidatesIn(root, findings).flatMap((file) => {
    const fileFindings = fileFindingsOf(file, keep);
    return file.candidates.map(({ finding, reported }) => ({
      reported,
      finding: findingV1(campaign, fileFindings, finding),
      remediation: () =>
        finding.remediations[0] &&
        remediationV1({ blobs, campaign, fileFindings, finding }, finding.remediations[0], { status: 'proposed' }),
    }));
  });
}
