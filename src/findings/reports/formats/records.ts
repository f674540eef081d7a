// Reads Remedy's own FindingV1 and RemediationV1 records.
import type { FindingV1, RemediationV1 } from '../../../core/index.ts';
import { FindingV1Schema, RemediationV1Schema } from '../../../core/model/wire.ts';
import { hasKeys, parseEntries, parseEntry } from '../json.ts';
import type { Counting, Reader, ReportedFinding } from '../report.ts';

const TOOL = 'remedy';
const COUNTING: Counting = { unit: 'byte', countsBom: false };

const isRecord = (value: unknown, type: string): boolean => hasKeys(value, 'type') && value.type === type;

function fromFinding(record: FindingV1): ReportedFinding {
  const path = record.assertion.document;
  const line = record.evidence.find((evidence) => evidence.path === path && evidence.lineStart)?.lineStart;
  const pending = record.routing === 'excluded' || record.routing === 'pending-version';
  return {
    tool: TOOL,
    id: record.id,
    record,
    rule: record.category,
    message: record.assertion.key,
    severity: record.severity,
    path,
    place: line ? { kind: 'lines', counting: COUNTING, line } : undefined,
    fixes: [],
    selfEvident: true,
    setAside: pending ? { outcome: 'excluded', reason: `its record is routed ${record.routing}` } : undefined,
  };
}

function faultOf({ evidenceHash, binding, edits }: RemediationV1, finding?: FindingV1): string | undefined {
  if (binding.evidenceHash !== evidenceHash || (finding && finding.evidenceHash !== evidenceHash))
    return 'the remediation is bound to other evidence than its finding';
  // Unlike a linter's, a record's edits have no stated order.
  const places = new Set(edits.map(({ path, range }) => `${range.start} ${range.end} ${path}`));
  return places.size < edits.length ? 'two of its edits have the same range, which is ambiguous' : undefined;
}

/** A record's status can withdraw it, but never approves it: only a signed decision does. */
function fromRemediation(record: RemediationV1, finding: ReportedFinding | undefined): ReportedFinding {
  const edits = record.edits.map(({ path, replacement, ...region }) => ({
    path,
    place: { kind: 'region' as const, region, revision: record.baseRevision },
    text: replacement,
  }));
  const { path = '', place } = edits[0] ?? {};
  const claim = { tool: TOOL, rule: 'remediation', message: 'An imported correction', severity: 'warn' } as const;
  const alone: ReportedFinding = { ...claim, id: record.findingId, path, place, fixes: [], selfEvident: true };
  const proposal: ReportedFinding = { ...(finding ?? alone), fixes: [{ id: record.id, safety: 'safe', edits }] };
  if (record.status !== 'proposed' && record.status !== 'in-review')
    proposal.setAside ??= { outcome: 'excluded', reason: `its record is already ${record.status}` };
  const fault = faultOf(record, finding?.record);
  if (fault) proposal.setAside ??= { outcome: 'refused', reason: fault };
  return proposal;
}

export const records: Reader = {
  format: 'Remedy records',
  recognises: ({ values }) => values.flat().some((each) => isRecord(each, 'finding') || isRecord(each, 'remediation')),
  read({ values }) {
    const entries = values.flat();
    const origin = { tool: TOOL, path: '' };
    const others = entries.filter((entry) => !isRecord(entry, 'remediation'));
    const stated = parseEntries(FindingV1Schema, others, TOOL, fromFinding);
    const statedById = new Map(stated.map((finding) => [finding.id, finding]));
    const corrected = new Map<unknown, ReportedFinding>();
    for (const entry of entries.filter((candidate) => isRecord(candidate, 'remediation'))) {
      const convert = (record: RemediationV1) => fromRemediation(record, statedById.get(record.findingId));
      const proposal = parseEntry(RemediationV1Schema, entry, origin, convert);
      const earlier = corrected.get(proposal.id);
      if (!earlier || earlier.setAside) corrected.set(proposal.id ?? entry, proposal);
      else if (!proposal.setAside) earlier.fixes.push(...proposal.fixes);
    }
    return { findings: [...stated.filter(({ id }) => !corrected.has(id)), ...corrected.values()] };
  },
};
