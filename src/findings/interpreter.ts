// Puts questions to the user's interpreter command, and reads its replies.
import fs from 'node:fs';
import { z } from 'zod';
import { type Command, clip, decode, type Finding, LIMITS, type Lines, mebibytes, messageOf } from '../core/index.ts';
import { firstFault } from '../core/model/wire.ts';
import type { Scratch } from '../platform/scratch/scratch.ts';
import { fromSimpleFix, SimpleFixSchema } from './reports/formats/simple.ts';
import { bytePosition } from './reports/producers.ts';
import type { ReportedFinding } from './reports/report.ts';

const QUOTED_LENGTH = 500;
const FENCE = /^```(?:json)?[ \t]*\r?\n([\s\S]*?)^```/gim;

/** What the command reads. `task` tells it which kind of reply is wanted, and `instructions` says so in words. */
export type InterpreterRequest = { task: string; instructions: string; [data: string]: unknown };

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
    if (parsed.success) return { reply: parsed.data };
    return { failure: `printed a malformed reply (${firstFault(parsed.error)})` };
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

// What the interpreter replies when a campaign asks it for fixes.

const EXCERPT_LINES = 5;
const EXCERPT_LENGTH = 4000;

const INSTRUCTIONS = `Each finding below has no fix. The working directory is a copy of the repository: read what you need; edits to it are discarded.
Print only JSON: {"proposals": [{"findingId", "path", "old", "new", "message"}]}. "path" is relative to the repository's root. "old" is exact text that occurs once in that file; where it occurs more often, add "line". Proposals with one findingId land together.
Leave a finding out where the text is right as it stands, as when it names an old thing on purpose, or where you cannot tell. Do not delete a citation to silence a finding. A person reviews every proposal.`;

const Proposals = z.array(SimpleFixSchema.extend({ findingId: z.string().optional() }));
const asObject = (reply: unknown): unknown => (Array.isArray(reply) ? { proposals: reply } : reply);
export const ReplySchema = z.preprocess(asObject, z.object({ proposals: Proposals }));

export interface OpenFinding {
  finding: Finding;
  /** The text that its producer saw. */
  lines: Lines;
  /** Whether the checkout holds that same text. */
  isCurrent: boolean;
}

export function requestFor(open: readonly OpenFinding[]): InterpreterRequest {
  const findings = open.map(({ finding, lines }) => {
    const { id, tool, rule, severity, message, path, line, evidence, route, record } = finding;
    const first = Math.max(0, line - 1 - EXCERPT_LINES);
    const excerpt = lines.bytes.toString('utf8', lines.startOf(first), lines.startOf(line + EXCERPT_LINES));
    return {
      ...{ id, tool, rule, severity, message, path, line },
      text: evidence.text,
      excerpt: { line: first + 1, text: clip(excerpt, EXCERPT_LENGTH) },
      routing: route?.routing ?? 'proposed',
      reason: route?.reason,
      evidence: record?.evidence,
    };
  });
  return { task: 'propose-fixes', instructions: INSTRUCTIONS, findings };
}

/** A proposal that names an open finding becomes that finding's fix. Any other stands by itself. */
export function findingsIn(proposals: z.infer<typeof Proposals>, open: readonly OpenFinding[]): ReportedFinding[] {
  const byId = new Map(open.map((each) => [each.finding.id, each]));
  return [...Map.groupBy(proposals, ({ findingId }) => byId.get(findingId ?? ''))].flatMap(([asked, own]) => {
    const parts = own.map((proposal) => fromSimpleFix(proposal, 'interpreter'));
    if (!asked) return parts;
    const { id, tool, rule, message, severity, path, span, record } = asked.finding;
    const changes = parts.flatMap((part) => part.fixes.map((fix) => ({ ...fix, path: part.path })));
    const fix = {
      safety: 'unlabelled' as const,
      title: `From the interpreter: ${own[0]?.message ?? 'no reason given'}`,
      edits: changes.flatMap((change) => change.edits.map((edit) => ({ ...edit, path: change.path }))),
      operations: changes.some(({ operations }) => operations)
        ? changes.flatMap(({ operations }) => operations ?? [])
        : undefined,
    };
    const flagged = asked.isCurrent && span && bytePosition(span.start, span.end);
    const place = flagged || parts.find((part) => part.path === path)?.place;
    const group = own[0]?.group;
    return { id, tool, rule, message, severity, path, place, record, fixes: [fix], group, selfEvident: true };
  });
}
