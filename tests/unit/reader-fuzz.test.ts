import fs from 'node:fs';
import path from 'node:path';
import { createTwoFilesPatch } from 'diff';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { unpackCorpus } from '../support/corpus.ts';
import { folderWith, planned, ruffEntry, sarifLog, sarifResult } from '../support/planned.ts';

const SEEDED = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 300) };
const samples = unpackCorpus().corpus.filter(({ name }) => !name.endsWith('-text') || /stylelint|diff/.test(name));

/** Any report either gives a plan that renders, or a message. */
function survives(root, report) {
  try {
    planned(root, report, { sourceRoot: '/ROOT' });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

const oddValue = fc.oneof(
  fc.constantFrom(
    undefined,
    null,
    -1,
    0,
    1,
    0.5,
    1e9,
    1e300,
    '',
    '..',
    '/',
    '.git/config',
    'constructor',
    '__proto__',
    '\ud800',
    '\0',
    [],
    {},
    [null],
  ),
  fc.integer({ min: -2, max: 60 }),
  fc.jsonValue({ maxDepth: 2 }),
);

function* slotsOf(value) {
  for (const key of Object.keys(value)) {
    yield [value, key];
    if (value[key] && typeof value[key] === 'object') yield* slotsOf(value[key]);
  }
}

test('a real report with values replaced never crashes a reader', async () => {
  const parsed = samples.flatMap(({ report, before }) => {
    const text = report.toString().trim();
    if (!/^[[{]/.test(text)) return [];
    return [{ before, texts: /^\{.*\}\n\{/.test(text) ? text.split('\n') : [text] }];
  });
  const mutations = fc.array(fc.tuple(fc.nat(), oddValue), { minLength: 1, maxLength: 12 });
  const property = fc.property(fc.nat(), mutations, (which, changes) => {
    const { before, texts } = parsed[which % parsed.length];
    const values = texts.map((text) => JSON.parse(text));
    const slots = [...slotsOf(values)];
    for (const [at, value] of changes) slots[at % slots.length][0][slots[at % slots.length][1]] = value;
    survives(before, values.map((value) => JSON.stringify(value)).join('\n'));
  });
  await fc.assert(property, SEEDED);
});

test('a real report with bytes cut, changed or repeated never crashes a reader', async () => {
  const insertion = fc.oneof(
    fc.uint8Array({ maxLength: 3 }),
    fc.constantFrom('\n', '9', '-', '+', '\\', '"').map((text) => Buffer.from(text)),
  );
  const property = fc.property(
    fc.nat(),
    fc.nat(),
    fc.integer({ min: -80, max: 80 }),
    insertion,
    (which, place, skip, bytes) => {
      const { before, report } = samples[which % samples.length];
      const at = place % report.length;
      survives(before, Buffer.concat([report.subarray(0, at), bytes, report.subarray(Math.max(0, at + skip))]));
    },
  );
  await fc.assert(property, SEEDED);
});

const root = folderWith({});
const piece = fc.constantFrom('a', 'b', ' ', '\t', 'é', '漢', '😀', '\n', '\n', '\r\n', '-- ', '@@ ');
const text = fc.array(piece, { maxLength: 40 }).map((pieces) => pieces.join(''));
const bom = fc.constantFrom('', '\ufeff');

test('one edit gives the same bytes in every unit', async () => {
  const property = fc.property(bom, text, text, text, text, (mark, lead, old, rest, inserted) => {
    fs.writeFileSync(path.join(root, 'a'), mark + lead + old + rest);
    const pointOf = (prefix, count) => [prefix.split('\n').length, count(prefix.split('\n').at(-1)) + 1];
    const span = (count) => [...pointOf(lead, count), ...pointOf(lead + old, count)];
    const [startLine, startColumn, endLine, endColumn] = span((line) => line.length);
    const bytes = { byteOffset: Buffer.byteLength(mark + lead), byteLength: Buffer.byteLength(old) };
    const message = {
      ruleId: 'r',
      severity: 2,
      message: 'm',
      fix: { range: [lead.length, (lead + old).length], text: inserted },
    };
    const reports = [
      [{ filePath: 'a', messages: [message] }],
      [ruffEntry('a', [[...span((line) => [...line].length), inserted]])],
      sarifLog([sarifResult('a', { startLine, startColumn, endLine, endColumn }, inserted)], {
        columnKind: 'utf16CodeUnits',
      }),
      sarifLog([sarifResult('a', { startLine, startColumn, endLine, endColumn, ...bytes }, inserted)]),
    ];
    for (const report of reports)
      expect(planned(root, report).texts.a).toBe(old === inserted ? undefined : mark + lead + inserted + rest);
  });
  await fc.assert(property, SEEDED);
});

test('the diff of any two texts turns the first into the second', async () => {
  const property = fc.property(
    bom,
    text,
    text,
    text,
    fc.constantFrom(0, 1, 3),
    (mark, shared, old, current, context) => {
      fc.pre(old !== current);
      const [before, after] = [old, current].map((middle) => mark + shared + middle + shared);
      fs.writeFileSync(path.join(root, 'a'), before);
      expect(planned(root, createTwoFilesPatch('a', 'a', before, after, '', '', { context })).texts.a).toBe(after);
    },
  );
  await fc.assert(property, SEEDED);
});
