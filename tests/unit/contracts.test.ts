import { describe, expect, test } from 'vitest';
import { canonicalHash, canonicalJson, sha256 } from '../../src/core/hash.ts';
import { ApprovalV1Schema, DecisionV1Schema } from '../../src/core/model/decision.ts';
import { canMove, REMEDIATION_STATUSES } from '../../src/core/model/lifecycle.ts';
import { FindingV1Schema, RemediationV1Schema } from '../../src/core/model/wire.ts';
import { Lines } from '../../src/core/text/lines.ts';
import { assertionKey, evidenceOf, findingIdOf } from '../../src/platform/identity/finding-id.ts';

const H = 'a'.repeat(64);
const finding = {
  type: 'finding',
  schemaVersion: 1,
  id: `finding:${H}`,
  category: 'broken-reference',
  assertion: { document: 'README.md', key: 'parse' },
  evidenceHash: H,
  status: 'conflict',
  layer: 'L0',
  confidence: 1,
  severity: 'warn',
  entities: [],
  evidence: [{ source: 'documentation', path: 'README.md', lineStart: 2, lineEnd: 2 }],
  routing: 'proposed',
  coverage: [],
  provenance: { repository: 'r', revision: '1', configurationHash: H },
};
const edit = {
  path: 'a',
  range: { start: 0, end: 1 },
  expectedRegionHash: H,
  original: 'a',
  replacement: '',
  lineStart: 1,
  lineEnd: 1,
};
const remediation = {
  type: 'remediation',
  schemaVersion: 1,
  id: 'remediation-1',
  findingId: finding.id,
  evidenceHash: H,
  configurationHash: H,
  regionHashAlgo: 'sha256-bytes-v1',
  coordinates: 'utf8-byte-half-open-v1',
  baseRevision: '1',
  edits: [edit],
  diff: '',
  status: 'proposed',
  binding: { revision: '1', evidenceHash: H, configurationHash: H, artifactHash: H },
};
const decision = {
  type: 'decision',
  schemaVersion: 1,
  target: { kind: 'finding', id: 'f' },
  by: 'a@example.invalid',
  reason: 'wrong-fix',
  evidenceHash: H,
};
const approval = {
  type: 'approval',
  schemaVersion: 1,
  by: 'a',
  at: '2027-01-01T00:00:00Z',
  repository: 'r',
  plan: 'p',
  planDigest: H,
  selection: 'ready',
};
const anchored = (anchors) => ({
  edits: [{ ...edit, anchors: { before: '', after: '', search: { start: 0, end: 1e6 }, ...anchors } }],
});

describe.each([
  [
    'FindingV1',
    FindingV1Schema,
    finding,
    [{ priority: 'low' }, { category: '😀'.repeat(64) }],
    [
      { category: '😀'.repeat(65) },
      { evidence: [] },
      { confidence: 1.1 },
      { status: 'proposed' },
      { evidence: [{ ...finding.evidence[0], lineEnd: 1 }] },
      { evidenceHash: H.toUpperCase() },
    ],
  ],
  [
    'RemediationV1',
    RemediationV1Schema,
    remediation,
    [anchored({ before: 'x'.repeat(1024) })],
    [
      anchored({ before: 'x'.repeat(1025) }),
      anchored({ search: { start: 0, end: 1e6 + 1 } }),
      anchored({ after: undefined }),
      { edits: [] },
      { edits: [{ ...edit, range: { start: 2, end: 1 } }] },
      { edits: [{ ...edit, lineStart: 0 }] },
      { coordinates: 'utf16' },
    ],
  ],
  [
    'DecisionV1',
    DecisionV1Schema,
    decision,
    [{ target: { kind: 'remediation', id: 'r' } }],
    [{ reason: 'approved' }, { by: '' }, { target: { kind: 'plan', id: 'p' } }],
  ],
  ['ApprovalV1', ApprovalV1Schema, approval, [], [{ planDigest: 'short' }, { at: 'today' }]],
])('%s', (_name, schema, record, valid, invalid) => {
  test('reads a record back unchanged', () => {
    for (const change of [{}, ...valid])
      expect(schema.parse({ ...record, ...change })).toEqual({ ...record, ...change });
  });

  test('refuses unknown keys, other versions and values out of bounds', () => {
    for (const change of [{ extra: 1 }, { schemaVersion: 2 }, ...invalid]) {
      expect(schema.safeParse({ ...record, ...change }).success, JSON.stringify(change).slice(0, 80)).toBe(false);
    }
  });
});

test('the canonical hash sorts keys at every depth, keeps array order and drops undefined members', () => {
  const value = { b: [2, { z: 1, Z: 'é' }], a: undefined, B: null };
  expect(canonicalJson(value)).toBe('{"B":null,"b":[2,{"Z":"é","z":1}]}');
  expect(canonicalHash(value)).toBe(sha256(canonicalJson(value)));
});

test("a finding's id follows the wire recipe, and not its position", () => {
  const idIn = (text, message) => {
    const start = text.indexOf('var');
    const about = {
      rule: 'no-var',
      path: 'a.js',
      evidence: evidenceOf(new Lines(Buffer.from(text)), { start, end: start + 3 }, message),
    };
    const assertion = { document: 'a.js', key: assertionKey(about) };
    expect(findingIdOf(about)).toBe(
      `finding:${canonicalHash({ category: 'no-var', assertion, relevantEvidence: about.evidence })}`,
    );
    return findingIdOf(about);
  };
  expect(idIn('// top\r\n  var a;\r\n', 'Bad (line 2)')).toBe(idIn('var a;\n', 'Bad (line 1)'));
  expect(idIn('var b;\n', 'Bad')).not.toBe(idIn('var a;\n', 'Bad'));
});

test('only a remediation in review can be merged, and an ended one never returns', () => {
  expect(REMEDIATION_STATUSES.filter((from) => canMove(from, 'merged'))).toEqual(['in-review']);
  for (const from of ['merged', 'rejected', 'stale', 'superseded']) {
    expect(canMove(from, 'proposed') || canMove(from, 'in-review')).toBe(false);
  }
});
