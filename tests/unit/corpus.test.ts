import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { unpackCorpus } from '../support/corpus.ts';
import { planned } from '../support/planned.ts';

const { corpus, quirks } = unpackCorpus();

const describeFile = ({ mode, bytes }) => `${mode & 0o100 ? 'x' : '-'} ${bytes.toString('latin1')}`;

function treeAt(root, overlay = new Map()) {
  const tree = {};
  for (const file of fs.readdirSync(root, { recursive: true })) {
    const stats = fs.statSync(path.join(root, file));
    if (stats.isFile()) tree[file] = describeFile({ mode: stats.mode, bytes: fs.readFileSync(path.join(root, file)) });
  }
  for (const [file, state] of overlay) {
    if (state) tree[file] = describeFile(state);
    else delete tree[file];
  }
  return tree;
}

const plan = ({ before, report }, content = report) => planned(before, content, { sourceRoot: '/ROOT' });
const quirk = (name) => quirks.find((each) => each.name === name);

test.each(corpus)("$name gives the bytes of the tool's own fixer", (each) => {
  const { states, outcomes } = plan(each);
  expect(treeAt(each.before, states)).toEqual(treeAt(each.after));
  expect(outcomes.filter((outcome) => outcome === 'stale' || outcome === 'refused')).toEqual([]);
});

describe('a report as people save it gives the same findings and fixes', () => {
  const forms = {
    'with a BOM': (text) => Buffer.from(`\ufeff${text}`),
    'in UTF-16 with CRLF': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
    'in big-endian UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
    'with CRLF': (text) => text.replaceAll('\n', '\r\n'),
    'between a banner and a summary': (text) =>
      `\n> shop@1.0.0 lint\n> lint {src,test}\n[warn] slow\n\n${text}\nnpm error code 1\n`,
  };
  test.each(Object.keys(forms))('%s', (form) => {
    for (const each of corpus) {
      expect(plan(each, forms[form](each.report.toString())).rows, each.name).toEqual(plan(each).rows);
    }
  });
});

test('UTF-16 with no byte order mark is refused, with the cause', () => {
  const bytes = Buffer.from(corpus[0].report.toString(), 'utf16le');
  for (const saved of [bytes, Buffer.from(bytes).swap16()])
    expect(() => plan(corpus[0], saved)).toThrow('UTF-16 with no byte order mark');
});

describe('quirks', () => {
  test.each(['ruff-json-notebook', 'ruff-sarif-notebook', 'typos-json-utf16'])(
    '%s is refused with the cause',
    (name) => {
      const { rows, states } = plan(quirk(name));
      expect(rows).toMatchObject([{ outcome: 'refused', reason: expect.stringMatching(/notebook|not UTF-8/) }]);
      expect(states.size).toBe(0);
    },
  );

  test.each(['biome-rdjson-unsafe-unmarked', 'ruff-rdjson-unsafe-unmarked', 'ruff-sarif-unsafe-unmarked'])(
    '%s calls no fix safe',
    (name) => {
      expect(new Set(plan(quirk(name)).rows.map(({ remediations }) => remediations[0].safety))).toEqual(
        new Set(['unlabelled']),
      );
    },
  );

  test('a diff that counts a lone CR as a line end is refused whole', () => {
    expect(() => plan(quirk('ruff-format-diff-lone-cr'))).toThrow(/lone CR/);
  });

  test("the fixers' own damage is not repeated", () => {
    const only = (name) => {
      const [[file, state]] = plan(quirk(name)).states;
      const [before, after] = ['before', 'after'].map((side) =>
        fs.readFileSync(path.join(quirk(name)[side], file), 'utf8'),
      );
      return { text: state.bytes.toString(), mode: state.mode, before, after };
    };
    const bom = only('markdownlint-bom');
    expect(bom.text).toBe(bom.after.replace('onJavaScriptt', 'on JavaScript'));
    const mixed = only('markdownlint-mixed-eol');
    expect(mixed.text.replaceAll('\r', '')).toBe(mixed.after.replaceAll('\r', ''));
    expect(mixed.text.match(/\r?\n/g)).toEqual(mixed.before.match(/\r?\n/g));
    const unterminated = only('shellcheck-json1-no-final-newline');
    expect(`${unterminated.text}\n`).toBe(unterminated.after);
    const executable = only('clang-tidy-exec-bit');
    expect([executable.text, executable.mode & 0o100]).toEqual([executable.after, 0o100]);
  });

  test('overlapping fixes are deferred, and a report with no fixes changes nothing', () => {
    expect(new Set(plan(quirk('eslint-json-cascade')).outcomes)).toEqual(new Set(['ready', 'deferred']));
    expect(plan(quirk('eslint-sarif-drops-fixes')).outcomes).toEqual(Array(6).fill('no-fix'));
  });

  test("an incomplete report gives exactly the report's edit, which only a gate can fault", () => {
    expect(plan(quirk('clang-tidy-cleanup')).texts['src/a.cpp']).toContain('T() : , n(1)');
  });
});
