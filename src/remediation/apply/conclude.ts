// Ends a landing: as done, or as cut short.
import type { Abandonment, LandingResult } from '../../core/index.ts';
import { compact, counted, grouped, required, StepError } from '../../core/index.ts';
import { unpackSelection } from '../../plans/selection.ts';
import { suppressedFixes } from '../../plans/suppression.ts';
import { readBack } from '../../platform/files/converge.ts';
import { authorise, isOutdated } from '../decide/approval.ts';
import { keepForReview } from '../review/build.ts';
import { lastFailure, record, type Step } from '../step.ts';
import { readJournal } from './journal.ts';
import { rollBack } from './rollback.ts';
import { nextStepOf } from './search.ts';
import { settle } from './settle.ts';
import { failOn } from './writes.ts';

function end(step: Step, id: string, result: LandingResult, problem?: string): void {
  const { plan, problems } = step.ledger.landings.get(id);
  step.ledger.landings.update(id, { result, journal: undefined, problems: compact([problem, ...problems]) });
  const { plans } = step.ledger;
  plans.updateHead(plan, { phase: plans.fixes(plans.head(plan).digest).length ? 'planning' : 'closed' });
}

/** Ends a landing that ran its course, and releases the checkout. Throws if what is on disk may not stay. */
export function concludeLanding(step: Step, id: string): void {
  const { ledger, campaign } = step;
  ledger.transaction(() => {
    const current = ledger.landings.get(id);
    if (current.state === 'ended') return;
    if (!current.journal && isOutdated(step, current)) return end(step, id, 'outdated');
    if (!current.journal && current.problems.length) return end(step, id, 'incomplete');

    const authority = authorise(step, id);
    const { landing, plan, approved } = authority;
    const nextStep = nextStepOf(step, authority);
    const last = landing.trials.at(-1);
    const isOnDisk = landing.journal?.step === 'written' && last?.failure === null;
    const hasRun = nextStep.kind === 'end' && (nextStep.keep ? isOnDisk : !landing.journal);
    if (!hasRun) throw new StepError('The landing has not run its course');
    const written = landing.journal ? readJournal(ledger, landing.journal.digest).moves : [];
    failOn(readBack(landing.root, written), 'Files changed after the write');
    const selection = nextStep.keep ? required(last, 'The trial').selection : undefined;
    const kept = selection ? unpackSelection(plan.fixes, selection) : new Set<number>();
    if (suppressedFixes(ledger, campaign, (n) => kept.has(n)).length)
      throw new StepError('A fix was rejected while it was landing');

    const isReviewed = !!ledger.reviews.find(landing.plan);
    const skips = [...(landing.vetoes ?? []), ...nextStep.skips];
    if (isReviewed) keepForReview(step, landing, plan, skips, selection);
    else settle(step, landing, plan, selection, skips);
    const isSigned = (): boolean => ledger.decisions.approvals(plan.digest, id).length > 0;
    ledger.landings.update(id, { kept: nextStep.keep && (!isReviewed || isSigned()) });
    const missed = approved.size - kept.size;
    const problem = missed ? `${grouped(missed)} of ${counted(approved.size, 'approved fix')} did not land` : undefined;
    end(step, id, missed ? 'incomplete' : 'landed', nextStep.problem ?? problem);
  });
}

/** Ends a landing that was cut short, with nothing of it left on disk. Its approvals are spent. */
export async function abandonLanding(step: Step, id: string, why: Abandonment): Promise<void> {
  await rollBack(step, id);
  step.ledger.transaction(() => {
    const { state, problems, journal } = step.ledger.landings.get(id);
    if (state === 'ended') return;
    if (journal) throw new Error('The journal is still open');
    if (why === 'cancelled') end(step, id, why);
    else if (problems.length) end(step, id, 'incomplete');
    else if (why === 'failed') end(step, id, 'incomplete', lastFailure(step));
    else end(step, id, 'incomplete', 'The landing was interrupted and taken back. Approve the plan again.');
    const summary = why === 'cancelled' ? 'The landing was cancelled' : 'The approved fixes did not land';
    record(step, { type: 'abandoned', summary });
  });
}
