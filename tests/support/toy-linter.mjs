// A linter for tests. rules.json lists { rule, find, fix?, unless? }: `find` and `unless` are patterns, `fix` a replacement.
// It prints ESLint's format for the files that it is given, or for every .txt and .json file under src.
import fs from 'node:fs';
import path from 'node:path';

const rules = JSON.parse(fs.readFileSync('rules.json', 'utf8'));
const named = process.argv.slice(2);
const files = named.length ? named : fs.readdirSync('src').map((name) => `src/${name}`);

function messagesIn(text) {
  const place = (offset) => text.slice(0, offset).split('\n');
  return rules.flatMap(({ rule, find, fix, unless }) =>
    unless && new RegExp(unless).test(text)
      ? []
      : [...text.matchAll(new RegExp(find, 'g'))].map(({ 0: old, index }) => {
          const range = [index, index + old.length];
          const [from, to] = range.map(place);
          return {
            ruleId: rule,
            severity: 2,
            message: `Breaks ${rule}`,
            line: from.length,
            column: from.at(-1).length + 1,
            endLine: to.length,
            endColumn: to.at(-1).length + 1,
            fix: fix === undefined ? undefined : { range, text: old.replace(new RegExp(find), fix) },
          };
        }),
  );
}

const texts = Object.fromEntries(files.map((file) => [file, new TextDecoder().decode(fs.readFileSync(file))]));
if (process.env.SCAN_LOG) fs.appendFileSync(process.env.SCAN_LOG, `${JSON.stringify(texts)}\n`);
if (Object.values(texts).some((text) => text.includes('CRASH'))) throw new Error('the toy linter crashed');
const results = files.map((file) => ({ filePath: path.resolve(file), messages: messagesIn(texts[file]) }));
console.log(JSON.stringify(results));
process.exitCode = results.some(({ messages }) => messages.length) ? 1 : 0;
