// A plan as a file, for an approver who has neither the checkout nor the ledger.
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import type { DecisionResult, Plan, PlanHeader } from '../../../core/index.ts';
import { InputError, LIMITS, mebibytes, messageOf, sha256, tokenOf } from '../../../core/index.ts';
import { decodeText } from '../../../core/text/decode.ts';
import { unifiedDiff } from '../../../core/text/unified-diff.ts';
import { planFrom } from '../../../plans/portable.ts';
import { render } from '../../../plans/render.ts';
import { ALL_READY, readyFixes } from '../../../plans/selection.ts';
import { signDecision } from '../../../platform/identity/keys.ts';
import type { Project } from '../project.ts';
import { findPlan } from '../selection.ts';
import { type ApprovalSummary, publicResultOf } from './approve.ts';

const PlanFileSchema = z.object({
  type: z.literal('remedy-plan'),
  schemaVersion: z.literal(1),
  token: z.string(),
  /** The text whose digest the token shows. */
  header: z.string(),
  /** Base64 by digest. */
  blobs: z.record(z.string(), z.string()),
});

export type PlanFile = z.infer<typeof PlanFileSchema>;

export interface RemoteApproval {
  campaign: string;
  result: ApprovalSummary['result'];
  /** The plan's token now, while any of it waits. */
  plans: string[];
  problems: string[];
}

/** One version of a plan, whole. It holds the text of every file that the plan changes. */
export function exportPlan(project: Project, token: string): PlanFile {
  const { plans, blobs } = project.ledger;
  const { head, digest } = findPlan(project, token);
  const header = plans.header(digest);
  const digests = [header.fixesDigest, ...header.files.flatMap(([, version]) => version?.digest ?? [])];
  const contents = Object.fromEntries(digests.map((each) => [each, blobs.get(each).toString('base64')]));
  const whole = tokenOf({ name: head.name, digest });
  return { type: 'remedy-plan', schemaVersion: 1, token: whole, header: JSON.stringify(header), blobs: contents };
}

/** The plan in a file, once every byte of it is shown to be what the token names. */
export function readPlanFile({ directory }: Project, file: string, token: string): Plan {
  try {
    const from = path.resolve(directory, file);
    if (fs.statSync(from).size > LIMITS.reportBytes)
      throw new Error(`it is larger than ${mebibytes(LIMITS.reportBytes)}`);
    const content = PlanFileSchema.safeParse(JSON.parse(decodeText(fs.readFileSync(from)))).data;
    if (!content) throw new Error('`remedy export` did not write it');
    const digest = sha256(content.header);
    const header = JSON.parse(content.header) as PlanHeader;
    const held = tokenOf({ name: header.name, digest });
    if (held !== token) throw new Error(`it holds ${held}`);
    return planFrom(digest, header, content.blobs);
  } catch (error) {
    const cause = error instanceof SyntaxError ? 'it is truncated or not JSON' : messageOf(error);
    throw new InputError(`${file} is not the plan ${token}: ${cause}`);
  }
}

/** The patch that approving the plan would apply, made from its checked bytes. */
export const diffOfPlan = (plan: Plan): string => render(plan, readyFixes(plan.fixes)).map(unifiedDiff).join('');

function problemsOf({ result, cause }: DecisionResult): string[] {
  if (result === 'outdated') return [`Nothing was written, since ${cause}.`];
  if (result === 'refused') return [`The approval was refused: ${cause}.`];
  if (result === 'parked') return ['The plan is parked. `remedy status` on the worker has the cause.'];
  if (result !== 'incomplete') return [];
  return ['Some of the approved fixes did not land. `remedy status` on the worker has the cause.'];
}

/** Signs for every ready fix of a checked plan, signals the cluster, and follows the result. It starts no engine. */
export async function approveRemotely(project: Project, plan: Plan, { branch = false } = {}): Promise<RemoteApproval> {
  if (!project.env.TEMPORAL_ADDRESS)
    throw new InputError("Set TEMPORAL_ADDRESS to the cluster that runs the plan's campaign");
  const { name, repository, campaign } = plan.header;
  const { decideRemotely } = await import('../../../engine/workflow-client.ts');
  const approval = { repository, plan: name, planDigest: plan.digest, selection: ALL_READY };
  const signed = signDecision(project, { type: 'approval', ...approval, branch: branch || undefined });
  project.notify('Signed. Waiting for the worker; the approval stands if you stop waiting.');
  const answer = await decideRemotely(project.env, { campaign, plan: name }, plan.digest, signed);
  const plans = answer.token ? [answer.token] : [];
  return { campaign, result: publicResultOf(answer), plans, problems: problemsOf(answer) };
}
