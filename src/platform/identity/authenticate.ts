// Checks a signed decision's form and signature.
import { z } from 'zod';
import { InputError, type SignedDecision, type Statement, sha256 } from '../../core/index.ts';
import { StatementSchema } from '../../core/model/decision.ts';
import { verify } from './ssh.ts';

const SignedSchema = z.strictObject({ statement: z.string().min(1), signature: z.string().min(1) });

export interface Authenticated<S extends Statement = Statement> extends SignedDecision {
  id: string;
  content: S;
  /** The key's fingerprint. */
  signer: string;
}

function parseStatement(text: string): Statement {
  try {
    return StatementSchema.parse(JSON.parse(text));
  } catch {
    throw new InputError('it is not a decision');
  }
}

/** Proves who made a decision, or throws InputError with the cause. */
export function authenticate(signal: unknown, allowedSigners: string): Authenticated {
  const signed = SignedSchema.safeParse(signal).data;
  if (!signed) throw new InputError('it is not signed');
  const content = parseStatement(signed.statement);
  if (!content.by.trim() || content.by === 'policy' || /\p{Cc}/u.test(content.by))
    throw new InputError('it does not name a person');
  const signer = verify(signed, content.by, allowedSigners);
  if (!signer)
    throw new InputError(`its signature is not valid, or its key is not listed for ${content.by} among the approvers`);
  return { ...signed, id: sha256(signed.statement), content, signer };
}
