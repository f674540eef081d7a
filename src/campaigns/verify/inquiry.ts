// Works out what is left of a claim once its questions have been answered.
import { type Claim, type Coverage, compact, counted, coverageOf, type Question, some } from '../../core/index.ts';
import { type Answer, CATALOGUE, type Hit, type Mechanism } from './catalogue.ts';

const DISPOSITIONS: readonly Question['disposition'][] = ['correction-requested', 'uncertain', 'supported'];

/** A claim as it was made, with the answers to the questions that could overturn it. */
export interface Inquiry extends Pick<Claim, 'kind' | 'subject' | 'owner'> {
  /** A sentence that goes on with "in the repository". */
  asserts: string;
  paths: string[];
  /** What is outside the claim from the start. */
  boundary?: string;
  answers: Answer[];
  /** Set when no part of the scope could be searched. */
  isVoid?: boolean;
}

export interface Conclusions {
  claims: Claim[];
  questions: Question[];
  hits: (Hit & { mechanism: Mechanism; claim: Claim })[];
  limits: Coverage[];
  stopped: string;
}

function dispositionOf({ hits, except, only }: Answer): Question['disposition'] {
  if (hits?.length) return 'correction-requested';
  return except?.length || only ? 'uncertain' : 'supported';
}

/** The claim as the answers leave it. A place that contradicts it stays in its scope, whatever else is unknown there. */
function restated(id: string, { kind, subject, owner, asserts, paths, boundary, answers, isVoid }: Inquiry): Claim {
  const contradicted = new Set(answers.flatMap(({ hits = [] }) => hits.map(({ path }) => path)));
  const except = [...new Set(answers.flatMap((answer) => answer.except ?? [])).difference(contradicted)];
  const only = [...new Set(answers.flatMap((answer) => answer.only ?? []))];
  const place = paths.join() === '.' ? 'the repository' : some(paths);
  const bounds = [...(except.length ? [`outside ${some(except)}`] : []), ...only];
  const bounded = [`${asserts} in ${place}${boundary ? ` (${boundary})` : ''}`, ...bounds].join(', ');
  const claim = { id, kind, subject, owner, scope: { paths, except, only: compact([boundary, ...only]) } };
  const stating = (standing: Claim['standing'], why: string): Claim => {
    return { ...claim, standing, statement: `${why}: ${asserts} in ${place}` };
  };
  if (contradicted.size) return stating('refuted', `Refuted by ${some([...contradicted], 3)}`);
  if (isVoid) return stating('void', 'Not established, as nothing could be searched');
  return { ...claim, standing: bounds.length ? 'narrowed' : 'holds', statement: bounded };
}

const hitsOf = ({ hits = [], mechanism }: Answer, claim: Claim) => hits.map((hit) => ({ ...hit, mechanism, claim }));

function limitsOf(claim: Claim, { mechanism, except = [], only, basis }: Answer): Coverage[] {
  const { subject, scope } = claim;
  return compact([
    except.length && coverageOf('remedy verify', some(except), `${subject}: ${mechanism}: ${basis}`),
    only && coverageOf('remedy verify', some(scope.paths), `${subject}: ${only}`, 'partial'),
  ]);
}

/** Gives each question its disposition and each claim its standing. What refutes comes before what narrows. */
export function conclusionsOf(inquiries: readonly Inquiry[]): Conclusions {
  const claims = inquiries.map((inquiry, index) => restated(`C${index + 1}`, inquiry));
  const rank = ({ answer }: { answer: Answer }): number => DISPOSITIONS.indexOf(dispositionOf(answer));
  const asked = inquiries
    .flatMap(({ answers }, index) => answers.map((answer) => ({ answer, claim: claims[index] as Claim })))
    .sort((a, b) => rank(a) - rank(b));
  const ids = new Map(asked.map(({ answer }, index) => [answer, `Q${index + 1}`]));
  const questions = asked.map(({ answer, claim }): Question => {
    const { mechanism, basis, hits = [], except = [], follows } = answer;
    const [kind, asks, why] = CATALOGUE[mechanism];
    const where = answer.where ?? [...new Set([...hits.map(({ path }) => path), ...except])];
    const question = { id: ids.get(answer) as string, claim: claim.id, kind, mechanism, asks, where, why };
    return { ...question, follows: follows && ids.get(follows), disposition: dispositionOf(answer), basis };
  });
  return {
    claims,
    questions,
    hits: asked.flatMap(({ answer, claim }) => hitsOf(answer, claim)),
    limits: asked.flatMap(({ answer, claim }) => limitsOf(claim, answer)),
    stopped: claims.length
      ? `Every question has a disposition (${counted(questions.length, 'question')}), and no hit leads to another.`
      : 'Nothing landed and nothing was claimed, so there was no question to ask.',
  };
}
