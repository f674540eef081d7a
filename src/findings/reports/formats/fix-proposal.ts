// doc-bridge's FixProposalV1: whole files, before and after.
import { z } from 'zod';
import { canonicalHash, splitLines } from '../../../core/index.ts';
import { differences } from '../../../core/text/list-diff.ts';
import { hasKeys, parseWhole } from '../json.ts';
import type { Hunk, Reader, ReportedEdit, ReportedFinding, ReportedFix } from '../report.ts';

const TOOL = 'doc-bridge';
const MOST_CHANGED_LINES = 2000;

const fileText = z.string().max(100_000);
const ProposalSchema = z.object({
  schemaVersion: z.literal(1),
  proposalId: z.string(),
  affectedFiles: z.array(z.object({ path: z.string(), contentHash: z.string() })).max(256),
  changes: z
    .array(z.object({ path: z.string(), before: fileText, after: fileText }))
    .max(256)
    .default([]),
  postconditions: z.array(z.string()).default([]),
  status: z.enum(['proposed', 'approved', 'rejected', 'stale', 'applied', 'failed']),
});
type Proposal = z.infer<typeof ProposalSchema>;

/** Only the lines that differ are edited, so that a generated block which stays the same is not touched. */
function editsBetween(before: string, after: string): ReportedEdit[] {
  const hunk: Hunk = { text: before, index: 0, hasContext: true, atStart: true, atEnd: true };
  const old = splitLines(before);
  const next = splitLines(after);
  return differences(old, next, MOST_CHANGED_LINES).map(({ from, to, newFrom, newTo }) => ({
    place: { kind: 'hunk', hunk, from, to },
    text: next.slice(newFrom, newTo).join(''),
  }));
}

/** A proposal's status can withdraw it, but never approves it: only a signed decision does. */
function findingsOf({ proposalId, affectedFiles, changes, postconditions, status }: Proposal): ReportedFinding[] {
  const message = postconditions[0] ? `${proposalId}: ${postconditions[0]}` : proposalId;
  const claim = { tool: TOOL, rule: 'fix-proposal', message, severity: 'warn' } as const;
  const shared = { ...claim, selfEvident: true, group: proposalId } as const;
  const isOpen = status === 'proposed' || status === 'approved';
  const withdrawn = isOpen ? undefined : { outcome: 'excluded' as const, reason: `the proposal is already ${status}` };
  if (!changes.length) return affectedFiles.map(({ path }) => ({ ...shared, path, fixes: [], setAside: withdrawn }));
  return changes.map(({ path, before, after }): ReportedFinding => {
    const stated = affectedFiles.find((file) => file.path === path)?.contentHash;
    const reason = "the proposal's old text does not have the hash that it states";
    const unbound = { outcome: 'refused' as const, reason };
    const edits = editsBetween(before, after);
    const setAside = withdrawn ?? (stated === canonicalHash(before) ? undefined : unbound);
    const fixes: ReportedFix[] = [{ safety: 'unlabelled', wholeText: before, edits }];
    return { ...shared, path, place: edits[0]?.place, fixes, setAside };
  });
}

export const fixProposal: Reader = {
  format: 'FixProposalV1',
  recognises: ({ values }) => values.flat().some((value) => hasKeys(value, 'type') && value.type === 'fix-proposal'),
  read: ({ values }) => ({ findings: parseWhole(z.array(ProposalSchema), values.flat()).flatMap(findingsOf) }),
};
