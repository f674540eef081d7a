// Makes the tools' fixes in the scratch copy, round after round, until none is left.
import type { FileChange, FileState, Finding, SkippedFix, SkipReason } from '../../core/index.ts';
import { NO_BYTES, numbersOf, required, sha256, some } from '../../core/index.ts';
import { Guard } from '../../plans/guard.ts';
import { Matcher } from '../../plans/matching.ts';
import { changesOf, pathsOf, resultingFiles } from '../../plans/render.ts';
import { SuppressionSet } from '../../plans/suppression.ts';
import type { WritableFiles } from '../../platform/files/tree.ts';
import type { Scratch } from '../../platform/scratch/scratch.ts';
import { builtInVetoes } from '../checks/built-in.ts';
import type { Candidate, CandidateFile } from '../import/candidates.ts';
import { type Proposal, type ProposalContext, propose } from '../import/proposal.ts';
import { type Scan, ScanState } from './scan-state.ts';

export interface RoundsContext
  extends Pick<ProposalContext, 'ledger' | 'home' | 'repository' | 'settings' | 'selector'> {
  /** The user's checkout. */
  root: string;
  scratch: Scratch;
  /** Keeps a recognised finding's fix out of this round. */
  screen?(candidate: Candidate, file: CandidateFile, round: number): Candidate['skip'];
}

const stateKey = (file: FileState | null): string => (file ? `${file.mode} ${sha256(file.bytes)}` : 'absent');

export class Rounds {
  private readonly context: RoundsContext;
  readonly state = new ScanState();
  /** The files that fixes touch, as the checkout had them. */
  readonly base = new Map<string, FileState | null>();
  readonly current = new Map<string, FileState | null>();
  /** How many rounds have made fixes. */
  count = 0;
  readonly cycling = new Set<string>();
  readonly endless = new Set<string>();
  /** For each file, the round that started from each version that it has had. */
  private readonly versions = new Map<string, Map<string, number>>();
  private readonly since = new Map<string, number>();
  private readonly suppressionSet: SuppressionSet;
  private readonly matcher: Matcher;
  private unrecorded?: () => void;

  constructor(context: RoundsContext) {
    this.context = context;
    this.suppressionSet = new SuppressionSet(context.ledger, context.repository);
    this.matcher = new Matcher(context.selector);
  }

  /**
   * Plans what some tools report about the copy, makes the fixes that may land, and returns the paths that changed.
   * @param isOver set when no further fix is to be made
   */
  async take(scans: readonly Scan[], disk: WritableFiles, isOver = false): Promise<string[]> {
    this.catchUp();
    const { state, context, count: round } = this;
    for (const scan of scans) state.recognise(scan);
    const files = scans.flatMap((scan) => scan.files);
    const candidates = new Map<Finding, Candidate>();
    for (const file of files) {
      for (const candidate of file.candidates) {
        candidates.set(candidate.finding, candidate);
        candidate.skip ??= context.screen?.(candidate, file, round);
      }
    }
    for (;;) {
      const proposal = this.propose(files, disk);
      const findings = proposal.findingsByFile.flatMap((fileFindings) => fileFindings.findings);
      const { content } = proposal;
      const all = new Set(numbersOf(content.fixes));
      const changes = changesOf(content, all);
      const { vetoes } = await builtInVetoes(content, all, 'delta');
      const stopped = vetoes.length ? vetoes : this.goingNowhere(proposal, changes, isOver);
      if (!stopped.length) return this.apply(scans, proposal, changes);
      // A fix that gave way to one of these gets its turn.
      for (const { n, outcome, reason } of stopped)
        required(candidates.get(findings[n] as Finding), 'A candidate').skip = { outcome, reason };
    }
  }

  private propose(files: readonly CandidateFile[], disk: WritableFiles): Proposal {
    const { ledger, home, root, settings } = this.context;
    const guard = new Guard(root, home, settings);
    const { suppressionSet } = this;
    return ledger.blobs.batched(() => propose(files, { ...this.context, disk, guard, suppressionSet, firstNumber: 0 }));
  }

  /** The fixes that would take a file back to a version that it has had; or all, once the rounds are used up. */
  private goingNowhere(proposal: Proposal, changes: readonly FileChange[], isOver: boolean): SkippedFix[] {
    const { content, findingsByFile } = proposal;
    const starts = new Map(changes.map(({ path, after }) => [path, this.versions.get(path)?.get(stateKey(after))]));
    const paths = [...starts.keys()].filter((path) => isOver || starts.get(path) !== undefined);
    if (!paths.length) return [];
    const findings = findingsByFile.flatMap((fileFindings) => fileFindings.findings);
    const byPath = Map.groupBy(
      content.fixes.flatMap((fix) => pathsOf(fix).map((path) => ({ path, n: fix.n }))),
      ({ path }) => path,
    );
    return paths.flatMap((path) => {
      const start = starts.get(path);
      const next = byPath.get(path) ?? [];
      (start === undefined ? this.endless : this.cycling).add(path);
      const skip = breakCircle(
        this.state,
        path,
        next.map(({ n }) => findings[n] as Finding),
        start,
      );
      return next.map(({ n }) => ({ n, ...skip }));
    });
  }

  /** Records the round's findings. That can wait until the next scan is running. */
  catchUp(): void {
    this.unrecorded?.();
    this.unrecorded = undefined;
  }

  private record(round: number, scans: readonly Scan[], proposal: Proposal, changes: readonly FileChange[]): void {
    const { state } = this;
    const { files } = proposal.content;
    const fixes = state.enter(round, proposal, this.since, (finding) => this.matcher.finding(finding));
    for (const { producer } of scans) this.since.set(producer, round);
    if (!fixes.length) return;
    for (const [path, file] of files) {
      if (!this.base.has(path)) this.base.set(path, file);
      this.versions.getOrInsertComputed(path, () => new Map()).set(stateKey(file), round);
    }
    for (const [path, map] of state.history.add(round, fixes, (file) => files.get(file)?.bytes ?? NO_BYTES))
      state.move(path, map);
    this.suppressionSet.follow(changes);
  }

  private apply(scans: readonly Scan[], proposal: Proposal, changes: readonly FileChange[]): string[] {
    const round = this.count;
    this.unrecorded = () => this.record(round, scans, proposal, changes);
    if (!proposal.content.fixes.length) return [];
    const results = resultingFiles(changes);
    for (const [path, file] of results) this.current.set(path, file);
    this.context.scratch.set(this.current);
    this.count++;
    return [...results.keys()];
  }
}

/**
 * Withdraws the fixes in a file that led nowhere, and returns the reason for skipping the next ones.
 * @param next the findings whose fixes would go on
 * @param start the round whose version they would come back to; none when they only never end
 */
function breakCircle(state: ScanState, path: string, next: readonly Finding[], start?: number): SkipReason {
  const made = state.history.fixesIn(path).map((n) => required(state.cases[n], 'A case'));
  const ruleOf = (n: number): string | undefined => state.cases[n]?.latest.finding.rule;
  const since = start ?? made.at(-1)?.fix?.round ?? 0;
  const recent = numbersOf(made.filter(({ fix }) => (fix?.round ?? 0) >= since));
  const rules = new Set([...recent.map((n) => ruleOf(n) ?? ''), ...next.map(({ rule }) => rule)]);
  const circle = new Set(recent);
  // They may have gone back and forth already while other fixes still changed the file.
  for (const n of circle)
    for (const need of state.cases[n]?.fix?.needs ?? []) if (rules.has(ruleOf(need) ?? '')) circle.add(need);
  const names = some([...rules]);
  const reason = `the fixes of ${names} ${start === undefined ? 'do not come to an end' : 'undo each other in a cycle'}`;
  for (const n of circle) state.withdrawn.push({ n, outcome: 'deferred', reason });
  return { outcome: 'deferred', reason };
}
