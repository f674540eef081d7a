import fs from 'node:fs';
import path from 'node:path';
import type { z } from 'zod';
import { messageOf } from '../../core/errors.ts';
import { LIMITS, mebibytes } from '../../core/limits.ts';
import type { Command } from '../../core/model/records.ts';
import { firstFault } from '../../core/model/wire-shared.ts';
import { decode } from '../../core/strings.ts';
import { clip } from '../../core/words.ts';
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
  const folder = fs.mkdtempSync(path.join(scratch.folder, 'interpreter-'));
  const [requestFile, replyFile] = [`${folder}/request`, `${folder}/reply`];
  fs.writeFileSync(requestFile, `${JSON.stringify({ type: 'interpreter-request', schemaVersion: 1, ...request })}\n`);
  const [stdin, stdout] = [fs.openSync(requestFile, 'r'), fs.openSync(replyFile, 'a')];
  try {
    const { exitCode, ending, output } = await scratch.run(command, { stdin, stdout });
    scratch.revert();
    const answer: Answer<Reply> =
      exitCode === 0
        ? replyIn(replyFile, schema)
        : { failure: [ending, clip(output.trim(), QUOTED_LENGTH)].filter(Boolean).join(': ') };
    return answer.failure
      ? { failure: `The interpreter \`${command.run}\` ${answer.failure.replace(/\s+/g, ' ')}` }
      : answer;
  } finally {
    for (const descriptor of [stdin, stdout]) fs.closeSync(descriptor);
    fs.rmSync(folder, { recursive: true });
  }
}
