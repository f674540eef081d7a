// The one way to call code that runs elsewhere: in the engine, a step's thread, the parser process or the page's server.
import { InputError, messageOf, SetupError } from './errors.ts';

export type Operations = Record<string, (...args: never[]) => unknown>;
export type Result<Operation extends Operations[string]> = Awaited<ReturnType<Operation>>;

export type RpcRequest = { operation: string; args: unknown[] };

export type Reply = { result: unknown } | { error: string; isBadInput?: boolean };

export type Caller<Served extends Operations> = <Name extends keyof Served & string>(
  operation: Name,
  ...args: Parameters<Served[Name]>
) => Promise<Result<Served[Name]>>;

/** An operation has failed where it ran. */
export class RemoteError extends SetupError {}

/** Runs the operation that a request names. A failure becomes part of the reply. */
export async function answer(operations: Operations, { operation, args }: RpcRequest): Promise<Reply> {
  try {
    const run = Object.hasOwn(operations, operation) && operations[operation];
    if (!run) throw new InputError(`There is no operation ${operation}`);
    return { result: await run(...(args as never[])) };
  } catch (error) {
    return { error: messageOf(error), isBadInput: error instanceof InputError };
  }
}

export function resultOf<T>(reply: Reply): T {
  if ('error' in reply) throw reply.isBadInput ? new InputError(reply.error) : new RemoteError(reply.error);
  return reply.result as T;
}

export function callerOver<Served extends Operations>(send: (request: RpcRequest) => Promise<Reply>): Caller<Served> {
  return async (operation, ...args) => resultOf<never>(await send({ operation, args }));
}
