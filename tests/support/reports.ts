/**
 * An ESLint report on files of a repository as they are now.
 * Each fix is `[path, old, text, { rule, nth, suggestion }]`: the nth occurrence of `old` becomes `text`.
 */
export function eslintReport(repo, fixes, { source = true } = {}) {
  const results = new Map();
  for (const [file, old, text, { rule = 'rule', nth = 0, suggestion = false } = {}] of fixes) {
    const content = repo.read(file);
    let start = -1;
    for (let seen = 0; seen <= nth; seen++) start = content.indexOf(old, start + 1);
    if (start === -1) throw new Error(`${file} does not hold ${old}`);
    const [from, to] = [start, start + old.length].map((offset) => content.slice(0, offset).split('\n'));
    const fix = { range: [start, start + old.length], text };
    const message = {
      ruleId: rule,
      severity: 2,
      message: `Unexpected ${old}`,
      line: from.length,
      column: from.at(-1).length + 1,
      endLine: to.length,
      endColumn: to.at(-1).length + 1,
      ...(text === null ? {} : suggestion ? { suggestions: [{ desc: 'Try this', fix }] } : { fix }),
    };
    if (!results.has(file))
      results.set(file, { filePath: repo.path(file), messages: [], source: source ? content : undefined });
    results.get(file).messages.push(message);
  }
  return [...results.values()];
}
