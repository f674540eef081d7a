// The statements that people sign: approvals, rejections and withdrawals.
import { z } from 'zod';
import { HashSchema, nameUpTo } from './wire.ts';

export const RejectionReasonSchema = z.enum(['not-a-divergence', 'wrong-fix', 'code-should-change', 'out-of-scope']);

/** A rejection on the wire. */
export const DecisionV1Schema = z.strictObject({
  type: z.literal('decision'),
  schemaVersion: z.literal(1),
  target: z.strictObject({ kind: z.enum(['finding', 'remediation']), id: nameUpTo(128) }),
  by: nameUpTo(256),
  reason: RejectionReasonSchema,
  evidenceHash: HashSchema,
});

const statement = { schemaVersion: z.literal(1), by: nameUpTo(256), at: z.iso.datetime(), repository: nameUpTo(128) };

const list = { count: z.int().min(1), targetsDigest: HashSchema };

/** What an approver signs. The plan's digest binds the bytes, edits, evidence and settings. */
export const ApprovalV1Schema = z.strictObject({
  type: z.literal('approval'),
  ...statement,
  plan: nameUpTo(256),
  planDigest: HashSchema,
  /** `ready` for every ready fix of the plan, else the selected finding numbers as a packed set. */
  selection: nameUpTo(400_000),
  /** The fixes go to a branch and a pull request, and not into the checkout. */
  branch: z.literal(true).optional(),
});

/** What a person signs to reject. The targets may be many, so the statement holds their digest. */
export const RejectionV1Schema = z.strictObject({
  type: z.literal('rejection'),
  ...statement,
  reason: RejectionReasonSchema,
  ...list,
});

/** What a person signs to take rejections back. Its list names each by its decision and target. */
export const WithdrawalV1Schema = z.strictObject({ type: z.literal('withdrawal'), ...statement, ...list });

/** What the person who exports decisions signs: where Remedy's own fixes have taken the rejected findings since. */
export const TrailV1Schema = z.strictObject({ type: z.literal('trail'), ...statement, targetsDigest: HashSchema });

const STATEMENTS = [ApprovalV1Schema, RejectionV1Schema, WithdrawalV1Schema, TrailV1Schema] as const;
export const StatementSchema = z.discriminatedUnion('type', STATEMENTS);

export type RejectionReason = z.infer<typeof RejectionReasonSchema>;
export type DecisionV1 = z.infer<typeof DecisionV1Schema>;
export type ApprovalV1 = z.infer<typeof ApprovalV1Schema>;
export type RejectionV1 = z.infer<typeof RejectionV1Schema>;
export type WithdrawalV1 = z.infer<typeof WithdrawalV1Schema>;
export type Statement = z.infer<typeof StatementSchema>;

/** A statement as the exact JSON text that was signed, with its armoured SSH signature. */
export type SignedDecision = { statement: string; signature: string };

/** In place of a key's fingerprint, on a rejection in a pull request's comment. Its signature is the comment's URL. */
export const FORGE_SIGNER = 'forge';
