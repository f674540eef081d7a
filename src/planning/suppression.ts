import { groupBy } from '../contracts/collections.js';
import type { Setback, Sheet } from '../contracts/records.js';
import type { Campaign } from '../ledger/campaigns.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Mark } from '../ledger/marks.js';

export type Suppression = Omit<Setback, 'n'>;

export function suppressionOf({ kind, by, reason }: Mark): Suppression {
  const what = kind === 'finding' ? 'the finding' : 'this correction, and the finding stays open';
  return { outcome: 'rejected', reason: `${by} rejected ${what} (${reason})` };
}

/** A repository's standing rejections. */
export class Suppressions {
  private readonly marks: Map<string, Mark[]>;

  constructor(ledger: Ledger, repository: string) {
    this.marks = groupBy(ledger.marks.all(repository), (mark) => mark.path);
  }

  get isEmpty(): boolean {
    return this.marks.size === 0;
  }

  concern(path: string): boolean {
    return this.marks.has(path);
  }

  /** What holds back each of the sheet's findings and remediations, by id. */
  of(sheet: Sheet): Map<string, Suppression> {
    return new Map(this.marks.get(sheet.path)?.map((mark) => [mark.target, suppressionOf(mark)]));
  }
}

/** Those of a campaign's findings that a standing rejection holds back. */
export function suppressedFixes(ledger: Ledger, campaign: Campaign, among: (n: number) => boolean): Setback[] {
  const suppressions = new Suppressions(ledger, campaign.repository);
  if (suppressions.isEmpty) return [];
  return ledger.sheets
    .entries(campaign.id)
    .filter((entry) => suppressions.concern(entry.path))
    .flatMap((entry) => {
      const sheet = ledger.sheets.load(entry);
      const held = suppressions.of(sheet);
      return sheet.findings.flatMap(({ n, id, remediations: [offered] }) => {
        const suppression = among(n) && (held.get(id) ?? held.get(offered?.id ?? ''));
        return suppression ? [{ n, ...suppression }] : [];
      });
    });
}
