import { type FileChange, PositionMap } from '../../core/index.ts';
import { lineEdits } from '../../core/text/list-diff.ts';
import { stateChangesOf } from '../../plans/skipped.ts';
import { SuppressionSet, suppressedFixes } from '../../plans/suppression.ts';
import type { Git } from '../../platform/git/git.ts';
import { filesAtCommit } from '../../platform/git/queries.ts';
import { record, type Step } from '../step.ts';
import { SEAL } from './commits.ts';

/** The commits by which Remedy's branches reached the base, the oldest first. A rebase leaves one for each rule. */
async function arrivals(git: Git, base: string, merges: ReadonlySet<string>): Promise<string[]> {
  const list = async (...filter: string[]): Promise<string[]> =>
    (await git.run(['rev-list', '--first-parent', '--min-parents=1', '--reverse', ...filter, base])).split('\n');
  const sealed = new Set(await list(`--grep=^${SEAL}`));
  return (await list()).filter((commit) => commit && (merges.has(commit) || sealed.has(commit)));
}

function changesIn({ folder }: Git, commit: string, files: readonly string[]): FileChange[] {
  const after = filesAtCommit(folder, commit, files);
  return [...filesAtCommit(folder, `${commit}^`, files)].flatMap(([path, old]) => {
    const now = after.get(path);
    if (!now) return [];
    const map = PositionMap.of(lineEdits(old, now));
    return { path, before: { bytes: old, mode: 0o644 }, after: { bytes: now, mode: 0o644 }, map };
  });
}

/**
 * Carries rejections through the merges that this ledger never saw. Otherwise a rejected finding would be offered
 * again as soon as another fix had rewritten its line.
 */
export async function catchUp(step: Step, git: Git, base: string, merges: ReadonlySet<string>): Promise<void> {
  const { ledger, campaign } = step;
  const suppressionSet = new SuppressionSet(ledger, campaign.repository);
  if (suppressionSet.isEmpty || !merges.size) return;
  for (const commit of await arrivals(git, base, merges)) {
    const files = (await git.filesChanged(`${commit}^`, commit)).filter((file) => suppressionSet.concern(file));
    if (files.length) suppressionSet.follow(changesIn(git, commit, files));
  }
  ledger.transaction(() => {
    suppressionSet.save();
    const states = ledger.events.findingStates(campaign.id);
    const held = suppressedFixes(ledger, campaign, (n) => states.of(n).outcome === 'ready');
    const summary = 'Earlier decisions hold for lines that merged fixes have rewritten';
    if (held.length) record(step, { type: 'caught-up', summary, stateChanges: stateChangesOf(held) });
  });
}
