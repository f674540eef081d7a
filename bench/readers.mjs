// From a report's bytes to findings with byte positions and ids. Usage: node bench/readers.mjs [FINDINGS] [FORMAT]
import fs from 'node:fs';
import path from 'node:path';
import { candidatesOf } from '../src/findings/import/candidates.ts';
import { ReportFiles } from '../src/findings/import/report-files.ts';
import { readReport } from '../src/findings/reports/read.ts';
import { WritableFiles } from '../src/platform/files/tree.ts';
import { Bench, seeded } from './support.mjs';

const [count = 100_000, only] = process.argv.slice(2);
const PER_FILE = 100;

const random = seeded();

const root = new Bench().folder;
const files = Array.from({ length: Math.ceil(count / PER_FILE) }, (_, index) => {
  const names = Array.from({ length: PER_FILE }, () => `${random(10) ? 'name' : 'naïve'}_${random(5000)}`);
  const lines = names.map((name) => `${name} = 'text'\n`);
  const name = `file${index}.py`;
  fs.writeFileSync(path.join(root, name), lines.join(''));
  const sites = names.map((own, line) => {
    const before = `${lines.slice(0, line).join('')}${own} = `;
    return { line: line + 1, column: own.length + 4, offset: before.length, byte: Buffer.byteLength(before) };
  });
  return { name, lines, sites };
});
const each = (make) => files.flatMap(({ name, sites }) => sites.map((site) => make(path.join(root, name), site)));
const message = 'Single quotes found but double quotes preferred';

const REPORTS = {
  eslint() {
    const messageOf = ({ line, column, offset }) => ({
      ...{ ruleId: 'quotes', severity: 2, message, line, column, nodeType: 'Literal', messageId: 'wrongQuotes' },
      ...{ endLine: line, endColumn: column + 6, fix: { range: [offset, offset + 6], text: '"text"' } },
    });
    return JSON.stringify(
      files.map(({ name, lines, sites }) => ({
        filePath: path.join(root, name),
        messages: sites.map(messageOf),
        source: lines.join(''),
      })),
    );
  },
  'clang-tidy'() {
    const diagnostics = each(
      (file, { byte }) => `  - DiagnosticName:  quotes
    DiagnosticMessage:
      Message:         ${message}
      FilePath:        '${file}'
      FileOffset:      ${byte}
      Replacements:
        - FilePath:        '${file}'
          Offset:          ${byte}
          Length:          6
          ReplacementText: '"text"'
    Level:           Warning
    BuildDirectory:  '${root}'
`,
    );
    return `---\nMainSourceFile:  ''\nDiagnostics:\n${diagnostics.join('')}...\n`;
  },
  sarif() {
    const results = each((file, { line, column }) => {
      const region = { startLine: line, startColumn: column, endLine: line, endColumn: column + 6 };
      const artifactLocation = { uri: `file://${file}` };
      const replacements = [{ deletedRegion: region, insertedContent: { text: '"text"' } }];
      const fixes = [{ artifactChanges: [{ artifactLocation, replacements }], description: { text: 'Replace them' } }];
      const locations = [{ physicalLocation: { artifactLocation, region } }];
      return { ruleId: 'Q000', level: 'error', message: { text: message }, locations, fixes };
    });
    return JSON.stringify({ version: '2.1.0', runs: [{ tool: { driver: { name: 'ruff' } }, results }] }, null, 1);
  },
  ruff() {
    const entries = each((filename, { line: row, column }) => {
      const span = { location: { row, column }, end_location: { row, column: column + 6 } };
      const fix = { applicability: 'safe', edits: [{ content: '"text"', ...span }] };
      return { code: 'Q000', message, filename, ...span, fix };
    });
    return JSON.stringify(entries, null, 2);
  },
  diff() {
    const hunksOf = (lines) =>
      lines.map((line, at) => `@@ -${at + 1} +${at + 1} @@\n-${line}+${line.replaceAll("'", '"')}`);
    return files.map(({ name, lines }) => `--- a/${name}\n+++ b/${name}\n${hunksOf(lines).join('')}`).join('');
  },
};

function timed(step) {
  const start = performance.now();
  return [step(), Math.round(performance.now() - start)];
}

const rows = {};
for (const format of only ? [only] : Object.keys(REPORTS)) {
  const bytes = Buffer.from(REPORTS[format]());
  const [report, read] = timed(() => readReport(format, bytes));
  const [found, placed] = timed(() =>
    candidatesOf(report, new ReportFiles(report, { directory: root }, new WritableFiles(root))),
  );
  const fixes = found.flatMap(({ candidates }) => candidates).filter(({ skip }) => !skip).length;
  const [, parse] = ['diff', 'clang-tidy'].includes(format) ? [] : timed(() => JSON.parse(bytes.toString()));
  rows[format] = {
    MB: Math.round(bytes.length / 1e6),
    fixes,
    'read ms': read,
    'place ms': placed,
    'JSON.parse alone': parse,
  };
}
console.table(rows);
fs.rmSync(root, { recursive: true });
