import fs from 'node:fs';
import path from 'node:path';
import { candidatesOf } from '../../src/findings/import/candidates.ts';
import { ReportFiles } from '../../src/findings/import/report-files.ts';
import { readReport } from '../../src/findings/reports/read.ts';
import { reconcile } from '../../src/plans/reconcile.ts';
import { pathsOf, render, resultingFiles } from '../../src/plans/render.ts';
import { WritableFiles } from '../../src/platform/files/tree.ts';
import { temporaryFolder } from './repo.ts';

export const bytesOf = (report) =>
  Buffer.isBuffer(report) ? report : Buffer.from(typeof report === 'string' ? report : JSON.stringify(report));

export function folderWith(files) {
  const root = temporaryFolder();
  for (const [file, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.writeFileSync(path.join(root, file), content);
  }
  return root;
}

/** Reads a report against a folder, or these files, and renders its default fixes in memory. It needs no engine. */
export function planned(where, content, origin = {}) {
  const root = typeof where === 'string' ? where : folderWith(where);
  const report = readReport('the report', bytesOf(content));
  const disk = new WritableFiles(root);
  const files = new ReportFiles(report, { directory: root, ...origin }, disk);
  const candidates = candidatesOf(report, files).flatMap((file) => file.candidates);
  const rows = candidates.map(({ finding, skip }) => {
    const [first] = finding.remediations;
    const outcome = skip?.outcome ?? (first ? (first.safety === 'unsafe' ? 'unsafe' : 'ready') : 'no-fix');
    return { ...finding, outcome, reason: skip?.reason };
  });
  const offered = rows.flatMap((row, n) => (row.outcome === 'ready' ? [{ ...row.remediations[0], n }] : []));
  const { accepted, conflicts } = reconcile(offered);
  for (const { n } of conflicts) rows[n].outcome = 'deferred';
  const bases = new Map(accepted.flatMap(pathsOf).map((file) => [file, disk.require(file)]));
  const states = resultingFiles(render({ files: bases, fixes: accepted }, new Set(accepted.map(({ n }) => n))));
  const texts = Object.fromEntries([...states].map(([file, state]) => [file, state?.bytes.toString() ?? null]));
  return { report, rows, outcomes: rows.map(({ outcome }) => outcome), states, texts };
}

/** A SARIF log of one run. */
export const sarifLog = (results, run = {}, tool = 'scanner') => ({
  version: '2.1.0',
  runs: [{ tool: { driver: { name: tool } }, results, ...run }],
});

/** A SARIF result that replaces its own region. `uri` may be a whole artifact location. */
export function sarifResult(uri, region, text, more = {}) {
  const artifactLocation = typeof uri === 'string' ? { uri } : uri;
  const replacements = [{ deletedRegion: { ...region, snippet: undefined }, insertedContent: { text } }];
  return {
    ruleId: 'rule',
    message: { text: 'A finding' },
    locations: [{ physicalLocation: { artifactLocation, region } }],
    fixes: [{ artifactChanges: [{ artifactLocation, replacements }] }],
    ...more,
  };
}

export const columns = (startLine, startColumn, endColumn) => ({ startLine, startColumn, endColumn });

/** An entry of Ruff's JSON. Each edit is `[row, column, endRow, endColumn, content]`. */
export function ruffEntry(filename, edits, { code = 'X100', applicability = 'safe' } = {}) {
  const spans = edits.map(([row, column, endRow, endColumn, content]) => ({
    location: { row, column },
    end_location: { row: endRow, column: endColumn },
    content,
  }));
  const { location, end_location } = spans.at(-1);
  return { code, message: 'A finding', filename, location, end_location, fix: { applicability, edits: spans } };
}

/** A span of rustc's JSON over the first occurrence of `old` in an ASCII text. */
export function rustSpan(file, text, old, replacement = null, applicability = 'MachineApplicable') {
  const start = text.indexOf(old);
  const [from, to] = [start, start + old.length].map((offset) => text.slice(0, offset).split('\n'));
  return {
    file_name: file,
    is_primary: true,
    byte_start: start,
    byte_end: start + old.length,
    line_start: from.length,
    line_end: to.length,
    column_start: from.at(-1).length + 1,
    column_end: to.at(-1).length + 1,
    text: text
      .split(/\r?\n/)
      .slice(from.length - 1, to.length)
      .map((line) => ({ text: line })),
    suggested_replacement: replacement,
    suggestion_applicability: replacement === null ? null : applicability,
  };
}

export const rustDiagnostic = (primary, ...suggestions) => ({
  message: 'A finding',
  code: { code: 'lint' },
  level: 'warning',
  spans: [{ ...primary, suggested_replacement: null }],
  children: suggestions.map((spans) => ({ message: 'try', spans })),
});
