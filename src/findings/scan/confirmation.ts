// Lets a new scan make only those fixes that a plan has already.
import { type Change, type Finding, NO_BYTES, type Remediation } from '../../core/index.ts';
import { correctionOf } from '../../platform/identity/finding-id.ts';
import type { Candidate, CandidateFile } from '../import/candidates.ts';

/** A planned fix in a file that has changed since. */
export interface Doubted {
  finding: Finding;
  /** What its remediation does, apart from where. */
  correction?: string;
  /** Its edits in the file as it is now, where its text was found there. */
  relocated?: Change;
  /** Set when it addresses text that other fixes write, so that its line says nothing. */
  isLater: boolean;
}

type Offer = { finding: Finding; remediation: Remediation; correction: string };

const placeOf = ({ edits }: Change): string => edits.map(({ path, start, end }) => [path, start, end]).join();
const claimOf = ({ path, rule, evidence }: Finding): string => JSON.stringify([path, rule, evidence.message]);

/** Ways to know a fix again, the surest first. Each also asks for the same correction. */
const KEYS: readonly { old(doubted: Doubted): string | undefined; now(offer: Offer): string }[] = [
  { old: ({ finding }) => finding.id, now: ({ finding }) => finding.id },
  {
    old: ({ finding, relocated }) => relocated && finding.rule + placeOf(relocated),
    now: ({ finding, remediation }) => finding.rule + placeOf(remediation),
  },
  {
    old: ({ finding }) => claimOf(finding) + finding.evidence.line,
    now: ({ finding }) => claimOf(finding) + finding.evidence.line,
  },
  { old: ({ finding, isLater }) => (isLater ? claimOf(finding) : undefined), now: ({ finding }) => claimOf(finding) },
];

export class Confirmation {
  /** By the id of the new scan's finding. */
  private readonly pairs = new Map<string, Doubted>();
  private readonly taken = new Set<Doubted>();
  private readonly byPath: Map<string, Doubted[]>;
  private readonly byId: Map<string, Doubted>;
  private readonly confirmed = new WeakMap<CandidateFile, Map<Finding, Remediation>>();

  constructor(doubted: readonly Doubted[]) {
    this.byPath = Map.groupBy(doubted, ({ finding }) => finding.path);
    this.byId = new Map(doubted.map((each) => [each.finding.id, each]));
  }

  /** The planned finding that one of the new scan stands for. */
  plannedFor({ id }: Finding): Finding | undefined {
    const unpaired = this.byId.get(id);
    return (this.pairs.get(id) ?? (unpaired && !this.taken.has(unpaired) ? unpaired : undefined))?.finding;
  }

  readonly screen = ({ finding }: Candidate, file: CandidateFile): Candidate['skip'] => {
    const remediation = this.confirmed.getOrInsertComputed(file, () => this.confirm(file)).get(finding);
    if (!remediation) return { outcome: 'deferred', reason: 'the plan does not have this fix' };
    finding.remediations = [remediation];
    return undefined;
  };

  private confirm({ path, files, candidates }: CandidateFile): Map<Finding, Remediation> {
    const offers = candidates.flatMap(({ finding }) =>
      finding.remediations.map((remediation): Offer => {
        const correction = correctionOf(remediation, (file) => files.bytesAt(file) ?? NO_BYTES);
        return { finding, remediation, correction };
      }),
    );
    for (const key of KEYS) {
      const open = this.byPath.get(path)?.filter((each) => !this.taken.has(each) && key.old(each)) ?? [];
      const queues = Map.groupBy(open.reverse(), (each) => `${key.old(each)} ${each.correction}`);
      for (const offer of offers) {
        const doubted = !this.pairs.has(offer.finding.id) && queues.get(`${key.now(offer)} ${offer.correction}`)?.pop();
        if (!doubted) continue;
        this.pairs.set(offer.finding.id, doubted);
        this.taken.add(doubted);
      }
    }
    const same = offers.filter(({ finding, correction }) => this.pairs.get(finding.id)?.correction === correction);
    return new Map(same.map(({ finding, remediation }) => [finding, remediation]));
  }
}
