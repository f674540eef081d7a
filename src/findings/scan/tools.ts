// Runs the user's scanners until they have no fix left, then each fixer once, then the scanners again.
import path from 'node:path';
import type { Command, Coverage } from '../../core/index.ts';
import { counted, coverageOf, FixError, InputError, LIMITS, some } from '../../core/index.ts';
import { Matcher } from '../../plans/matching.ts';
import { WritableFiles } from '../../platform/files/tree.ts';
import { takesFiles } from '../../platform/scratch/placeholder.ts';
import { commandKey } from '../../platform/settings/settings.ts';
import { Baselines } from '../checks/baselines.ts';
import { seedBaseline } from '../checks/command.ts';
import { candidatesOf } from '../import/candidates.ts';
import { ReportFiles } from '../import/report-files.ts';
import type { Report } from '../reports/report.ts';
import { runFixer, toolOf } from './fixer.ts';
import { runReporter } from './reporter.ts';
import { Rounds, type RoundsContext } from './rounds.ts';
import type { Scan } from './scan-state.ts';

// What tools keep up to date as they read, where git does not ignore it.
const BY_PRODUCT = /(^|\/)(\.\w+cache|[^/]+\.(tsbuildinfo|lock|log))$/;

export interface ToolsContext extends RoundsContext {
  scanners: readonly Command[];
  fixers: readonly Command[];
  /** Whether the parts of a fixer's run, or of a patch that a scanner prints, may land one by one. */
  independent?: boolean;
  /** Set when only these files matter. */
  only?: ReadonlySet<string>;
  onProgress(summary: string, data: { milliseconds: number }): void;
}

export class Tools {
  private readonly context: ToolsContext;
  readonly rounds: Rounds;
  /** For each tool that crashed, a sentence and the start of its output. */
  readonly failures: string[] = [];
  readonly notes: string[] = [];
  private readonly gaps = new Map<string, Coverage>();
  private scanners: readonly Command[];
  /** Work that nothing waits for, done while the next scan runs. */
  private readonly chores: (() => void)[] = [];

  constructor(context: ToolsContext) {
    this.context = context;
    this.rounds = new Rounds(context);
    this.scanners = context.scanners;
  }

  get coverage(): Coverage[] {
    return [...this.gaps.values()];
  }

  async run(): Promise<void> {
    await this.converge();
    const changed: string[] = [];
    for (const fixer of this.context.fixers) for (const file of await this.fix(fixer)) changed.push(file);
    if (changed.length) await this.converge([...new Set(changed)]);
    this.rounds.catchUp();
    const cycling = [...this.rounds.cycling];
    const endless = [...this.rounds.endless];
    if (endless.length) this.notes.push(`Fixes were still proposed after ${LIMITS.rounds} rounds in ${some(endless)}`);
    if (cycling.length) this.notes.push(`Some fixes undo each other in ${some(cycling)}`);
  }

  /** What `{files}` stands for: the files that changed, and at first all that the campaign is about. */
  private filesFor(changed?: readonly string[]): string[] {
    const { scratch, only, selector } = this.context;
    const { current } = this.rounds;
    const matcher = new Matcher(selector);
    const files = changed ?? new Set([...(only ?? scratch.files), ...current.keys()]);
    return [...files].filter((file) => current.get(file) !== null && matcher.path(file));
  }

  private async converge(changedBefore?: readonly string[]): Promise<void> {
    let changed = changedBefore;
    for (let pass = 0; changed?.length !== 0; pass++) {
      const disk = new WritableFiles(this.context.scratch.root);
      const scans: Scan[] = [];
      for (const scanner of this.scanners) scans.push(...(await this.scan(scanner, changed, disk)));
      changed = await this.rounds.take(scans, disk, pass >= LIMITS.rounds);
    }
  }

  private async doChores(): Promise<void> {
    this.rounds.catchUp();
    for (const chore of this.chores.splice(0)) chore();
  }

  private async scan(command: Command, changed: readonly string[] | undefined, disk: WritableFiles): Promise<Scan[]> {
    const { scratch, onProgress, ledger, root, only } = this.context;
    const files = this.filesFor(changed);
    const scanning = runReporter(scratch, command, { files, allowSilence: true });
    const [{ reports, failure, milliseconds }] = await Promise.all([scanning, this.doChores()]);
    if (failure !== undefined) {
      this.scanners = this.scanners.filter((other) => other !== command);
      this.fail(command, changed ? 'partial' : 'not-analyzed', changed ? `After fixes were made, ${failure}` : failure);
      return [];
    }
    const edited = scratch.changes().filter(({ path: file, before }) => before !== null && !BY_PRODUCT.test(file));
    if (edited.length) {
      const names = some(edited.map((change) => change.path));
      const advice = 'A tool that edits files is a --fixer.';
      throw new InputError(`\`${command.run}\` changed ${names} in the scratch copy. ${advice}`);
    }
    if (!changed && !reports.length) {
      const reason = takesFiles(command) ? 'it matched no file or printed nothing' : 'it printed nothing';
      this.addGap({ analyzer: toolOf(command), scope: command.cwd || '.', status: 'partial', reason });
    }
    const { found, skipped, seen } = this.read(command, reports, disk);
    const first = { command, given: files, reports, files: seen };
    if (!changed && !only) this.chores.push(() => seedBaseline(new Baselines(ledger.cache, root), scratch, first));
    const read = takesFiles(command) ? new Set(files) : undefined;
    const findings = found.reduce((sum, { candidates }) => sum + candidates.length, 0);
    const summary = `Round ${this.rounds.count + 1}: \`${command.run}\` reports ${counted(findings, 'finding')}`;
    onProgress(summary, { milliseconds });
    const covers = (file: string): boolean => (read?.has(file) ?? true) && !skipped.has(file);
    return [{ producer: commandKey(command), files: found, covers }];
  }

  private async fix(command: Command): Promise<string[]> {
    const { scratch, onProgress } = this.context;
    const { reports, failure, milliseconds } = await runFixer(scratch, command, this.filesFor());
    if (failure !== undefined) {
      this.fail(command, 'not-analyzed', failure);
      return [];
    }
    const disk = new WritableFiles(scratch.root);
    const { found: files } = this.read(command, reports, disk);
    const summary = `Round ${this.rounds.count + 1}: \`${command.run}\` changes ${counted(files.length, 'file')}`;
    onProgress(summary, { milliseconds });
    return this.rounds.take([{ producer: commandKey(command), files, covers: () => false, isFixer: true }], disk);
  }

  /** The findings of one run's reports by file, and the files that it says it could not analyse. */
  private read({ cwd }: Command, reports: readonly Report[], disk: WritableFiles) {
    const { scratch, only, independent } = this.context;
    const report: Report = {
      ...reports[0],
      findings: reports.flatMap(({ findings }) => findings),
      sources: new Map(reports.flatMap(({ sources }) => [...(sources ?? [])])),
      readings: new Map(reports.flatMap(({ readings }) => [...(readings ?? [])])),
    };
    if (independent) for (const finding of report.findings) finding.group = undefined;
    const files = new ReportFiles(report, { directory: path.join(scratch.root, cwd), justMade: true }, disk);
    if (only) report.findings = report.findings.filter((finding) => only.has(files.displayPath(finding.path)));
    const skipped = new Set<string>();
    for (const gap of reports.flatMap(({ coverage }) => coverage ?? [])) {
      const seen = files.see(gap.scope);
      const scope = seen instanceof FixError || !seen.exists ? scratch.inCheckout(gap.scope) : seen.path;
      if (gap.status === 'not-analyzed') skipped.add(scope);
      this.addGap({ ...gap, scope, reason: gap.reason && scratch.inCheckout(gap.reason) });
    }
    return { found: candidatesOf(report, files), skipped, seen: files };
  }

  private fail(command: Command, status: Coverage['status'], failure: string): void {
    this.failures.push(failure);
    this.addGap(coverageOf(toolOf(command), command.cwd, failure.replace(/\s*\n\s*/g, ' | '), status));
  }

  private addGap(gap: Coverage): void {
    this.gaps.set(`${gap.analyzer} ${gap.status} ${gap.scope}`, gap);
  }
}
