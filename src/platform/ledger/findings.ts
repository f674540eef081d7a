import { firstIndex } from '../../core/collections.ts';
import { sha256 } from '../../core/hash.ts';
import { idPrefix } from '../../core/model/ids.ts';
import type { Finding, Sheet } from '../../core/model/records.ts';
import type { Blobs } from './blobs.ts';
import type { Database } from './database.ts';
import { packSheet, type StoredSheet, unpackSheet } from './finding-rows.ts';

/** Enough to tell whether a sheet is worth loading. Its findings are numbered from `first`. */
export interface SheetEntry {
  first: number;
  path: string;
  rules: string[];
  /** For each finding, the index of its rule. */
  ruleIndexes: number[];
  digest: string;
}

export function countFindings(database: Database, campaign: string): number {
  const sql = 'SELECT first + count AS next FROM sheets WHERE campaign = ? ORDER BY first DESC LIMIT 1';
  return database.one<{ next: number }>(sql, campaign)?.next ?? 0;
}

/** A campaign's findings, one row for each file: a row for each finding would cost more than applying its fix. */
export class Sheets {
  private readonly database: Database;
  private readonly blobs: Blobs;

  constructor(database: Database, blobs: Blobs) {
    this.database = database;
    this.blobs = blobs;
  }

  /** The findings' numbers must run on from `count`. Returns a digest of the sheets. */
  add(campaign: string, sheets: readonly Sheet[]): string {
    const digests = sheets.map((sheet) => {
      const { path, findings } = sheet;
      const rules = new Map<string, number>();
      const ruleIndexes = findings.map(({ rule }) => rules.getOrInsertComputed(rule, () => rules.size));
      const digest = this.blobs.putJson(packSheet(sheet));
      const prefixes = [''];
      for (const finding of findings) {
        prefixes.push(idPrefix(finding.id));
        for (const remediation of finding.remediations) prefixes.push(idPrefix(remediation.id));
      }
      const first = findings[0]?.n ?? 0;
      const entry: SheetEntry = { first, path, rules: [...rules.keys()], ruleIndexes, digest };
      this.database.run(
        'INSERT INTO sheets VALUES (?, ?, ?, ?, ?)',
        campaign,
        first,
        findings.length,
        JSON.stringify(entry),
        prefixes.join(' '),
      );
      return digest;
    });
    return sha256(digests.join());
  }

  count(campaign: string): number {
    return countFindings(this.database, campaign);
  }

  private select(condition: string, ...values: string[]): SheetEntry[] {
    // One JSON value crosses from SQLite far faster than thousands of rows.
    const sql = `SELECT group_concat(entry) AS entries FROM (SELECT entry FROM sheets WHERE ${condition} ORDER BY first)`;
    return JSON.parse(
      `[${this.database.one<{ entries: string | null }>(sql, ...values)?.entries ?? ''}]`,
    ) as SheetEntry[];
  }

  entries(campaign: string): SheetEntry[] {
    return this.select('campaign = ?', campaign);
  }

  /** The sheets that may hold an id that starts like this one. */
  entriesWithId(campaign: string, id: string): SheetEntry[] {
    return this.select('campaign = ? AND instr(ids, ?)', campaign, ` ${idPrefix(id)}`);
  }

  load({ digest }: SheetEntry): Sheet {
    return unpackSheet(this.blobs.getJson<StoredSheet>(digest));
  }

  /** The findings with these numbers, each with its sheet. */
  findings(campaign: string, numbers: Iterable<number>): Map<number, { finding: Finding; sheet: Sheet }> {
    const entries = this.entries(campaign);
    const found = new Map<number, { finding: Finding; sheet: Sheet }>();
    const loaded = new Map<SheetEntry, Sheet>();
    for (const n of numbers) {
      const entry = entries[firstIndex(entries.length, (at) => (entries[at] as SheetEntry).first > n) - 1];
      if (!entry) continue;
      const sheet = loaded.getOrInsertComputed(entry, () => this.load(entry));
      const finding = sheet.findings[n - entry.first];
      if (finding) found.set(n, { finding, sheet });
    }
    return found;
  }
}
