/** A scanner to commit as scan.cjs. In .txt files it reports each of these words under a rule of that name, with a fix. */
export const WORD_SCANNER = `
const fs = require('node:fs');
const FIXES = { colour: 'color', teh: 'the', boom: 'BOOM' };
const results = fs.readdirSync('.', { recursive: true }).filter((file) => file.endsWith('.txt')).sort().map((file) => {
  const source = fs.readFileSync(file, 'utf8');
  const messages = [...source.matchAll(/\\b(colour|teh|boom)\\b/g)].map(({ 0: word, index }) => {
    const before = source.slice(0, index).split('\\n');
    const [line, column] = [before.length, before.at(-1).length + 1];
    const fix = { range: [index, index + word.length], text: FIXES[word] };
    const message = 'Unexpected ' + word + ' <img src=x> @everyone';
    return { ruleId: word, severity: 2, message, line, column, endLine: line, endColumn: column + word.length, fix };
  });
  return { filePath: require('node:path').resolve(file), messages, source };
});
console.log(JSON.stringify(results));
`;

export const SCAN = ['--scan', 'node scan.cjs'];
