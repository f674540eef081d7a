// `/remedy reject` and `/remedy rebase` in a pull request's comments.
import { recordRejection } from '../campaign/rejection.js';
import { configurationOf, type Step } from '../campaign/step.js';
import { FORGE_SIGNER, type RejectionReason, RejectionReasonSchema, type RejectionV1 } from '../contracts/decision.js';
import { sha256 } from '../contracts/hash.js';
import { idMatches, shortId } from '../contracts/ids.js';
import type { Finding, Remediation, Sheet } from '../contracts/records.js';
import type { Comment } from '../forges/forge.js';
import { SheetText } from '../identity/subject.js';
import { code } from './markdown.js';
import { keyOfFinding } from './marker.js';
import type { Thread } from './thread.js';

const USAGE = `Write \`/remedy rebase\`, or \`/remedy reject ID REASON\` with one of ${RejectionReasonSchema.options.map(code).join(', ')}.`;

type Command = { verb: 'rebase' } | { verb: 'reject'; id: string; reason: RejectionReason } | { verb: 'unknown' };

interface Target {
  sheet: Sheet;
  finding: Finding;
  correction?: Remediation;
}

/** A command starts its line. One that is quoted, or in a block of code, is only talked about. */
export function commandsIn(body: string): Command[] {
  const prose = body.replace(/^ {0,3}(`{3,}|~{3,})[\s\S]*?(^ {0,3}\1|$(?![\s\S]))/gm, '');
  return Array.from(prose.matchAll(/^ {0,3}\/remedy\b(.*)/gim), ([, rest = '']): Command => {
    const [verb, id, word] = rest.replaceAll('`', '').trim().split(/\s+/);
    const reason = RejectionReasonSchema.safeParse(word?.toLowerCase().replace(/[.,:;]$/, '')).data;
    if (verb?.toLowerCase() === 'rebase') return { verb: 'rebase' };
    return verb?.toLowerCase() === 'reject' && id && reason ? { verb: 'reject', id, reason } : { verb: 'unknown' };
  });
}

function targetOf({ ledger, campaign }: Step, id: string): Target | undefined {
  const targets = ledger.sheets.entriesWithId(campaign.id, id).flatMap((entry) => {
    const sheet = ledger.sheets.load(entry);
    return sheet.findings.flatMap((finding): Target[] => {
      const correction = finding.remediations.find((remediation) => idMatches(remediation.id, id));
      return correction || idMatches(finding.id, id) ? [{ sheet, finding, correction }] : [];
    });
  });
  return new Set(targets.map(({ finding }) => finding.id)).size === 1 ? targets.at(-1) : undefined;
}

/** What stays the same about a finding when another fix rewrites its line, and with that its id. */
const likenessOf = ({ path, rule, message }: Finding): string => keyOfFinding(JSON.stringify([path, rule, message]));

/** The forge vouches for who wrote the comment, so the comment stands where a signature would. */
function reject(step: Step, thread: Thread, comment: Comment, reason: RejectionReason, target: Target): void {
  const { ledger, campaign } = step;
  const signature = `${thread.pull.url}#issuecomment-${comment.id}`;
  ledger.transaction(() => {
    const subject = new SheetText(ledger.blobs, target.sheet).subjectOf(target.finding, target.correction);
    const content: RejectionV1 = {
      type: 'rejection',
      schemaVersion: 1,
      by: `${comment.author}@${new URL(thread.pull.url).hostname}`,
      at: new Date().toISOString(),
      repository: campaign.repository,
      reason,
      count: 1,
      targetsDigest: ledger.blobs.putJson([subject]),
    };
    const id = sha256(`${signature} ${subject.target}`);
    recordRejection(step, { id, content, statement: JSON.stringify(content), signature, signer: FORGE_SIGNER });
  });
}

async function* orders(step: Step, thread: Thread): AsyncGenerator<[Comment, Command[]]> {
  const bots = configurationOf(step).options.bots?.map((name) => name.toLowerCase());
  for (const comment of await thread.ofPeople()) {
    const commands = commandsIn(comment.body);
    // A stranger gets no answer: it would let anyone make Remedy write.
    if (!commands.length || !(await thread.canWrite(comment.author))) continue;
    const isBot = bots?.includes(comment.author.toLowerCase());
    yield [comment, isBot ? commands.filter(({ verb }) => verb === 'rebase') : commands];
  }
}

/** Obeys and answers the commands that have no answer yet. */
export async function obeyCommands(step: Step, thread: Thread, onRequest: (comment: number) => void): Promise<void> {
  for await (const [comment, commands] of orders(step, thread)) {
    const tag = `answer-${comment.id}`;
    if (!commands.length || (await thread.said(tag))) continue;
    const likenesses: string[] = [];
    const answers = commands.map((command) => {
      if (command.verb === 'unknown') return USAGE;
      if (command.verb === 'rebase') {
        onRequest(comment.id);
        return 'The branch will be made again on the newest base.';
      }
      const target = targetOf(step, command.id);
      if (!target) return `${code(command.id)} does not name one finding of this campaign.`;
      reject(step, thread, comment, command.reason, target);
      likenesses.push(`${sha256(command.id).slice(0, 8)}:${likenessOf(target.finding)}`);
      if (step.ledger.reviews.find(step.plan ?? '')?.keys === undefined) onRequest(comment.id);
      return `${code(shortId(target.correction?.id ?? target.finding.id))} is rejected, and will not be offered again.`;
    });
    await thread.say(tag, [...new Set(answers)].join('\n\n'), ...likenesses);
  }
}

/** The findings with this likeness, in a ledger that never saw the line before it was rewritten. */
function targetsLike({ ledger, campaign }: Step, likeness: string): Target[] {
  return ledger.sheets.entries(campaign.id).flatMap((entry) => {
    const sheet = ledger.sheets.load(entry);
    return sheet.findings.filter((finding) => likenessOf(finding) === likeness).map((finding) => ({ sheet, finding }));
  });
}

/** Makes the rejections in a thread hold for a new campaign's findings, unless this ledger has them already. */
export async function recallRejections(step: Step, thread: Thread): Promise<void> {
  const { ledger, campaign } = step;
  const recorded = new Set(ledger.decisions.ofRepository(campaign.repository).map(({ signature }) => signature));
  for await (const [comment, commands] of orders(step, thread)) {
    if (recorded.has(`${thread.pull.url}#issuecomment-${comment.id}`)) continue;
    const answer = await thread.said(`answer-${comment.id}`);
    for (const command of commands) {
      if (command.verb !== 'reject') continue;
      const named = targetOf(step, command.id);
      const likeness = answer?.find((tag) => tag.startsWith(sha256(command.id).slice(0, 8)))?.split(':')[1];
      const targets = named ? [named] : likeness ? targetsLike(step, likeness) : [];
      for (const target of targets) reject(step, thread, comment, command.reason, target);
    }
  }
}
