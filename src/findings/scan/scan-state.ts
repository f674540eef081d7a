// Keeps every finding of every round, each once, with the fix that was made for it or the reason why none was.
import type { Finding, Fix, PositionMap, Range, SkippedFix } from '../../core/index.ts';
import { indexBy, Lines, NO_BYTES, required } from '../../core/index.ts';
import { pathsOf } from '../../plans/render.ts';
import { findingIdOf, nameRemediations } from '../../platform/identity/finding-id.ts';
import type { CandidateFile } from '../import/candidates.ts';
import type { Proposal } from '../import/proposal.ts';
import { type Case, Pairing, type Reading } from './cases.ts';
import { EditHistory } from './file-versions.ts';

const NO_LINES = new Lines(NO_BYTES);

/** What one of the user's tools reported in one round. */
export interface Scan {
  producer: string;
  files: CandidateFile[];
  /** Whether the tool has read this file, so that a finding which it does not report there is gone. */
  covers(path: string): boolean;
  /** A fixer's change may answer anything in its file. */
  isFixer?: true;
}

/** A later scan cannot lift these. */
const isFinal = ({ skip }: Case): boolean => skip?.outcome === 'rejected' || skip?.outcome === 'vetoed';
const canBeResolved = ({ skip }: Case): boolean => ['deferred', 'no-fix', 'unsafe'].includes(skip?.outcome ?? '');
const correctionIn = ({ finding }: Reading): string | undefined => finding.remediations[0]?.id;

export class ScanState {
  readonly cases: Case[] = [];
  readonly history = new EditHistory();
  /** Fixes that were made in the copy and must leave the plan. */
  readonly withdrawn: SkippedFix[] = [];
  /** By file and producer: what its last scan reported. */
  private readonly reported = new Map<string, Map<string, Case[]>>();
  private readonly ids = new Set<string>();
  private readonly known = new Map<Finding, Case>();
  private readonly gone: Case[] = [];
  private readonly producers = new Map<Finding, Scan>();

  private lastScanOf(path: string): Map<string, Case[]> {
    return this.reported.getOrInsertComputed(path, () => new Map());
  }

  /** Gives each finding that an earlier scan reported that one's id, and each new one an id that none has had. */
  recognise(scan: Scan): void {
    const withFindings = new Set(scan.files.map(({ path }) => path));
    for (const [path, byProducer] of this.reported) {
      if (withFindings.has(path) || !scan.covers(path)) continue;
      for (const known of byProducer.get(scan.producer) ?? []) if (!known.fix) this.gone.push(known);
      byProducer.delete(scan.producer);
    }
    for (const file of scan.files) this.recogniseIn(scan, file);
  }

  private recogniseIn(scan: Scan, file: CandidateFile): void {
    const earlier = this.lastScanOf(file.path).get(scan.producer) ?? [];
    const open = earlier.filter(({ fix }) => !fix);
    const pairing = new Pairing(file.candidates.map(({ finding }) => finding));
    pairing.follow(open, file.seen?.text.lines ?? NO_LINES);
    pairing.outlive(earlier.filter(({ fix }) => fix));
    const missing = open.filter((known) => !pairing.has(known));
    // In a file that could not be parsed they may all still be there.
    this.lastScanOf(file.path).set(scan.producer, scan.covers(file.path) ? [] : missing);
    if (scan.covers(file.path)) for (const known of missing) this.gone.push(known);

    file.candidates = file.candidates.filter((candidate) => {
      const { finding } = candidate;
      const known = pairing.pairs.get(finding);
      if (known?.fix) {
        const reason = `${finding.tool} still reports it after its fix`;
        this.withdrawn.push({ n: known.n, outcome: 'vetoed', reason });
        this.lastScanOf(file.path).get(scan.producer)?.push(known);
        return false;
      }
      this.producers.set(finding, scan);
      if (known) this.known.set(finding, known);
      if (known && isFinal(known)) candidate.skip = known.skip;
      const reportedId = finding.id;
      if (known) finding.id = known.kept.finding.id;
      while (!known && this.ids.has(finding.id)) {
        finding.evidence.twin = `${finding.evidence.twin ?? ''}+`;
        finding.id = findingIdOf(finding);
      }
      if (finding.id === reportedId) return true;
      for (const remediation of finding.remediations) remediation.id = '';
      nameRemediations(finding, (path) => file.files.bytesAt(path) ?? NO_LINES.bytes);
      return true;
    });
  }

  /**
   * Notes what became of the recognised findings, and returns the round's fixes under their cases' numbers.
   * @param since for each producer, the first round that its last scan had not seen
   * @param isWanted whether a finding is one that the campaign is about
   */
  enter(round: number, proposal: Proposal, since: Map<string, number>, isWanted: (finding: Finding) => boolean): Fix[] {
    const skips = new Map<number, Case['skip']>();
    for (const { members, outcome, reason } of proposal.stateChanges) {
      const skip = outcome && reason && outcome !== 'ready' && outcome !== 'applied' && { outcome, reason };
      if (skip) for (const n of members) skips.set(n, skip);
    }
    const planned = indexBy(proposal.content.fixes, ({ n }) => n);
    const fixes: Fix[] = [];
    for (const fileFindings of proposal.findingsByFile) {
      for (const finding of fileFindings.findings) {
        const scan = required(this.producers.get(finding), 'The scan of a finding');
        const { producer } = scan;
        const latest = { finding, fileFindings, round };
        const known = this.known.get(finding);
        const isSameFix = known && correctionIn(known.latest) === correctionIn(latest);
        const followsUp: Case['followsUp'] = round && !scan.isFixer ? [finding.path, finding.rule] : undefined;
        const entry = known ?? { n: this.cases.length, producer, kept: latest, latest, followsUp };
        if (!known) this.cases.push(entry);
        Object.assign(entry, { latest, span: finding.span, skip: skips.get(finding.n) });
        this.ids.add(finding.id);
        this.lastScanOf(fileFindings.path).getOrInsert(producer, []).push(entry);
        const fix = planned.get(finding.n);
        if (!fix) continue;
        if (correctionIn(entry.kept) !== correctionIn(latest)) entry.kept = latest;
        const needs = round ? this.needsOf(entry, fix, scan, isSameFix ? undefined : since.get(producer)) : undefined;
        const group = fix.group && `${producer} ${round} ${fix.group}`;
        const { n, followsUp: cause } = entry;
        entry.fix = { ...fix, n, round: round || undefined, needs, group, producer, followsUp: cause };
        fixes.push(entry.fix);
      }
    }
    for (const known of this.gone.splice(0)) if (isWanted(known.latest.finding)) this.resolve(known);
    this.known.clear();
    this.producers.clear();
    return fixes;
  }

  /** @param since set when this fix was not proposed at the last scan */
  private needsOf({ n, latest }: Case, fix: Fix, { isFixer }: Scan, since: number | undefined): number[] | undefined {
    const { history } = this;
    const { path, span, evidence } = latest.finding;
    let needs =
      isFixer || fix.operations
        ? pathsOf(fix).flatMap((file) => history.fixesIn(file))
        : fix.edits.flatMap((edit) => history.touching(edit.path, edit));
    if (since !== undefined && !isFixer) needs = history.causesOf(n, { path, span, text: evidence.text, since }, needs);
    return needs.length ? [...new Set(needs)] : undefined;
  }

  /** A finding that other fixes did away with has a fix with no edits, which lands when those have. */
  private resolve(known: Case): void {
    if (!canBeResolved(known)) return;
    const { n, span, producer, latest } = known;
    const { path, evidence } = latest.finding;
    const needs = [...new Set(this.history.causesOf(n, { path, span, text: evidence.text, since: latest.round }))];
    if (!needs.length) return;
    known.fix = { n, edits: [], needs, producer, followsUp: known.followsUp };
    known.skip = undefined;
  }

  /** Moves what was last reported about a file to where it is after a round. */
  move(path: string, map: PositionMap): void {
    for (const cases of this.lastScanOf(path).values())
      for (const known of cases) known.span &&= map.follow(known.span as Range);
  }
}
