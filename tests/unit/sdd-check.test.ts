import { describe, expect, it } from 'vitest';
import { readRemarks } from '../../src/agents/spec-driven/agenda/remarks.ts';
import { batchesOf } from '../../src/agents/spec-driven/agenda/tasks.ts';
import { faultsOf } from '../../src/findings/specs/check.ts';
import { Page } from '../../src/findings/specs/page.ts';
import { nextReopening, reopen } from '../../src/findings/specs/rounds.ts';
import { SpecTree } from '../../src/findings/specs/tree.ts';
import { CART_SPEC, header, index, row, specTree, ticket, ticketPath, tracker } from '../support/spec-tree.ts';

const ONE = ticketPath(1);
const SPEC = 'specs/shop/cart/cart.spec.md';

function treeOf(changes = {}) {
  const files = { ...specTree(), ...changes };
  const paths = Object.keys(files).filter((file) => files[file] !== null);
  return new SpecTree({ paths, read: (file) => Buffer.from(files[file]) });
}

const edited = (file, from, to) => ({ [file]: specTree()[file].replace(from, to) });
const rulesOf = (changes) => faultsOf(treeOf(changes), new Set(Object.keys(changes))).map(({ rule }) => rule.slice(4));

describe('sdd check', () => {
  it('passes a sound tree, however it was saved', () => {
    const saved = (how) => Object.fromEntries(Object.entries(specTree()).map(([file, text]) => [file, how(text)]));
    expect(rulesOf(saved((text) => text))).toEqual([]);
    expect(rulesOf(saved((text) => text.replaceAll('\n', '\r')))).toEqual([]);
    expect(rulesOf(saved((text) => `\ufeff${text.replaceAll('\n', ' \r\n').trimEnd()}`))).toEqual([]);
  });

  it.each([
    [['portal'], { 'specs/pay/pay.spec.md': '# Pay' }],
    [['portal'], edited('specs/README.md', '    shop', '    shop --> pay[Payments]')],
    [['link'], { [SPEC]: `${CART_SPEC}[gone](gone.md) \`[code](no.md)\`\n` }],
    [['parent-link'], edited(SPEC, /Parent.*/, '')],
    [['decision-id', 'supersedes'], { [SPEC]: `${CART_SPEC}### D-001 — Again\n- **Supersedes:** D-009\n` }],
    [['tracker-status'], { 'tasks/shop/README.md': tracker(row(1, '`[ ]` TODO'), row(2), row(3)) }],
    [['tracker-status'], edited(ONE, '[x] DONE', '[ ] DONE')],
    [['tracker-orphan'], { 'tasks/shop/README.md': tracker(row(1), row(2), row(3), row(4)) }],
    [['tracker-row'], { 'tasks/shop/README.md': tracker(row(1), row(3)) }],
    [['index-count'], { 'tasks/README.md': index(3, '2/3') }],
    [['cycle'], edited(ONE, 'None', 'TSK-02')],
    [[], edited(ONE, 'None', 'None (TSK-02 comes later)')],
    [['dependency'], edited(ONE, 'None', 'TSK-40')],
    [['placeholder'], edited(ONE, '2026-01-05T10:00:00Z', '<ts>')],
    [[], edited(ONE, 'Z` DONE', 'Z` returns `Promise<void>`')],
    [['log-missing'], edited(ONE, 'Execution Log', 'Notes')],
    [['anchor'], edited(ONE, '<!--/SECTION:META-->', '')],
    [['status-unreadable'], edited(ONE, /- \*\*Status.*\n/, '')],
    [['test-file'], { 'src/__tests__/price.test.mjs': null }],
    [['orphan-task'], { 'src/a.sh': '#!/bin/sh\n# @file: a\n# @consumers: b\n# @tasks: N/A, TSK-XX, TSK-9\n' }],
    [['header'], { 'src/a.ts': `code();\n${header('TSK-9')}` }],
    [['index-row', 'tracker-row', 'duplicate-id'], { [ticketPath(1, 'web')]: ticket(1, { file: 'price' }) }],
  ])('finds %j', (rules, changes) => {
    expect(rulesOf(changes)).toEqual(rules);
  });

  it('has fixes that leave nothing to fix', () => {
    const broken = {
      'tasks/shop/README.md': tracker(row(1, '`[ ]` TODO'), row(2).replace('Title', 'a | b')),
      'tasks/README.md': index(1, '0/1'),
      ...edited(ticketPath(2), '../../../specs', '../specs'),
      [ticketPath(4, 'web')]: ticket(4, { file: 'price', status: '`[~]` IN_PROGRESS' }),
      'src/price.mjs': '#!/usr/bin/env node\ncode();\n',
    };
    const tree = treeOf(broken);
    const edits = [...new Set(faultsOf(tree, new Set(['src/price.mjs'])).flatMap(({ fix }) => fix.edits))];
    const mended = Object.fromEntries(
      edits.map(({ path }) => [path, (tree.page(path) ?? new Page(path, '')).edited(edits)]),
    );
    expect(rulesOf({ ...broken, ...mended })).toEqual([]);
    expect(mended['src/price.mjs']).toBe(`#!/usr/bin/env node\n${header('TSK-01, TSK-04', 'price.mjs')}code();\n`);
  });
});

describe('reopening a ticket', () => {
  const WORK = {
    reason: 'why',
    fixes: ['F-01: a | b\n## c <!--SECTION:X-->'],
    files: ['a.ts'],
    tests: [{ name: 'n', file: '__tests__/a.ts' }],
  };
  const reopened = (text) => {
    const tree = treeOf({ [ONE]: text });
    return tree.tickets[0].page.edited(reopen(tree, tree.tickets[0], WORK, '2026-02-01'));
  };
  const ROUND = `### Round 4 — 2026-02-01, fix: why

| Phase | Kind | Status | Target Files | Deps |
| --- | --- | --- | --- | --- |
| P1 | fix | [ ] | \`a.ts\` | — |
| P2 | test | [ ] | \`__tests__/a.ts\` | P1 |

- Fix: F-01: a \\| b ## c &lt;!--SECTION:X-->
- Test: \`__tests__/a.ts\` :: n
`;
  const OVERVIEW =
    '## Phases Overview\n\n| ID | Kind | Deps | Status |\n| --- | --- | --- | --- |\n| P1 | fix | — | [ ] |\n| P2 | test | P1 | [ ] |\n\n';
  const LOG = '## 5. Execution Log\n\n### Round 3 - late\n\n### Round 1\n\n```\n### Round 9\n```\n';
  const REOPENS = '(2026-02-01 — why)';

  it.each([
    [
      'no status',
      '- **Task-ID:** TSK-01\n- **Dependencies:** None',
      `- **Task-ID:** TSK-01\n- **Status:** [ ] TODO\n- **Dependencies:** None\n- **Reopens:** 1 ${REOPENS}`,
    ],
    [
      'one line',
      '- **Task-ID:** TSK-01 | **Status:** [x] | **Deps:** None',
      `- **Task-ID:** TSK-01 | **Status:** [ ] TODO | **Deps:** None\n- **Reopens:** 1 ${REOPENS}`,
    ],
    [
      'glued bullets',
      '- **Task-ID:** TSK-01\n- **Status:** `[x]` DONE\n- **Reopens:** 2- **Spec References:**',
      `- **Task-ID:** TSK-01\n- **Status:** \`[ ]\` TODO\n- **Reopens:** 3 ${REOPENS}- **Spec References:**`,
    ],
    [
      'only an id',
      '- **Task-ID:** TSK-01',
      `- **Task-ID:** TSK-01\n- **Status:** [ ] TODO\n- **Reopens:** 1 ${REOPENS}`,
    ],
  ])('changes only what it must in a Meta section with %s', (_dialect, before, after) => {
    const old = `## 1. Meta & Traceability\n\n${before}\n\n${LOG}\n## Audit Rounds\n`;
    const expected = `## 1. Meta & Traceability\n\n${after}\n\n${OVERVIEW}${LOG}\n${ROUND}\n## Audit Rounds\n`;
    expect(reopened(old)).toBe(expected);
    expect(reopened(old.replaceAll('\n', '\r\n'))).toBe(expected.replaceAll('\n', '\r\n'));
  });

  it('gives new phases new ids, and stays inside the anchors', () => {
    const text = reopened(specTree()[ONE].replace('DONE\n<!--/SECTION:EXEC', 'DONE<!--/SECTION:EXEC'));
    expect(text).toContain(
      '| P2  | test | P1   | [x]    |\n| P3  | fix  | —    | [ ]    |\n| P4  | test | P3   | [ ]    |\n',
    );
    expect(text).toMatch(
      /### P4 — test.*pass with it\n\n<!--SECTION:EXECUTION_LOG-->.*Z` DONE\n\n### Round 2 .*:: n\n<!--\/SECTION:EXECUTION_LOG-->\n$/s,
    );
    expect(rulesOf({ [ONE]: text })).toEqual(['index-count', 'tracker-status']);
  });

  it('does not finish a ticket whose earlier round is open for another finding', () => {
    const tree = treeOf({ [ONE]: reopened(specTree()[ONE]) });
    const next = (work) => nextReopening(tree, tree.tickets[0], work);
    expect(next({ ...WORK, fixes: ['F-01: another'] })).toMatchObject({ finishes: false, redoes: [] });
    expect(next(WORK)).toMatchObject({ finishes: true, redoes: ['P3', 'P4'] });
  });

  it('puts the round last even where the anchor closes too early', () => {
    const closer = '<!--/SECTION:EXECUTION_LOG-->\n';
    const early = specTree()[ONE].replace(closer, '').replace('### Round 1', `${closer}\n### Round 1`);
    expect(reopened(early)).toMatch(/### Round 1 .*### Round 2 /s);
  });

  it.each([
    ['Execution Log', 'Notes', 'no Execution Log'],
    ['[x] DONE', '[~] IN_PROGRESS', 'it is IN_PROGRESS'],
    ['Z` DONE', 'Z` 🛑 BLOCKED', 'blocker on line'],
    ['Z` DONE', 'Z`\n```', 'never closed'],
  ])('is refused with a cause when %s is %s', (from, to, cause) => {
    expect(() => reopened(edited(ONE, from, to)[ONE])).toThrow(cause);
  });
});

describe('review comments', () => {
  const read = (text) =>
    readRemarks('comments', Buffer.from(text), (file) => ['src/__a__.ts', 'b.ts'].includes(file)).findings.map(
      ({ path, place, message }) => [path, place?.line, message],
    );

  it.each([
    ['- src/__a__.ts:3: uses JSON.parse', ['src/__a__.ts', 3, 'uses JSON.parse']],
    ['1. **`b.ts:3-5`** — too\r\n   long', ['b.ts', 3, 'too long']],
    ['* [ ] [b.ts#L7](https://example.invalid/x) slow', ['b.ts', 7, 'slow']],
    ['\ufeff# Review\n\n## `b.ts`\n- line 9: slow', ['b.ts', 9, 'line 9: slow']],
    ['- Node.js crashes in b.ts, line 2.', ['b.ts', 2, 'Node.js crashes in b.ts, line 2.']],
    ['- src/typo.ts:1 calls b.ts', ['src/typo.ts', 1, 'calls b.ts']],
    ['\u001b[31mF-01 | loc=b.ts:2 | act=slow\u001b[0m\0', ['b.ts', 2, 'slow']],
    ['- too slow', ['', undefined, 'too slow']],
  ])('reads %j', (text, expected) => {
    expect(read(text)).toEqual([expected]);
  });

  it('takes only the latest audit of a task, and names what it cannot read', () => {
    const line = 'F-01 | sev=M | loc=b.ts:2 | act=x';
    expect(read(`@audit task=TSK-01\n${line}\n@audit task=TSK-01 status=PASS\n`)).toEqual([]);
    expect(read('F-01 | loc=b.ts:2 | route=code-fix | a | b')).toEqual([['b.ts', 2, 'a | b']]);
    expect(() => read('F-01 | sev=M | loc=b.ts')).toThrow('F-01 has no act=');
    expect(() => read('Looks fine to me.')).toThrow('Cannot read comments');
  });
});

it('dispatches in layers, and never two tasks on one file at once', () => {
  const task = (name, file, ...after) => ({ name, files: [file], tests: [{ file: `${name}.test` }], after });
  const tasks = [task('d', 'w', 'a', 'c'), task('a', 'x'), task('b', 'x'), task('c', 'y', 'a'), task('e', 'z')];
  expect(batchesOf(tasks)).toEqual([['a', 'e'], ['b'], ['c'], ['d']]);
});
