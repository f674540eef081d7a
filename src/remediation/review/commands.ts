// `/remedy reject` and `/remedy rebase` in a pull request's comments.
import type { FileFindings, Finding, RejectionReason, RejectionV1, Remediation } from '../../core/index.ts';
import { counted, grouped, idMatches, numbersOf, sha256, shortId } from '../../core/index.ts';

import { FORGE_SIGNER, RejectionReasonSchema } from '../../core/model/decision.ts';
import { code } from '../../core/text/markdown.ts';
import { FindingsText } from '../../platform/identity/subject.ts';
import { recordRejection } from '../decide/rejection.ts';
import { configurationOf, type Step } from '../step.ts';
import { KeyIndex, keyOf, keysIn, MOST_KEYS } from './keys.ts';
import type { Thread } from './thread.ts';

const USAGE = `Write \`/remedy rebase\`, or \`/remedy reject ID REASON\` with one of ${RejectionReasonSchema.options.map(code).join(', ')}.`;
const ANSWER = 'answer-';

type Command = { verb: 'rebase' } | { verb: 'reject'; name: string; reason: RejectionReason } | { verb: 'unknown' };

type Target = { key: string; fileFindings: FileFindings; finding: Finding; correction?: Remediation };

interface Ruling {
  /** The id of the comment that made it. */
  comment: string;
  author: string;
  reason: RejectionReason;
}

const reasonIn = (word = ''): RejectionReason | undefined =>
  RejectionReasonSchema.safeParse(word.toLowerCase().replace(/[.,:;]$/, '')).data;

/** A command starts its line. One that is quoted, or in a block of code, is only talked about. */
export function commandsIn(body: string): Command[] {
  const prose = body.replace(/^ {0,3}(`{3,}|~{3,})[\s\S]*?(^ {0,3}\1|$(?![\s\S]))/gm, '');
  return Array.from(prose.matchAll(/^ {0,3}\/remedy\b(.*)/gim), ([, rest = '']): Command => {
    const [verb = '', ...words] = rest.replaceAll('`', '').trim().split(/\s+/);
    if (/^rebase[.!]?$/i.test(verb)) return { verb: 'rebase' };
    const at = words.findIndex((word, index) => index > 0 && reasonIn(word));
    const reason = verb.toLowerCase() === 'reject' && reasonIn(words[at]);
    return reason ? { verb: 'reject', name: words.slice(0, at).join(' '), reason } : { verb: 'unknown' };
  });
}

/** Each finding of a file, and each of its corrections. */
function targetsOn(fileFindings: FileFindings): Target[] {
  return fileFindings.findings.flatMap((finding) => [
    { key: keyOf(finding), fileFindings, finding },
    ...finding.remediations.map((correction) => ({
      key: keyOf(finding, correction.id),
      fileFindings,
      finding,
      correction,
    })),
  ]);
}

/** The plan's findings in the file of that name, or else the one finding or correction with that id. */
function targetsNamed({ ledger, campaign }: Step, plan: string, name: string): Target[] {
  const { findings, plans } = ledger;
  const planned = new Set(numbersOf(plans.fixes(plans.head(plan).digest)));
  const inFile = findings
    .entries(campaign.id)
    .filter(({ path }) => path === name)
    .flatMap((entry) => targetsOn(findings.load(entry)))
    .filter(({ finding, correction }) => !correction && planned.has(finding.n));
  if (inFile.length) return inFile;
  const withId = findings
    .entriesWithId(campaign.id, name)
    .flatMap((entry) => targetsOn(findings.load(entry)))
    .filter(({ finding, correction }) => idMatches((correction ?? finding).id, name));
  return new Set(withId.map(({ finding }) => finding.id)).size === 1 ? withId.slice(-1) : [];
}

const signatureOf = ({ pull }: Thread, comment: string): string => `${pull.url}#${comment}`;

/** The forge vouches for who wrote the comment, so the comment stands where a signature would. */
function reject(step: Step, thread: Thread, { comment, author, reason }: Ruling, targets: readonly Target[]): void {
  const { ledger, campaign } = step;
  const signature = signatureOf(thread, comment);
  const texts = new Map<FileFindings, FindingsText>();
  ledger.transaction(() => {
    const textOf = (file: FileFindings) => texts.getOrInsertComputed(file, () => new FindingsText(ledger.blobs, file));
    const subjects = targets.map((each) => textOf(each.fileFindings).subjectOf(each.finding, each.correction));
    const content: RejectionV1 = {
      type: 'rejection',
      schemaVersion: 1,
      by: `${author}@${new URL(thread.pull.url).hostname}`,
      at: new Date().toISOString(),
      repository: campaign.repository,
      reason,
      count: subjects.length,
      targetsDigest: ledger.blobs.putJson(subjects),
    };
    const id = sha256([signature, ...subjects.map(({ target }) => target)].join(' '));
    recordRejection(step, { id, content, statement: JSON.stringify(content), signature, signer: FORGE_SIGNER });
  });
}

/** Obeys the commands that have no answer yet. An answer's tags hold its rejections, for `recallRejections`. */
export async function obeyCommands(step: Step, plan: string, thread: Thread): Promise<void> {
  const { reviews } = step.ledger;
  const bots = configurationOf(step).options.bots?.map((name) => name.toLowerCase());
  for (const { id: comment, author, body } of await thread.ofPeople()) {
    const isBot = bots?.includes(author.toLowerCase());
    const commands = commandsIn(body).filter(({ verb }) => !isBot || verb === 'rebase');
    // A stranger gets no answer: it would let anyone make Remedy write.
    if (!commands.length || (await thread.hasSaid(ANSWER + comment)) || !(await thread.canWrite(author))) continue;
    const tags: string[] = [];
    let room = MOST_KEYS;
    const answers = commands.map((command) => {
      if (command.verb === 'unknown') return USAGE;
      if (command.verb === 'rebase') {
        reviews.update(plan, { request: comment });
        return 'The branch will be made again on the newest base.';
      }
      const { name, reason } = command;
      const targets = targetsNamed(step, plan, name);
      const [first] = targets;
      if (!first) return `${code(name)} names neither one finding nor a file with fixes here.`;
      if (targets.length > room) return `One comment can reject at most ${grouped(MOST_KEYS)} findings.`;
      room -= targets.length;
      reject(step, thread, { comment, author, reason }, targets);
      tags.push([author, reason, targets.map(({ key }) => key).join('')].join());
      if (reviews.get(plan).keys === undefined) reviews.update(plan, { request: comment });
      const what =
        first.finding.path === name
          ? `${counted(targets.length, 'finding')} in ${code(name)}`
          : code(shortId((first.correction ?? first.finding).id));
      return `Rejected, and not to be offered again: ${what}.`;
    });
    await thread.say(ANSWER + comment, [...new Set(answers)].join('\n\n'), ...tags);
  }
}

/**
 * Makes the rejections that Remedy has answered hold for a new campaign's findings, unless this ledger has them.
 * They stand when their author has left the project.
 */
export async function recallRejections(step: Step, threads: readonly Thread[]): Promise<void> {
  const { ledger, campaign } = step;
  const recorded = new Set(ledger.decisions.ofRepository(campaign.repository).map(({ signature }) => signature));
  let index: KeyIndex<Target> | undefined;
  for (const thread of threads) {
    for (const [tag = '', ...rulings] of await thread.memory()) {
      const comment = tag.slice(ANSWER.length);
      if (!tag.startsWith(ANSWER) || recorded.has(signatureOf(thread, comment))) continue;
      for (const [author = '', word, keys = ''] of rulings.map((ruling) => ruling.split(','))) {
        const { findings } = ledger;
        index ??= new KeyIndex(findings.entries(campaign.id).flatMap((each) => targetsOn(findings.load(each))));
        const found = index.namedOrAlike(keysIn(keys));
        const whole = new Set(found.flatMap(({ finding, correction }) => (correction ? [] : finding)));
        const targets = found.filter(({ finding, correction }) => !(correction && whole.has(finding)));
        const reason = reasonIn(word);
        if (reason && targets.length) reject(step, thread, { comment, author, reason }, targets);
      }
    }
  }
}
