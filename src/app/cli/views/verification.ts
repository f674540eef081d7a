import { counted, type FindingV1, grouped, type Question, some, type Verification } from '../../../core/index.ts';
import type { CampaignSummary } from '../../api/queries/status.ts';
import type { Session } from '../session.ts';
import { indent, inline, paint, type Style } from '../terminal.ts';

const SHOWN_CORRECTIONS = 20;
const STYLES: Record<Question['disposition'], Style> = {
  supported: 'green',
  uncertain: 'yellow',
  'correction-requested': 'red',
};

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
  const sections: [string, string[]][] = [
    ['Claims', claims.map(({ id, statement }) => inline(`${id} ${statement}.`))],
    ['Questions', questions.map(questionText)],
    [
      'Corrections requested',
      [
        ...corrections.slice(0, SHOWN_CORRECTIONS).map(correctionText),
        ...(more > 0 ? [`${grouped(more)} more with --json`] : []),
      ],
    ],
  ];
  const at = revision && `At ${revision.commit?.slice(0, 10) ?? 'no commit'}, files ${revision.digest.slice(0, 10)}.`;
  return [
    ...sections.flatMap(([title, lines]) =>
      lines.length ? [`${paint('bold', title)}\n${indent(lines.join('\n'))}`] : [],
    ),
    [stopped, at].join(' ').trim(),
  ].join('\n\n');
}

/** The claims in a campaign's summary. Each states its own limits. */
export function claimsText(session: Session, { campaign, verification }: CampaignSummary): string {
  const { claims = [], corrections = 0, limits = [] } = verification ?? {};
  const lines = (claims.length ? claims : limits.map(({ reason = '' }) => reason)).map((line) => `${inline(line)}.`);
  const requested = `${counted(corrections, 'correction')} requested: ${session.commandLine('verify', campaign)}`;
  return [...lines, ...(corrections ? [paint('red', requested)] : [])].join('\n');
}
