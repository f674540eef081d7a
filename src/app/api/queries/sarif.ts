// Exports a campaign's open findings as SARIF.
import { type Finding, FixError, InputError, Lines, sha256 } from '../../../core/index.ts';
import { type OpenFinding, sarifOf } from '../../../findings/export/sarif.ts';
import { driftOf } from '../../../plans/drift.ts';
import { WritableFiles } from '../../../platform/files/tree.ts';
import type { Project } from '../project.ts';
import { status } from './status.ts';

/** A campaign's open findings as a SARIF log, placed in the checkout as it is now. */
export function sarif(project: Project, id?: string): object {
  const { ledger } = project;
  const campaign = project.campaign(id);
  const { coverage, openJournal } = status(project, campaign.id);
  // An empty log would tell a dashboard that every alert is fixed.
  if (!campaign.intake) throw new InputError(`Campaign ${campaign.id} has read no findings, so it has no SARIF`);
  if (openJournal)
    throw new InputError(`${openJournal.plan} is in the middle of a write. Try again after \`remedy wait\`.`);

  const checkout = new WritableFiles(campaign.root);
  const read = new Map<string, { lines: Lines; digest: string } | null>();
  const current = (path: string): { lines: Lines; digest: string } | null =>
    read.getOrInsertComputed(path, () => {
      const file = checkout.read(path);
      return !file || file instanceof FixError ? null : { lines: new Lines(file.bytes), digest: sha256(file.bytes) };
    });
  const states = ledger.events.findingStates(campaign.id);
  const tools = new Set<string>();
  const untouched = new Set<string>();
  const open: OpenFinding[] = [];
  for (const entry of ledger.findings.entries(campaign.id)) {
    const { path, bases, findings } = ledger.findings.load(entry);
    const base = bases.find(([file]) => file === path)?.[1];
    const now = current(path);
    if (base === now?.digest) untouched.add(path);
    const isExact = bases.every(([file, digest]) => current(file)?.digest === digest);
    const files = isExact ? new Map(bases.map(([file]) => [file, current(file)?.lines as Lines])) : undefined;
    const old = base && now && base !== now.digest && ledger.blobs.find(base);
    const drift = old && driftOf({ ledger, repository: campaign.repository }, path, old, now.lines.bytes);
    const lineOf = ({ n, line }: Finding): number => {
      if (!drift || !line) return line;
      // A later round's text was never on disk, but the scan has noted the line of the checkout that it stems from.
      if (untouched.has(path)) return line + states.lineShift(n);
      const start = drift.old?.startOf(line - 1) ?? 0;
      return now.lines.indexAt(drift.follower.follow({ start, end: start }).start) + 1;
    };
    for (const finding of findings) {
      tools.add(finding.tool);
      const state = states.of(finding.n);
      if (state.outcome === 'applied' || state.status === 'superseded') continue;
      const isDismissed = state.outcome === 'rejected' && / rejected the finding \(/.test(state.reason ?? '');
      open.push({ finding, state, isDismissed, files, line: lineOf(finding) });
    }
  }
  return sarifOf(tools, open, coverage);
}
