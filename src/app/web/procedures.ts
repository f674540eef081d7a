// What the page may ask for. Each procedure checks its input and calls the library.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { counted, GROUPINGS, InputError, LIMITS, messageOf, OUTCOMES } from '../../core/index.ts';
import { RejectionReasonSchema } from '../../core/model/decision.ts';
import { firstFault } from '../../core/model/wire.ts';
import { approve } from '../api/commands/approve.ts';
import { cancel, wait } from '../api/commands/follow.ts';
import { reject } from '../api/commands/reject.ts';
import type { Project } from '../api/project.ts';
import { cards } from '../api/queries/cards.ts';
import { search } from '../api/queries/findings.ts';
import { groups, preview } from '../api/queries/groups.ts';
import { history } from '../api/queries/history.ts';
import { progress, pulse, standing } from '../api/queries/progress.ts';
import { burnDowns } from '../api/queries/report.ts';
import { revisionsSince } from '../api/queries/revisions.ts';
import { findPlan } from '../api/selection.ts';

const CARDS_AT_ONCE = 200;
// Browsers give up on a silent request, and gates may run for an hour.
const LONGEST_WAIT_MS = 20_000;

/** How something that the person asked for ended. */
export type JobResult = { result: 'done' | 'incomplete' | 'refused'; lines: string[] };

const name = z.string().min(1).max(300);
const token = name.includes('@', { error: 'a decision names the whole token of the plan' });
const numbers = z.array(z.int().min(0)).min(1).max(LIMITS.findings);

function procedure<Shape extends z.ZodRawShape, Result>(
  shape: Shape,
  run: (input: z.output<z.ZodObject<Shape>>) => Result,
): (input: z.input<z.ZodObject<Shape>>) => Result {
  const schema = z.strictObject(shape);
  return (input) => {
    const parsed = schema.safeParse(input);
    if (!parsed.success) throw new InputError(firstFault(parsed.error));
    return run(parsed.data);
  };
}

export type Procedures = ReturnType<typeof proceduresOf>;

export function proceduresOf(project: Project) {
  const jobs: Promise<JobResult>[] = [];
  const start = (work: () => Promise<JobResult>): { job: number } => {
    jobs.push(work().catch((error) => ({ result: 'refused', lines: [messageOf(error)] })));
    return { job: jobs.length - 1 };
  };
  /** The ledger holds every repository's campaigns. The page's address opens one repository's. */
  const own = (id: string): string => {
    if (project.campaign(id).root !== project.root) throw new InputError(`${id} belongs to another repository`);
    return id;
  };
  const campaign = name.transform(own);
  const plan = token.transform(own);

  return {
    pulse: procedure({}, () => ({ pulse: pulse(project), repository: path.basename(project.root) })),
    campaigns: procedure({}, () =>
      project.ledger.campaigns.ofCheckout(project.root).map(({ id }) => standing(project, id)),
    ),
    standing: procedure({ campaign }, (input) => standing(project, input.campaign)),
    progress: procedure({ campaign }, (input) => progress(project, input.campaign)),
    burnDown: procedure({ campaign }, (input) => burnDowns(project, input.campaign)),
    groups: procedure({ plan, by: z.enum(GROUPINGS) }, (input) => groups(project, input.plan, input.by)),
    cards: procedure({ of: campaign, numbers: numbers.max(CARDS_AT_ONCE) }, (input) => cards(project, input)),
    search: procedure({ campaign, outcome: z.enum(OUTCOMES).optional(), text: z.string().max(300) }, (input) =>
      search(project, input),
    ),
    changes: procedure({ plan }, (input) => revisionsSince(project, input.plan)),
    preview: procedure({ plan, numbers }, (input) => preview(project, input.plan, input.numbers)),
    history: procedure({ campaign, finding: name.optional() }, (input) =>
      history(project, input.finding ?? input.campaign),
    ),

    approve: procedure({ plan, numbers, unsafe: z.boolean() }, ({ plan: seen, ...selection }) =>
      start(async () => {
        const { result, problems } = await approve(project, seen, selection);
        if (result === 'landed') return { result: 'done', lines: ['The approved fixes have landed.'] };
        if (result === 'presented')
          return { result: 'done', lines: ['The fixes are on their branch, for a merge to accept.'] };
        if (result === 'counted') return { result: 'done', lines: ['Your approval is counted. More are needed.'] };
        // The page itself shows what has changed, which is the rest of a refusal.
        if (result === 'refused') return { result, lines: problems.slice(0, 1) };
        const lines = problems.length ? problems : ['The landing was cancelled.'];
        return { result: 'incomplete', lines };
      }),
    ),
    reject: procedure({ plan, numbers, reason: RejectionReasonSchema, correctionsOnly: z.boolean() }, (input) =>
      start(async () => {
        const { plan: seen, ...options } = input;
        const { head, digest } = findPlan(project, seen);
        if (digest !== head.digest) throw new InputError(`${seen} is out of date, so nothing was rejected.`);
        const { rejected } = await reject(project, { ...options, campaign: head.campaign });
        return { result: 'done', lines: [`Rejected ${counted(rejected, input.correctionsOnly ? 'fix' : 'finding')}.`] };
      }),
    ),
    cancel: procedure({ campaign }, (input) =>
      start(async () => {
        const { state } = await cancel(project, input.campaign);
        const line = state === 'cancelled' ? 'The campaign is cancelled.' : 'It had ended already.';
        return { result: 'done', lines: [line] };
      }),
    ),
    resume: procedure({ campaign }, (input) =>
      start(async () => {
        await wait(project, input.campaign);
        return { result: 'done', lines: ['The campaign is up to date with the checkout.'] };
      }),
    ),
    /** Null while the job still runs. */
    jobResult: procedure({ job: z.int().min(0) }, ({ job }) => {
      const running = jobs[job];
      if (!running) throw new InputError(`There is no job ${job}`);
      return Promise.race([running, sleep(LONGEST_WAIT_MS, null, { ref: false })]);
    }),
  };
}
