// The table of findings, with one row for each file: a row for each finding would cost more than applying its fix.
import { type FileFindings, type FindingInFile, firstIndex, idPrefix, sha256 } from '../../core/index.ts';
import type { Blobs } from './blobs.ts';
import { type Database, Table } from './database.ts';
import { packFindings, type StoredFindings, unpackFindings } from './finding-rows.ts';

/** Enough to tell whether a file's findings are worth loading. They are numbered from `first`. */
export interface FileEntry {
  first: number;
  path: string;
  rules: string[];
  /** For each finding, the index of its rule. */
  ruleIndexes: number[];
  digest: string;
}

export function countFindings(database: Database, campaign: string): number {
  const sql = 'SELECT first + count AS next FROM file_findings WHERE campaign = ? ORDER BY first DESC LIMIT 1';
  return database.one<{ next: number }>(sql, campaign)?.next ?? 0;
}

export class Findings extends Table {
  private readonly blobs: Blobs;

  constructor(database: Database, blobs: Blobs) {
    super(database);
    this.blobs = blobs;
  }

  /**
   * Stores the findings' bytes, which takes long, and returns their digest with the quick step that adds them to a
   * campaign. Their numbers must run on from `count`.
   */
  prepare(findingsByFile: readonly FileFindings[]): { digest: string; addTo(campaign: string): void } {
    const rows = findingsByFile.map((fileFindings) => {
      const { path, findings } = fileFindings;
      const rules = new Map<string, number>();
      const ruleIndexes = findings.map(({ rule }) => rules.getOrInsert(rule, rules.size));
      const digest = this.blobs.putJson(packFindings(fileFindings));
      const prefixes = [''];
      for (const finding of findings) {
        prefixes.push(idPrefix(finding.id));
        for (const remediation of finding.remediations) prefixes.push(idPrefix(remediation.id));
      }
      const first = findings[0]?.n ?? 0;
      const entry: FileEntry = { first, path, rules: [...rules.keys()], ruleIndexes, digest };
      return { digest, columns: [first, findings.length, JSON.stringify(entry), prefixes.join(' ')] };
    });
    return {
      digest: sha256(rows.map(({ digest }) => digest).join()),
      addTo: (campaign) => {
        for (const { columns } of rows)
          this.database.run('INSERT INTO file_findings VALUES (?, ?, ?, ?, ?)', campaign, ...columns);
      },
    };
  }

  count(campaign: string): number {
    return countFindings(this.database, campaign);
  }

  private select(condition: string, ...values: string[]): FileEntry[] {
    // One JSON value crosses from SQLite far faster than thousands of rows.
    const sql = `SELECT group_concat(entry) AS entries FROM (SELECT entry FROM file_findings WHERE ${condition} ORDER BY first)`;
    return JSON.parse(`[${this.database.column<string | null>(sql, ...values)[0] ?? ''}]`) as FileEntry[];
  }

  entries(campaign: string): FileEntry[] {
    return this.select('campaign = ?', campaign);
  }

  /** The files that may hold an id that starts like this one. */
  entriesWithId(campaign: string, id: string): FileEntry[] {
    return this.select('campaign = ? AND instr(ids, ?)', campaign, ` ${idPrefix(id)}`);
  }

  load({ digest }: FileEntry): FileFindings {
    return unpackFindings(this.blobs.getJson<StoredFindings>(digest));
  }

  /** The findings with these numbers, each with the others of its file. */
  numbered(campaign: string, numbers: Iterable<number>): Map<number, FindingInFile> {
    const entries = this.entries(campaign);
    const found = new Map<number, FindingInFile>();
    const loaded = new Map<FileEntry, FileFindings>();
    for (const n of numbers) {
      const entry = entries[firstIndex(entries.length, (at) => (entries[at] as FileEntry).first > n) - 1];
      if (!entry) continue;
      const fileFindings = loaded.getOrInsertComputed(entry, () => this.load(entry));
      const finding = fileFindings.findings[n - entry.first];
      if (finding) found.set(n, { finding, fileFindings });
    }
    return found;
  }
}
