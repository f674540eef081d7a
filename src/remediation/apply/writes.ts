// Writes one trial's files into the checkout: journal, stage, then swap.
import { counted, type FixSet, PassingFault, required, StepError, some } from '../../core/index.ts';
import { Guard } from '../../plans/guard.ts';
import { changesOf, resultingFiles } from '../../plans/render.ts';
import { packSelection, unpackSelection } from '../../plans/selection.ts';
import { type Convergence, type Move, type Obstacle, readBack, stage, swap } from '../../platform/files/converge.ts';
import type { Landing, OpenJournal } from '../../platform/ledger/landings.ts';
import { type Authority, authorise } from '../decide/approval.ts';
import { record, type Step } from '../step.ts';
import { readJournal, writeJournal } from './journal.ts';
import { nextStepOf } from './search.ts';

type JournalStep = OpenJournal['step'];

const labelOf = (landing: Landing): string => `${landing.id}-${landing.trials.length}`;

export function failOn(obstacles: readonly Obstacle[], what: string): void {
  if (obstacles.length) throw new StepError(describeObstacles(obstacles, what));
}

const describeObstacles = (obstacles: readonly Obstacle[], what: string): string =>
  `${what}: ${some(obstacles.map(({ path, cause }) => `${path} (${cause})`))}`;

/** The lock on a checkout is a workflow, which anyone may terminate. The lease in the ledger has the last word. */
export function takeLease({ ledger, campaign }: Step, id: string): void {
  if (!ledger.landings.tryLease(id))
    throw new PassingFault(`${ledger.landings.leaseOn(campaign.root)?.plan} is still landing in this checkout`);
}

/** An attempt at one step of an open journal. Taking it shuts out every earlier attempt. */
export type Attempt = { landing: Landing; convergence: Convergence; advance: (step: OpenJournal['step']) => void };

/** Undefined when the landing is no longer at one of these steps of this trial, as for an attempt that woke late. */
export function beginAttempt({ ledger }: Step, id: string, trial: number, at: JournalStep[]): Attempt | undefined {
  return ledger.transaction(() => {
    const landing = ledger.landings.get(id);
    const { journal, trials, root } = landing;
    if (!journal || trials.length !== trial + 1 || !at.includes(journal.step)) return undefined;
    const fenced = ledger.landings.takeFence(id);
    const { moves } = readJournal(ledger, journal.digest);
    const advance = (step: JournalStep) => fenced(() => ledger.landings.update(id, { journal: { ...journal, step } }));
    return { landing, convergence: { root, label: labelOf(landing), moves, fenced, onObstacle: 'stop' }, advance };
  });
}

/** Validates every file, then records their old and new bytes in one durable write. */
function openJournal(step: Step, { landing, plan, approved }: Authority, fixes: FixSet): void {
  for (const n of fixes) if (!approved.has(n)) throw new StepError(`Finding ${n} was not approved`);
  const selection = packSelection(fixes);
  const guard = new Guard(landing.root, step.home, plan.header.settings);
  const moves = [...resultingFiles(changesOf(plan, fixes))].map(([path, target]): Move => {
    guard.permit(path);
    return { path, expected: plan.files.get(path) ?? null, target };
  });
  const planned = moves.map(({ path, expected }) => ({ path, target: expected }));
  failOn(readBack(landing.root, planned), 'Nothing was written');
  const { digest } = writeJournal(step.ledger, landing.root, moves);
  const trials = [...landing.trials, { selection, journal: digest }];
  step.ledger.landings.update(landing.id, { trials, journal: { digest, step: 'staging' } });
}

/** Journals and stages trial number `trial`. False when there is nothing more to try. */
export async function stageTrial(step: Step, id: string, trial: number): Promise<boolean> {
  const exists = step.ledger.transaction(() => {
    const authority = authorise(step, id);
    const { trials, vetoes, journal, problems } = authority.landing;
    if (trial < trials.length) return true;
    if (!vetoes || journal || trial > trials.length) throw new StepError('The landing is not ready for this step');
    const nextStep = problems.length ? undefined : nextStepOf(step, authority);
    if (nextStep?.kind === 'try') openJournal(step, authority, nextStep.selection);
    return nextStep?.kind === 'try';
  });
  const attempt = beginAttempt(step, id, trial, ['staging']);
  if (attempt) {
    const obstacles = await stage(attempt.convergence);
    // No file has changed yet, so the landing can wait for room.
    if (obstacles.some(({ isFull }) => isFull))
      throw new PassingFault(describeObstacles(obstacles, 'The disk is full'));
    failOn(obstacles, 'Nothing was written');
    attempt.advance('staged');
  }
  return exists;
}

/** Puts the staged files in place. */
export async function swapTrial(step: Step, id: string, trial: number): Promise<void> {
  const { plan } = authorise(step, id);
  const attempt = beginAttempt(step, id, trial, ['staged', 'committing']);
  if (!attempt) return;
  const { convergence, landing } = attempt;
  attempt.advance('committing');
  failOn(await swap(convergence), 'The write stopped');
  const members = [...unpackSelection(plan.fixes, required(landing.trials[trial], 'The trial').selection)];
  convergence.fenced(() => {
    attempt.advance('written');
    const summary = `Wrote ${counted(members.length, 'fix')} to ${counted(convergence.moves.length, 'file')}`;
    record(step, { type: 'written', summary, data: { trial }, stateChanges: [{ members, status: 'in-review' }] });
  });
}
