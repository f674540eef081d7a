import { builtInVetoes } from '../checks/built-in.js';
import { getOrAdd, required } from '../contracts/collections.js';
import { sha256 } from '../contracts/hash.js';
import type { FileState, Finding, Fix, Setback } from '../contracts/records.js';
import { some } from '../contracts/words.js';
import type { Candidate, CandidateFile } from '../intake/candidates.js';
import { type Proposal, type ProposalContext, propose } from '../intake/proposal.js';
import { Guard } from '../planning/guard.js';
import { Matcher } from '../planning/matching.js';
import { pathsOf, render, resultingFiles } from '../planning/render.js';
import { Suppressions } from '../planning/suppression.js';
import type { FileChange } from '../regions/diff.js';
import type { Scratch } from '../scratch/scratch.js';
import type { WritableFiles } from '../workspace/writable.js';
import { Casebook, type Scan } from './casebook.js';

const NO_BYTES = Buffer.alloc(0);

export interface RoundsContext
  extends Pick<ProposalContext, 'ledger' | 'home' | 'repository' | 'settings' | 'selector'> {
  /** The user's checkout. */
  root: string;
  scratch: Scratch;
  /** Keeps a recognised finding's fix out of this round. */
  screen?(candidate: Candidate, file: CandidateFile, round: number): Candidate['setback'];
}

const stateKey = (file: FileState | null): string => (file ? `${file.mode} ${sha256(file.bytes)}` : 'absent');
const numbersOf = (fixes: readonly Fix[]): Set<number> => new Set(fixes.map(({ n }) => n));

/** The scratch copy on its way from the checkout's bytes to those that no tool has a fix for. */
export class Rounds {
  readonly book = new Casebook();
  /** The files that fixes touch, as the checkout had them. */
  readonly base = new Map<string, FileState | null>();
  readonly current = new Map<string, FileState | null>();
  /** How many rounds have made fixes. */
  count = 0;
  readonly cycling = new Set<string>();
  /** For each file, the round that started from each version that it has had. */
  private readonly versions = new Map<string, Map<string, number>>();
  private readonly since = new Map<string, number>();
  private readonly suppressions: Suppressions;
  private readonly matcher: Matcher;

  constructor(private readonly context: RoundsContext) {
    this.suppressions = new Suppressions(context.ledger, context.repository);
    this.matcher = new Matcher(context.selector);
  }

  /**
   * Plans what some tools report about the copy, makes the fixes that may land, and returns the paths that changed.
   * @param refusal set when no further fix is to be made
   */
  async take(scans: readonly Scan[], disk: WritableFiles, refusal?: string): Promise<string[]> {
    const { book, context, count: round } = this;
    for (const scan of scans) book.recognise(scan);
    const files = scans.flatMap((scan) => scan.files);
    const candidates = new Map<Finding, Candidate>();
    for (const file of files) {
      for (const candidate of file.candidates) {
        candidates.set(candidate.finding, candidate);
        candidate.setback ??= context.screen?.(candidate, file, round);
      }
    }
    for (;;) {
      const proposal = this.propose(files, disk);
      const findings = proposal.sheets.flatMap((sheet) => sheet.findings);
      const { content } = proposal;
      const changes = render(content, numbersOf(content.fixes));
      const stopped = refusal
        ? content.fixes.map(({ n }): Setback => ({ n, outcome: 'deferred', reason: refusal }))
        : (await builtInVetoes(content, numbersOf(content.fixes), 'delta')).vetoes;
      if (!stopped.length) stopped.push(...this.closingCycles(content.fixes, changes, findings));
      if (!stopped.length) return this.apply(scans, proposal, changes);
      // A fix that gave way to one of these gets its turn.
      for (const { n, outcome, reason } of stopped)
        required(candidates.get(findings[n] as Finding), 'A candidate').setback = { outcome, reason };
    }
  }

  private propose(files: readonly CandidateFile[], disk: WritableFiles): Proposal {
    const { ledger, home, root, settings } = this.context;
    const guard = new Guard(root, home, settings);
    const { suppressions } = this;
    return ledger.transaction(() => propose(files, { ...this.context, disk, guard, suppressions, firstNumber: 0 }));
  }

  /** The fixes that would take a file back to a version that it has had. The ones that led away from it go too. */
  private closingCycles(
    fixes: readonly Fix[],
    changes: readonly FileChange[],
    findings: readonly Finding[],
  ): Setback[] {
    const starts = new Map<string, number>();
    for (const { path, after } of changes) {
      const round = this.versions.get(path)?.get(stateKey(after));
      if (round !== undefined) starts.set(path, round);
    }
    return [...starts].flatMap(([path, start]) => {
      const closing = fixes.filter((fix) => pathsOf(fix).includes(path));
      const caseOf = (n: number) => required(this.book.cases[n], 'A case');
      const circle = new Set(this.book.history.fixesIn(path).filter((n) => (caseOf(n).fix?.round ?? 0) >= start));
      const ruleOf = (n: number): string => caseOf(n).latest.finding.rule;
      const rules = new Set([...[...circle].map(ruleOf), ...closing.map(({ n }) => (findings[n] as Finding).rule)]);
      // They may have gone back and forth already while other fixes still changed the file.
      for (const n of circle)
        for (const need of caseOf(n).fix?.needs ?? []) if (rules.has(ruleOf(need))) circle.add(need);
      const setback = {
        outcome: 'deferred',
        reason: `its fix is part of a cycle: fixes of ${some([...rules])} undo each other`,
      } as const;
      for (const n of circle) this.book.withdrawn.push({ n, ...setback });
      this.cycling.add(path);
      return closing.map(({ n }) => ({ n, ...setback }));
    });
  }

  private apply(scans: readonly Scan[], proposal: Proposal, changes: readonly FileChange[]): string[] {
    const { book, count: round } = this;
    const { files } = proposal.content;
    const fixes = book.enter(round, proposal, this.since, (finding) => this.matcher.finding(finding));
    for (const { producer } of scans) this.since.set(producer, round);
    if (!fixes.length) return [];
    for (const [path, file] of files) {
      if (!this.base.has(path)) this.base.set(path, file);
      getOrAdd(this.versions, path, () => new Map()).set(stateKey(file), round);
    }
    for (const [path, map] of book.history.add(round, fixes, (file) => files.get(file)?.bytes ?? NO_BYTES))
      book.move(path, map);
    this.suppressions.follow(changes);
    const results = resultingFiles(changes);
    for (const [path, file] of results) this.current.set(path, file);
    this.context.scratch.set(this.current);
    this.count++;
    return [...results.keys()];
  }
}
