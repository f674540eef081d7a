// Sorts a campaign's findings into a plan, and gives a reason for each that stays out.
import type { Selector, Settings, SkippedFix, SkipReason, StateChange } from '../../core/index.ts';
import { numbersOf, shortId } from '../../core/index.ts';
import type { FileFindings, FileState, Finding, Fix, LineShifts, PlanContent } from '../../core/model/records.ts';
import { type Drift, type Drifts, driftOf, moveFix, UNCONFIRMED } from '../../plans/drift.ts';
import { Guard } from '../../plans/guard.ts';
import { Matcher, selectsAll } from '../../plans/matching.ts';
import { reconcile } from '../../plans/reconcile.ts';
import { bind } from '../../plans/remainder.ts';
import { pathsOf } from '../../plans/render.ts';
import { withNeeds } from '../../plans/selection.ts';
import { orSkip, stateChangesOf, withConsequences } from '../../plans/skipped.ts';
import { SuppressionSet } from '../../plans/suppression.ts';
import { Snapshot } from '../../platform/files/snapshot.ts';
import type { WritableFiles } from '../../platform/files/tree.ts';
import type { Ledger } from '../../platform/ledger/ledger.ts';
import { Router } from '../routing/router.ts';
import type { Candidate, CandidateFile } from './candidates.ts';
import { routedSkip, routeFindings } from './routing.ts';

export interface ProposalContext {
  ledger: Ledger;
  home: string;
  repository: string;
  disk: WritableFiles;
  settings: Settings;
  selector: Selector;
  /** The number that the first finding gets. */
  firstNumber: number;
  /** Findings that the campaign has already. */
  known?: readonly Finding[];
  /** Where `disk` is a scratch copy: the checkout's guard, and the suppressions as they stand in the copy. */
  guard?: Guard;
  suppressionSet?: SuppressionSet;
}

/** Findings sorted into a plan and the reasons for staying out of it. */
export type Proposal = { findingsByFile: FileFindings[]; content: PlanContent; stateChanges: StateChange[] };

const firstEditOf = (fix: Fix): { start: number; end: number } => fix.edits[0] ?? { start: 0, end: 0 };

class Planner {
  private readonly context: ProposalContext;
  private readonly findingsByFile: FileFindings[] = [];
  private readonly findings: Finding[] = [];
  private readonly skips: SkippedFix[] = [];
  /** Every finding's offered fix, also those that are skipped: their groups must learn of it. */
  private readonly offered: Fix[] = [];
  private readonly relocated: LineShifts = { members: [], shifts: [] };
  private readonly known = new Map<string, Finding>();
  private readonly files = new Map<string, FileState | null>();
  private readonly matcher: Matcher;
  private readonly guard: Guard;
  private readonly suppressionSet: SuppressionSet;
  private readonly router: Router;

  constructor(context: ProposalContext) {
    this.context = context;
    this.matcher = new Matcher(context.selector);
    this.guard = context.guard ?? new Guard(context.disk.tree.root, context.home, context.settings);
    this.suppressionSet = context.suppressionSet ?? new SuppressionSet(context.ledger, context.repository);
    this.router = new Router(context.settings.generated, () => new Snapshot(context.disk.tree.root));
    for (const finding of context.known ?? []) this.known.set(finding.id, finding);
  }

  add(file: CandidateFile): void {
    const { ledger, disk, repository, firstNumber } = this.context;
    const candidates = file.candidates.filter(({ finding }) => this.isNew(finding));
    if (!candidates.length) return;
    const paths = new Set(file.seen ? [file.path] : []);
    for (const { finding } of candidates) {
      finding.n = firstNumber + this.findings.length;
      this.findings.push(finding);
      for (const remediation of finding.remediations) for (const path of pathsOf(remediation)) paths.add(path);
    }
    const drifts = new Map<string, Drift | undefined>();
    const bases = [...paths].map((path): FileFindings['bases'][number] => {
      const seen = file.files.bytesAt(path);
      const now = this.files.getOrInsertComputed(path, () => disk.require(path));
      drifts.set(path, driftOf({ ledger, repository }, path, seen, now?.bytes ?? null));
      return [path, seen && ledger.blobs.put(seen)];
    });
    const fileFindings: FileFindings = { path: file.path, bases, findings: candidates.map(({ finding }) => finding) };
    this.findingsByFile.push(fileFindings);

    routeFindings(this.router, file, candidates);
    const held = this.suppressionSet.of(fileFindings);
    const fixes = candidates.flatMap((candidate) => this.offer(candidate, held, drifts) ?? []);
    // Of two fixes that conflict, the one that starts first lands, as in the linters' own fixers.
    fixes.sort((a, b) => firstEditOf(a).start - firstEditOf(b).start || firstEditOf(a).end - firstEditOf(b).end);
    for (const fix of fixes) this.offered.push(fix);
  }

  /** Two reports can hold one finding. The later stays only if it brings a fix where the earlier has none. */
  private isNew(finding: Finding): boolean {
    const earlier = this.known.get(finding.id);
    if (earlier && (earlier.remediations.length || !finding.remediations.length)) return false;
    this.known.set(finding.id, finding);
    return true;
  }

  /** Puts the remediation to offer first, or says why there is none. */
  private choose(candidate: Candidate, held: Map<string, SkipReason>): SkipReason | undefined {
    const { finding, reported } = candidate;
    const skip = held.get(finding.id) ?? candidate.skip ?? routedSkip(candidate, this.allowsUnsafe(finding));
    if (skip) return skip;
    const [first] = finding.remediations;
    if (!first) return { outcome: 'no-fix', reason: reported.whyNoFix ?? 'the report proposes no fix' };
    const open = held.size ? finding.remediations.filter(({ id }) => !held.has(id)) : finding.remediations;
    const chosen =
      open.find(({ id }) => this.matcher.names(id)) ?? open.find(({ safety }) => safety !== 'unsafe') ?? open[0];
    if (!chosen) return held.get(first.id);
    if (chosen !== first) finding.remediations = [chosen, ...finding.remediations.filter((other) => other !== chosen)];
    if (chosen.safety !== 'unsafe' || this.allowsUnsafe(finding)) return undefined;
    return { outcome: 'unsafe', reason: `${finding.tool} does not call the fix safe; plan it with --unsafe or --id` };
  }

  private allowsUnsafe(finding: Finding): boolean {
    return this.context.settings.unsafe || (this.matcher.needsIds && this.matcher.id(finding));
  }

  private offer(candidate: Candidate, held: Map<string, SkipReason>, drifts: Drifts): Fix | undefined {
    const { finding, reported } = candidate;
    const { n } = finding;
    const { group, selfEvident, producer } = reported;
    const skip = this.choose(candidate, held);
    if (skip) this.skips.push({ n, ...skip });
    const [remediation] = finding.remediations;
    const placed =
      !skip &&
      remediation &&
      orSkip(n, this.skips, () => {
        const { edits, operations } = remediation;
        const { fix, lineShift, unconfirmed } = moveFix({ n, edits, operations, group, selfEvident, producer }, drifts);
        if (lineShift) {
          this.relocated.members.push(n);
          this.relocated.shifts.push(lineShift);
        }
        this.guard.admit(fix, (path) => this.files.get(path));
        if ((unconfirmed || candidate.unconfirmed) && !this.allowsUnsafe(finding)) {
          const reason = `${UNCONFIRMED}; make a new report, or plan it with --unsafe or --id`;
          this.skips.push({ n, outcome: 'unsafe', reason });
        }
        return fix;
      });
    return placed || (group === undefined ? undefined : { n, edits: [], group });
  }

  private findingOf(n: number): Finding {
    return this.findings[n - this.context.firstNumber] as Finding;
  }

  private viable(): Fix[] {
    const out = new Set(numbersOf(withConsequences(this.offered, this.skips)));
    return this.offered.filter(({ n }) => !out.has(n));
  }

  private selectedOf(viable: Fix[]): Fix[] {
    if (selectsAll(this.context.selector)) return viable;
    const matching = numbersOf(viable).filter((n) => this.matcher.finding(this.findingOf(n)));
    const selected = withNeeds(viable, matching);
    for (const { n } of viable)
      if (!selected.has(n)) this.skips.push({ n, outcome: 'excluded', reason: 'it was not selected' });
    return viable.filter(({ n }) => selected.has(n));
  }

  private holdVetoedGroups(): void {
    const grouped = this.suppressionSet.isEmpty ? [] : this.offered.filter(({ group }) => group !== undefined);
    for (const members of Map.groupBy(grouped, ({ group }) => group).values()) {
      const veto = this.suppressionSet.ofGroup(members.map(({ n }) => this.findingOf(n)));
      if (veto) for (const { n } of members) this.skips.push({ n, ...veto });
    }
  }

  finish(): Proposal {
    this.holdVetoedGroups();
    // Selecting comes before reconciling, so that no selected fix gives way to one that was not asked for.
    const { conflicts } = reconcile(this.selectedOf(this.viable()));
    for (const { n, winner } of conflicts) {
      const { rule, id } = this.findingOf(winner);
      const reason = `it overlaps the ${rule} fix of ${shortId(id)}; scan again once that has landed`;
      this.skips.push({ n, outcome: 'deferred', reason });
    }
    const fixes = this.viable().sort((a, b) => a.n - b.n);
    const ready: StateChange = { outcome: 'ready', members: numbersOf(fixes) };
    const stateChanges = [ready, ...stateChangesOf(withConsequences(this.offered, this.skips)), this.relocated];
    return { findingsByFile: this.findingsByFile, content: bind(fixes, this.files), stateChanges };
  }
}

/** Numbers the findings and decides which fixes are offered. It stores the bytes that the reports saw. */
export function propose(files: Iterable<CandidateFile>, context: ProposalContext): Proposal {
  const planner = new Planner(context);
  for (const file of files) planner.add(file);
  return planner.finish();
}
