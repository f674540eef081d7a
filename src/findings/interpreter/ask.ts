import fs from 'node:fs';
import type { z } from 'zod';
import { type Command, clip, decode, LIMITS, mebibytes, messageOf } from '../../core/index.ts';
import { firstFault } from '../../core/model/wire.ts';
import type { Scratch } from '../../platform/scratch/scratch.ts';

const QUOTED_LENGTH = 500;
const FENCE = /^```(?:json)?[ \t]*\r?\n([\s\S]*?)^```/gim;

/** What the command reads. `task` tells it which kind of reply is wanted, and `instructions` says so in words. */
export interface InterpreterRequest {
  task: string;
  instructions: string;
  [data: string]: unknown;
}

export type Answer<Reply> = { reply: Reply; failure?: undefined } | { reply?: undefined; failure: string };

/** A model tends to put its JSON in a Markdown fence, among some words. No line of JSON itself can open one. */
function jsonIn(text: string): unknown {
  const [fence, ...others] = text.matchAll(FENCE);
  return JSON.parse(fence && !others.length ? (fence[1] as string) : text);
}

function replyIn<Reply>(file: string, schema: z.ZodType<Reply>): Answer<Reply> {
  if (fs.statSync(file).size > LIMITS.fileBytes) return { failure: `printed more than ${mebibytes(LIMITS.fileBytes)}` };
  try {
    const parsed = schema.safeParse(jsonIn(decode(fs.readFileSync(file))));
    return parsed.success
      ? { reply: parsed.data }
      : { failure: `printed a malformed reply (${firstFault(parsed.error)})` };
  } catch (error) {
    return { failure: `printed no JSON (${messageOf(error)})` };
  }
}

/**
 * Puts one question to the user's interpreter command: JSON on its input, JSON on its output. It runs in the scratch
 * copy, and whatever it edits there is taken back, so that no later command runs an agent's unapproved text.
 */
export async function askInterpreter<Reply>(
  scratch: Scratch,
  command: Command,
  request: InterpreterRequest,
  schema: z.ZodType<Reply>,
): Promise<Answer<Reply>> {
  using input = scratch.file(`${JSON.stringify({ type: 'interpreter-request', schemaVersion: 1, ...request })}\n`);
  using reply = scratch.file();
  const streams = { stdin: input.descriptor, stdout: reply.descriptor };
  const { exitCode, ending, output } = await scratch.run(command, streams);
  scratch.revert();
  const failure = [ending, clip(output.trim(), QUOTED_LENGTH)].filter(Boolean).join(': ');
  const answer: Answer<Reply> = exitCode === 0 ? replyIn(reply.path, schema) : { failure };
  if (!answer.failure) return answer;
  return { failure: `The interpreter \`${command.run}\` ${answer.failure.replace(/\s+/g, ' ')}` };
}
