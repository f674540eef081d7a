// A seeded JavaScript project with a given number of fixes, and those fixes as each tool reads them.
import fs from 'node:fs';
import path from 'node:path';
import { seeded } from './support.mjs';

const WORDS = 'user order item price count total index value result buffer state event queue label'.split(' ');
const RULES = [
  {
    rule: 'no-var',
    message: 'Unexpected var, use let or const instead.',
    edit: (a, b) => ['', 'var', 'let', ` ${a} = ${b}();`],
  },
  { rule: 'quotes', message: 'Strings must use doublequote.', edit: (a, b) => [`${a}(`, `'${b} é'`, `"${b} é"`, ');'] },
  {
    rule: 'eqeqeq',
    message: "Expected '===' and instead saw '=='.",
    edit: (a, b) => [`if (${a} `, '==', '===', ` ${b}) return;`],
  },
];

/** Each file has its `path`, its text `before` and `after`, and its `edits`. */
export function generate(root, fileCount, editsInEach) {
  const random = seeded();
  let names = 0;
  const name = () => `${WORDS[random(WORDS.length)]}${(names++).toString(36)}_`;
  return Array.from({ length: fileCount }, (_, index) => {
    const file = { path: path.join(root, `src/part${index % 100}/${name()}.js`), before: '', after: '', edits: [] };
    for (let count = 0, bytes = 0; count < editsInEach; count++) {
      const { rule, message, edit } = RULES[random(RULES.length)];
      const [lead, old, text, rest] = edit(name(), name());
      const [head, tail] = [`export function ${name()}() {\n  ${lead}`, `${rest}\n}\n`];
      const [line, column] = [3 * count + 2, lead.length + 3];
      file.edits.push({
        rule,
        message,
        old,
        text,
        line,
        column,
        at: file.before.length + head.length,
        byte: bytes + head.length,
      });
      file.before += head + old + tail;
      file.after += head + text + tail;
      bytes += Buffer.byteLength(head + old + tail);
    }
    return file;
  });
}

export function write(files) {
  for (const file of files) {
    fs.mkdirSync(path.dirname(file.path), { recursive: true });
    fs.writeFileSync(file.path, file.before);
  }
}

export function expectFixed(files) {
  const wrong = files.find((file) => fs.readFileSync(file.path, 'utf8') !== file.after);
  if (wrong) throw new Error(`${wrong.path} does not hold the fixed text`);
}

export const eslintReport = (files) =>
  JSON.stringify(
    files.map(({ path: filePath, before: source, edits }) => ({
      filePath,
      source,
      messages: edits.map(({ rule: ruleId, message, old, text, line, column, at }) => ({
        ...{ ruleId, severity: 2, message, line, column, endLine: line, endColumn: column + old.length },
        fix: { range: [at, at + old.length], text },
      })),
    })),
  );

const quoted = (text) => `'${text.replaceAll("'", "''")}'`;

/** As `clang-tidy --export-fixes` writes it. */
export function clangTidyReport(files) {
  const diagnostics = files.flatMap(({ path: file, edits }) =>
    edits.map(
      ({ rule, message, old, text, byte }) => `  - DiagnosticName:  ${rule}
    DiagnosticMessage:
      Message:         ${quoted(message)}
      FilePath:        ${quoted(file)}
      FileOffset:      ${byte}
      Replacements:
        - FilePath:        ${quoted(file)}
          Offset:          ${byte}
          Length:          ${Buffer.byteLength(old)}
          ReplacementText: ${quoted(text)}
    Level:           Warning
    BuildDirectory:  ${quoted(path.dirname(file))}
`,
    ),
  );
  return `---\nMainSourceFile:  ''\nDiagnostics:\n${diagnostics.join('')}...\n`;
}
