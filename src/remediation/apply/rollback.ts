// Restores the files of a write that may not stay.
import fs from 'node:fs';
import path from 'node:path';
import { counted, messageOf, required, sha256 } from '../../core/index.ts';
import { unpackSelection } from '../../plans/selection.ts';
import type { Convergence, Move, Obstacle } from '../../platform/files/converge.ts';
import { converge, discardStaged, reversed } from '../../platform/files/converge.ts';
import { removeEmptyFolders, stagedPath } from '../../platform/files/replace.ts';
import type { Landing } from '../../platform/ledger/landings.ts';
import { campaignFolder } from '../../platform/settings/home.ts';
import { hasWritten, record, requireCheckout, type Step } from '../step.ts';
import { readJournal } from './journal.ts';
import { beginAttempt } from './writes.ts';

/** Copies an original out of the ledger to where a person can get it, and says where that is. */
function saveOriginal({ home }: Step, landing: Landing, { path: file, target: original }: Move): string {
  if (!original) return 'It did not exist before';
  const saved = path.join(campaignFolder(home, landing.campaign), 'originals', landing.id, file);
  try {
    fs.mkdirSync(path.dirname(saved), { recursive: true });
    fs.rmSync(saved, { force: true });
    fs.writeFileSync(saved, original.bytes, { mode: original.mode, flush: true });
    return `Its original is saved as ${saved}`;
  } catch (error) {
    return `Its original could not be copied out (${messageOf(error)}); \`remedy show ${sha256(original.bytes)}\` prints it`;
  }
}

function describe(step: Step, landing: Landing, back: Convergence, obstacles: readonly Obstacle[]): string[] {
  const moves = new Map(back.moves.map((move) => [move.path, move]));
  return obstacles.map(
    ({ path: file, cause }) =>
      `The rollback failed for ${file}: ${cause}. ${saveOriginal(step, landing, required(moves.get(file), file))}`,
  );
}

/** Restores every file of the open journal, if there is one. It needs no approval: it only takes back. */
export async function rollBack(step: Step, id: string, ofTrial?: number): Promise<void> {
  const trial = ofTrial ?? step.ledger.landings.get(id).trials.length - 1;
  const { ledger } = step;
  // The files can be restored once their folder is back.
  if (ledger.landings.get(id).journal) requireCheckout(step);
  const attempt = beginAttempt(step, id, trial, ['staging', 'staged', 'committing', 'written', 'restoring']);
  if (!attempt) return;
  const { landing, convergence: forward } = attempt;
  const { root, label, fenced } = forward;
  const journal = required(landing.journal, 'The journal');
  // A file whose staged copy is still there was never replaced, whatever it holds now.
  const replaced = (move: Move, index: number): boolean =>
    !fs.existsSync(stagedPath(path.join(root, move.path), label, index));
  const whole = reversed(forward);
  const back = { ...whole, moves: hasWritten(journal) ? whole.moves.filter(replaced) : [] };
  if (hasWritten(journal)) attempt.advance('restoring');
  // First, since on a full disk the originals need the room.
  discardStaged(forward);
  if (hasWritten(journal)) discardStaged(whole);
  const obstacles = await converge(back);

  const problems = describe(step, landing, back, obstacles);
  const { selection } = required(landing.trials[trial], 'The trial');
  const members = [...unpackSelection(ledger.plans.fixes(landing.planDigest), selection)];
  fenced(() => {
    removeEmptyFolders(root, readJournal(ledger, journal.digest).newFolders);
    ledger.landings.update(id, { journal: undefined, problems: [...ledger.landings.get(id).problems, ...problems] });
    const restored = `Restored ${counted(back.moves.length - obstacles.length, 'file')}`;
    record(step, {
      type: problems.length ? 'rollback-failed' : 'rolled-back',
      summary: problems.length ? `${restored}, but not ${counted(problems.length, 'other')}` : restored,
      data: { trial, problems },
      stateChanges: [{ members, status: 'proposed' }],
    });
  });
}
