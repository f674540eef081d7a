import { InputError } from '../../../core/errors.ts';
import { compareText } from '../../../core/hash.ts';
import type { RejectionReason, SignedDecision, Statement, WithdrawalV1 } from '../../../core/model/decision.ts';
import type { Selector } from '../../../core/model/request.ts';
import { keyOfMark, type Mark } from '../../../core/model/suppression.ts';
import { some } from '../../../core/words.ts';
import { selectsAll } from '../../../plans/matching.ts';
import { Suppressions } from '../../../plans/suppression.ts';
import { type Authenticated, authenticate } from '../../../platform/identity/authenticate.ts';
import { repositoryOf } from '../../../platform/identity/repository.ts';
import { signDecision } from '../../../platform/identity/signer.ts';
import { configure } from '../../../platform/settings/settings.ts';
import { storeWithdrawal } from '../../../remediation/decide/rejection.ts';
import type { Project } from '../project.ts';
import { matcherFor, matchingFindings } from '../queries/findings.ts';

/** A standing rejection or veto. */
export interface HeldRow extends Pick<Mark, 'outcome' | 'kind' | 'tool' | 'rule' | 'path' | 'line' | 'message' | 'at'> {
  /** The finding's or remediation's id when it was rejected or vetoed. */
  id: string;
  /** Who rejected it; null for a veto. */
  by: string | null;
  reason: string;
  /** The id of the signed rejection; null for a veto. */
  decision: string | null;
}

/** A signed decision, with what it says. */
export interface DecisionRow extends SignedDecision, Pick<Statement, 'type' | 'by' | 'at'> {
  id: string;
  /** The fingerprint of the key that signed it. */
  signer: string;
  reason?: RejectionReason;
  /** How many findings and corrections a rejection or a withdrawal names. */
  count?: number;
  plan?: string;
}

/** The approvers that the config file names, which may be none, and the allowed-signers text that is in force. */
export function approversOf({ home, root }: Project): { isListed: boolean; allowedSigners: string } {
  const { options, allowedSigners } = configure(home, root, { directory: '', flags: {} });
  return { isListed: !!options.approvers, allowedSigners };
}

/** A finding's id changes when its line does, so an id from the latest campaign stands for the marks that hold it. */
function marksBehind(project: Project, repository: string, ids: readonly string[]): [id: string, mark: Mark][] {
  const latest = project.ledger.campaigns.ofCheckout(project.root).find(({ request }) => !request.undo);
  if (!latest) return [];
  const suppressions = new Suppressions(project.ledger, repository);
  const sheets = new Set(Array.from(matchingFindings(project, latest.id, { ids }), ({ sheet }) => sheet));
  return [...sheets].flatMap((sheet) => {
    const holding = suppressions.holding(sheet);
    return sheet.findings.flatMap(({ id, remediations }) => [
      ...(holding.get(id) ?? []).map((mark): [string, Mark] => [id, mark]),
      ...remediations.flatMap((each) =>
        (holding.get(each.id) ?? []).flatMap((mark): [string, Mark][] => [
          [id, mark],
          [each.id, mark],
        ]),
      ),
    ]);
  });
}

function selectMarks(project: Project, selector: Selector, outcome?: Mark['outcome']): Mark[] {
  const repository = repositoryOf(project.ledger.memos, project.root);
  const matcher = matcherFor(project, selector);
  const isWanted = (mark: Mark): boolean => !outcome || mark.outcome === outcome;
  const all = [...new Map(project.ledger.marks.all(repository).map((mark) => [keyOfMark(mark), mark])).values()];
  const matching = all.filter((mark) => isWanted(mark) && matcher.rule(mark.rule) && matcher.path(mark.path));
  if (!selector.ids?.length) return matching;

  const names = [
    ...matching.flatMap((mark): [string, Mark][] => [mark.target, mark.finding, mark.decision].map((id) => [id, mark])),
    ...marksBehind(project, repository, selector.ids),
  ].filter(([id, mark]) => isWanted(mark) && matcher.names(id));
  const unknown = matcher.withoutOneMatch(names.map(([id]) => id));
  if (outcome && unknown.length) {
    const what = outcome === 'vetoed' ? 'veto' : 'rejection';
    throw new InputError(`${some(unknown)} does not name one standing ${what}. \`remedy decisions\` lists them.`);
  }
  const named = new Set(names.map(([, mark]) => keyOfMark(mark)));
  return matching.filter((mark) => named.has(keyOfMark(mark)));
}

function rowsOf(marks: readonly Mark[]): HeldRow[] {
  const latest = new Map(
    marks.toSorted((a, b) => compareText(a.at, b.at)).map((mark) => [`${mark.outcome} ${mark.target}`, mark]),
  );
  return [...latest.values()]
    .map((mark): HeldRow => {
      const { target: id, outcome, kind, tool, rule, path, line, message, at, reason } = mark;
      const [by, decision] = mark.outcome === 'rejected' ? [mark.by, mark.decision] : [null, null];
      return { id, outcome, kind, tool, rule, path, line, message, by, at, reason, decision };
    })
    .sort((a, b) => compareText(a.path, b.path) || a.line - b.line);
}

/** The repository's standing rejections and vetoes. */
export function held(project: Project, selector: Selector = {}): HeldRow[] {
  return rowsOf(selectMarks(project, selector));
}

/** Every signed decision about the repository, the oldest first. */
export function decisions({ ledger, root }: Project): DecisionRow[] {
  return ledger.decisions.ofRepository(repositoryOf(ledger.memos, root)).map(({ id, signer, statement, signature }) => {
    const { type, by, at, reason, count, plan } = JSON.parse(statement) as DecisionRow;
    return { id, type, by, at, reason, count, plan, signer, statement, signature };
  });
}

function chosenMarks(project: Project, selector: Selector, outcome: Mark['outcome']): Mark[] {
  if (selectsAll(selector)) throw new InputError('Name what to take back: ids, --rule or --path');
  const marks = selectMarks(project, selector, outcome);
  if (!marks.length) throw new InputError(`The selection matches nothing that is ${outcome}`);
  return marks;
}

/** Signs a withdrawal of rejections. The next campaign offers their findings again. Returns what was withdrawn. */
export function withdraw(project: Project, selector: Selector): HeldRow[] {
  const { ledger, root } = project;
  const marks = chosenMarks(project, selector, 'rejected');
  const repository = repositoryOf(ledger.memos, root);
  const targetsDigest = ledger.blobs.putJson(marks.map(({ decision, target }) => ({ decision, target })));
  const signed = signDecision(project, { type: 'withdrawal', repository, count: marks.length, targetsDigest });
  try {
    const withdrawal = authenticate(signed, approversOf(project).allowedSigners) as Authenticated<WithdrawalV1>;
    storeWithdrawal(ledger, repository, withdrawal);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`The withdrawal was refused: ${error.message}`) : error;
  }
  return rowsOf(marks);
}

/** Forgets vetoes, so that the next campaign offers their fixes again. No signature is needed: none of them lands unapproved. */
export function forget(project: Project, selector: Selector): HeldRow[] {
  const { ledger, root } = project;
  const marks = chosenMarks(project, selector, 'vetoed');
  const [repository, keys] = [repositoryOf(ledger.memos, root), new Set(marks.map(keyOfMark))];
  ledger.transaction(() => ledger.marks.remove(repository, (mark) => keys.has(keyOfMark(mark))));
  return rowsOf(marks);
}
