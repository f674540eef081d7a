// Lists decisions, and takes back rejections and vetoes.
import { compareText, InputError, type Selector, type Suppression, some, uniqueBy } from '../../../core/index.ts';
import type { RejectionReason, SignedDecision, Statement, WithdrawalV1 } from '../../../core/model/decision.ts';
import { keyOfSuppression } from '../../../core/model/suppression.ts';
import { selectsAll } from '../../../plans/matching.ts';
import { SuppressionSet } from '../../../plans/suppression.ts';
import { type Authenticated, authenticate } from '../../../platform/identity/authenticate.ts';
import { signDecision } from '../../../platform/identity/keys.ts';
import { repositoryOf } from '../../../platform/identity/repository.ts';
import { configure } from '../../../platform/settings/settings.ts';
import { storeWithdrawal } from '../../../remediation/decide/rejection.ts';
import type { Project } from '../project.ts';
import { matcherFor, matchingFindings } from '../queries/findings.ts';

/** A standing rejection or veto. */
export interface HeldRow
  extends Pick<Suppression, 'outcome' | 'kind' | 'tool' | 'rule' | 'path' | 'line' | 'message' | 'at'> {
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

/** A finding's id changes when its line does, so an id from the latest campaign stands for the suppressions that match it. */
function suppressionsBehind(project: Project, repository: string, ids: readonly string[]): [string, Suppression][] {
  const latest = project.ledger.campaigns.ofCheckout(project.root).find(({ request }) => !request.undo);
  if (!latest) return [];
  const suppressionSet = new SuppressionSet(project.ledger, repository);
  const files = new Set(Array.from(matchingFindings(project, latest.id, { ids }), (each) => each.fileFindings));
  return [...files].flatMap((fileFindings) => {
    const holding = suppressionSet.holding(fileFindings);
    return fileFindings.findings.flatMap(({ id, remediations }) => [
      ...(holding.get(id) ?? []).map((suppression): [string, Suppression] => [id, suppression]),
      ...remediations.flatMap((each) =>
        (holding.get(each.id) ?? []).flatMap((suppression): [string, Suppression][] => [
          [id, suppression],
          [each.id, suppression],
        ]),
      ),
    ]);
  });
}

function selectSuppressions(project: Project, selector: Selector, outcome?: Suppression['outcome']): Suppression[] {
  const repository = repositoryOf(project.ledger, project.root);
  const matcher = matcherFor(project, selector);
  const isWanted = (suppression: Suppression): boolean => !outcome || suppression.outcome === outcome;
  const all = uniqueBy(project.ledger.suppressions.all(repository), keyOfSuppression);
  const matching = all.filter((each) => isWanted(each) && matcher.rule(each.rule) && matcher.path(each.path));
  if (!selector.ids?.length) return matching;

  const own = matching.flatMap((each) => [each.target, each.finding, each.decision].map((id) => [id, each] as const));
  const behind = suppressionsBehind(project, repository, selector.ids);
  const names = [...own, ...behind].filter(([id, each]) => isWanted(each) && matcher.names(id));
  const unknown = matcher.withoutOneMatch(names.map(([id]) => id));
  if (outcome && unknown.length) {
    const what = outcome === 'vetoed' ? 'veto' : 'rejection';
    throw new InputError(`${some(unknown)} does not name one standing ${what}. \`remedy decisions\` lists them.`);
  }
  const named = new Set(names.map(([, suppression]) => keyOfSuppression(suppression)));
  return matching.filter((suppression) => named.has(keyOfSuppression(suppression)));
}

function rowsOf(suppressions: readonly Suppression[]): HeldRow[] {
  const oldestFirst = suppressions.toSorted((a, b) => compareText(a.at, b.at));
  const latest = uniqueBy(oldestFirst, ({ outcome, target }) => `${outcome} ${target}`);
  return latest
    .map((suppression): HeldRow => {
      const { target: id, outcome, kind, tool, rule, path, line, message, at, reason } = suppression;
      const [by, decision] = suppression.outcome === 'rejected' ? [suppression.by, suppression.decision] : [null, null];
      return { id, outcome, kind, tool, rule, path, line, message, by, at, reason, decision };
    })
    .sort((a, b) => compareText(a.path, b.path) || a.line - b.line);
}

/** The repository's standing rejections and vetoes. */
export const held = (project: Project, selector: Selector = {}): HeldRow[] =>
  rowsOf(selectSuppressions(project, selector));

/** Every signed decision about the repository, the oldest first. */
export function decisions({ ledger, root }: Project): DecisionRow[] {
  return ledger.decisions.ofRepository(repositoryOf(ledger, root)).map(({ id, signer, statement, signature }) => {
    const { type, by, at, reason, count, plan } = JSON.parse(statement) as DecisionRow;
    return { id, type, by, at, reason, count, plan, signer, statement, signature };
  });
}

function chosenSuppressions(project: Project, selector: Selector, outcome: Suppression['outcome']): Suppression[] {
  if (selectsAll(selector)) throw new InputError('Name what to take back: ids, --rule or --path');
  const suppressions = selectSuppressions(project, selector, outcome);
  if (!suppressions.length) throw new InputError(`The selection matches nothing that is ${outcome}`);
  return suppressions;
}

/** Signs a withdrawal of rejections. The next campaign offers their findings again. Returns what was withdrawn. */
export function withdraw(project: Project, selector: Selector): HeldRow[] {
  const { ledger, root } = project;
  const suppressions = chosenSuppressions(project, selector, 'rejected');
  const repository = repositoryOf(ledger, root);
  const targetsDigest = ledger.blobs.putJson(suppressions.map(({ decision, target }) => ({ decision, target })));
  const signed = signDecision(project, { type: 'withdrawal', repository, count: suppressions.length, targetsDigest });
  try {
    const withdrawal = authenticate(signed, approversOf(project).allowedSigners) as Authenticated<WithdrawalV1>;
    storeWithdrawal(ledger, repository, withdrawal);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`The withdrawal was refused: ${error.message}`) : error;
  }
  return rowsOf(suppressions);
}

/** Forgets vetoes, so that the next campaign offers their fixes again. No signature is needed: none of them lands unapproved. */
export function forget(project: Project, selector: Selector): HeldRow[] {
  const { ledger, root } = project;
  const suppressions = chosenSuppressions(project, selector, 'vetoed');
  const repository = repositoryOf(ledger, root);
  const keys = new Set(suppressions.map(keyOfSuppression));
  ledger.transaction(() => ledger.suppressions.remove(repository, (each) => keys.has(keyOfSuppression(each))));
  return rowsOf(suppressions);
}
