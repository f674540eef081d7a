// Prints a verification's claims and questions.
import type { FindingV1, Question, Verification } from '../../../core/index.ts';
import { compact, counted, grouped, some } from '../../../core/index.ts';
import type { CampaignSummary } from '../../api/queries/status.ts';
import type { Session } from '../session.ts';
import { indent, inline, paint } from '../terminal.ts';

const SHOWN_CORRECTIONS = 20;
const STYLES = { supported: 'green', uncertain: 'yellow', 'correction-requested': 'red' } as const;

function questionText({ id, claim, asks, where, why, follows, disposition, basis }: Question): string {
  const origin = follows ? `${claim}, from ${follows}` : claim;
  const details = [`where: ${some(where)}`, `why:   ${why}`, `basis: ${basis}`].map(inline).join('\n');
  return `${id} (${origin}) ${asks} ${paint(STYLES[disposition], disposition.replace('-', ' '))}\n${indent(details, '   ')}`;
}

function correctionText({ category, assertion, evidence, entities }: FindingV1): string {
  const [place, sentence] = evidence;
  const owner = entities.find((entity) => entity.startsWith('owner:'))?.slice('owner:'.length);
  return inline(`${assertion.document}:${place?.lineStart}  ${category}  ${sentence?.context} (for ${owner})`);
}

export function verificationText({ claims, questions, corrections, revision, stopped }: Verification): string {
  const more = corrections.length - SHOWN_CORRECTIONS;
  const shown = corrections.slice(0, SHOWN_CORRECTIONS).map(correctionText);
  const sections: [string, string[]][] = [
    ['Claims', claims.map(({ id, statement }) => inline(`${id} ${statement}.`))],
    ['Questions', questions.map(questionText)],
    ['Corrections requested', compact([...shown, more > 0 && `${grouped(more)} more with --json`])],
  ];
  const at = revision && `At ${revision.commit?.slice(0, 10) ?? 'no commit'}, files ${revision.digest.slice(0, 10)}.`;
  const filled = sections.filter(([, lines]) => lines.length);
  const blocks = filled.map(([title, lines]) => `${paint('bold', title)}\n${indent(lines.join('\n'))}`);
  return [...blocks, [stopped, at].join(' ').trim()].join('\n\n');
}

/** The claims in a campaign's summary. Each states its own limits. */
export function claimsText(session: Session, { campaign, verification }: CampaignSummary): string {
  const { claims = [], corrections = 0, limits = [] } = verification ?? {};
  const lines = (claims.length ? claims : limits.map(({ reason = '' }) => reason)).map((line) => `${inline(line)}.`);
  const requested = `${counted(corrections, 'correction')} requested: ${session.commandLine('verify', campaign)}`;
  return [...lines, ...(corrections ? [paint('red', requested)] : [])].join('\n');
}
