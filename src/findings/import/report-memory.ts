import { sha256 } from '../../core/hash.ts';
import type { Freshness, ReportedFiles } from '../../core/model/records.ts';
import type { Ledger } from '../../platform/ledger/ledger.ts';
import type { SeenFile } from './seen-file.ts';

export interface Sight {
  bytes: Buffer;
  freshness: Freshness;
}

/** The bytes that one report was read against before, so that it stays usable after Remedy has landed part of it. */
export class ReportMemory {
  private readonly ledger: Ledger;
  private readonly repository: string;
  private readonly key: string;
  private readonly sights: Map<string, ReportedFiles[number][1]>;

  constructor(ledger: Ledger, repository: string, report: Uint8Array) {
    this.ledger = ledger;
    this.repository = repository;
    this.key = `${repository} ${sha256(report)}`;
    this.sights = new Map(ledger.reportedFiles.get(this.key));
  }

  /** Undefined unless the file holds those bytes still, or only Remedy has changed it since. */
  recall(path: string, now: Buffer): Sight | undefined {
    const [digest, freshness] = this.sights.get(path) ?? [];
    if (!digest || !freshness) return undefined;
    const current = sha256(now);
    if (current === digest) return freshness === 'outdated' ? undefined : { bytes: now, freshness };
    const bytes =
      this.ledger.transitions.between(this.repository, path, digest, current) && this.ledger.blobs.find(digest);
    return bytes && { bytes, freshness };
  }

  /** The bytes themselves are stored with the findings. */
  keep(files: Iterable<SeenFile>): void {
    for (const { path, exists, text, freshness, doubt } of files) {
      // A commit that was named once, perhaps wrongly, must not speak for a later run that names none.
      if (exists && freshness !== 'vouched')
        this.sights.set(path, [sha256(text.bytes), doubt ? 'outdated' : freshness]);
    }
    this.ledger.reportedFiles.set(this.key, [...this.sights]);
  }
}
