// Recognises a finding again when the next round's scan reports it.
import type { FileFindings, Finding, Fix, Lines, Range, SkipReason } from '../../core/index.ts';

/** A finding as one scan reported it. */
export interface Reading {
  finding: Finding;
  /** Its path and bases are the finding's; the other findings on it may be kept from another scan. */
  fileFindings: FileFindings;
  round: number;
}

/** One finding, through all the scans that report it. */
export interface Case {
  /** Its number until the rounds are over. */
  n: number;
  producer: string;
  /** The reading that goes on record: the first, unless another correction than that one's is planned. */
  kept: Reading;
  latest: Reading;
  /** Set when the first scan did not report it. */
  followsUp?: Fix['followsUp'];
  /** Where it is in the file's latest version. */
  span?: Range;
  fix?: Fix;
  skip?: SkipReason;
}

type KeyOf = (finding: Finding, span: Range | undefined) => string;

const samePlaceAndClaim: KeyOf = ({ rule, evidence }, span) =>
  `${span?.start} ${span?.end} ${rule} ${evidence.message}`;
const AT_ITS_PLACE: readonly KeyOf[] = [
  samePlaceAndClaim,
  ({ rule, evidence }, span) => `${span?.start} ${rule} ${evidence.message}`,
  ({ rule, evidence }, span) => (span ? `${span.start} ${rule}` : `${rule} ${evidence.message}`),
];
const ON_ITS_LINES: readonly KeyOf[] = [({ rule, evidence }) => `${rule} ${evidence.message}`, ({ rule }) => rule];

const startOf = ({ span }: { span?: Range }): number => span?.start ?? 0;

/** Pairs a scan's findings about one file with the cases of the scans before it. */
export class Pairing {
  private readonly findings: readonly Finding[];
  readonly pairs = new Map<Finding, Case>();
  private readonly taken = new Set<Case>();

  constructor(findings: readonly Finding[]) {
    this.findings = findings;
  }

  has(known: Case): boolean {
    return this.taken.has(known);
  }

  /** @param order below zero if the case lies before the finding, above if after it */
  private pairBy(cases: readonly Case[], keyOf: KeyOf, order: (known: Case, finding: Finding) => number): void {
    const left = cases.filter((known) => !this.taken.has(known)).sort((a, b) => startOf(a) - startOf(b));
    if (!left.length) return;
    const queues = Map.groupBy(left.reverse(), ({ latest, span }) => keyOf(latest.finding, span));
    for (const finding of this.findings) {
      const queue = this.pairs.has(finding) ? undefined : queues.get(keyOf(finding, finding.span));
      while (queue?.length && order(queue.at(-1) as Case, finding) < 0) queue.pop();
      const known = queue?.at(-1);
      if (!known || order(known, finding) > 0) continue;
      queue?.pop();
      this.pairs.set(finding, known);
      this.taken.add(known);
    }
  }

  /** For cases that no fix was made for. Where other fixes rewrote their text, only the lines are left to go by. */
  follow(cases: readonly Case[], lines: Lines): void {
    for (const keyOf of AT_ITS_PLACE) this.pairBy(cases, keyOf, () => 0);
    const order = ({ span }: Case, finding: Finding): number => {
      if (!span || finding.line > lines.indexAt(span.end) + 1) return -1;
      return finding.line < lines.indexAt(span.start) + 1 ? 1 : 0;
    };
    for (const keyOf of ON_ITS_LINES) this.pairBy(cases, keyOf, order);
  }

  /** For cases whose fix was just made: only the very same claim, with no further fix, shows that it did not work. */
  outlive(fixed: readonly Case[]): void {
    this.pairBy(fixed, samePlaceAndClaim, (_, { remediations }) => (remediations.length ? 1 : 0));
  }
}
