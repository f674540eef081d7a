// Taking signed decisions from one ledger to another.
import fs from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { InputError, indexBy, messageOf, type Subject, type Suppression, sha256 } from '../../../core/index.ts';
import type { DecisionV1, RejectionV1, SignedDecision, WithdrawalV1 } from '../../../core/model/decision.ts';
import { FORGE_SIGNER } from '../../../core/model/decision.ts';
import { keyOfSuppression, SpotSchema, SubjectSchema, SuppressionNameSchema } from '../../../core/model/suppression.ts';
import { firstFault } from '../../../core/model/wire.ts';
import { decodeText } from '../../../core/text/decode.ts';
import type { Outline } from '../../../core/text/outline.ts';
import { withSpots } from '../../../plans/spots.ts';
import { SuppressionSet } from '../../../plans/suppression.ts';
import { type Authenticated, authenticate } from '../../../platform/identity/authenticate.ts';
import { signDecision } from '../../../platform/identity/keys.ts';
import { mayBeCloneOf, repositoryOf } from '../../../platform/identity/repository.ts';
import { listOf, storeDecision, storeRejection, storeWithdrawal } from '../../../remediation/decide/rejection.ts';
import { addImportedSuppressions } from '../../../remediation/decide/suppress.ts';
import type { Project } from '../project.ts';
import { approversOf, type DecisionRow, decisions } from './decisions.ts';

/** Where a rejected finding is under one of its file's names. */
const StepSchema = SuppressionNameSchema.extend({ under: z.string(), path: z.string(), spots: z.array(SpotSchema) });
type TrailStep = z.infer<typeof StepSchema>;

// Parsing puts the keys back in the order in which the list was signed, whatever has formatted the file since.
const ListSchema = z.array(z.union([SubjectSchema, StepSchema, SuppressionNameSchema]));
const EntrySchema = z.object({ statement: z.string(), signature: z.string(), targets: ListSchema.optional() });
type Entry = z.infer<typeof EntrySchema>;

const ExportSchema = z.object({
  type: z.literal('decisions'),
  schemaVersion: z.literal(1),
  decisions: z.array(EntrySchema),
  trail: EntrySchema.optional(),
  outlines: z.array(z.object({ hashes: z.array(z.string()), indents: z.array(z.number()) })),
});

export interface DecisionsExport {
  type: 'decisions';
  schemaVersion: 1;
  /** `targets` is the list whose digest was signed. `records` shows a rejection's as V1 records. */
  decisions: (DecisionRow & { targets?: unknown[]; records?: DecisionV1[] })[];
  /** Where Remedy's own fixes have taken the rejected findings since, signed by the person who exported them. */
  trail?: SignedDecision & { targets: TrailStep[] };
  outlines: Outline[];
}

export interface ImportSummary {
  imported: number;
  /** How many the ledger had already. */
  known: number;
  /** Why each of the others was refused. */
  problems: string[];
}

function trailOf(project: Project): DecisionsExport['trail'] {
  const { suppressions } = project.ledger;
  const repository = repositoryOf(project.ledger, project.root);
  const targets = suppressions.paths(repository).flatMap((under) =>
    suppressions
      .on(repository, under)
      .filter(({ outcome, spots, renamed }) => outcome === 'rejected' && (spots.length > 1 || renamed))
      .map(({ decision, target, path, spots }): TrailStep => ({ decision, target, under, path, spots })),
  );
  if (!targets.length) return undefined;
  const targetsDigest = sha256(JSON.stringify(targets));
  return { ...signDecision(project, { type: 'trail', repository, targetsDigest }), targets };
}

/** The repository's signed decisions, with all that another ledger needs to verify and honour them. */
export function exportDecisions(project: Project): DecisionsExport {
  const { blobs } = project.ledger;
  const trail = trailOf(project);
  const outlines = new Set(trail?.targets.flatMap(({ spots }) => spots.map(({ outline }) => outline)));
  // A rejection in a pull request's comment has no signature to carry. The forge keeps it.
  const entries = decisions(project)
    .filter(({ signer }) => signer !== FORGE_SIGNER)
    .map((row): DecisionsExport['decisions'][number] => {
      const { type, by, reason, statement } = row;
      if (type === 'approval') return row;
      const targets = blobs.getJson<Subject[]>((JSON.parse(statement) as RejectionV1).targetsDigest);
      if (!reason) return { ...row, targets };
      const records = targets.map(({ kind, target: id, evidenceHash, spots }): DecisionV1 => {
        for (const { outline } of spots) outlines.add(outline);
        return { type: 'decision', schemaVersion: 1, target: { kind, id }, by, reason, evidenceHash };
      });
      return { ...row, targets, records };
    });
  const stored = Array.from(outlines, (digest) => blobs.getJson<Outline>(digest));
  return { type: 'decisions', schemaVersion: 1, decisions: entries, trail, outlines: stored };
}

function followTrail({ ledger }: Project, repository: string, trail: { targetsDigest: string }): void {
  const suppressionSet = new SuppressionSet(ledger, repository);
  const inForce = indexBy(ledger.suppressions.all(repository), keyOfSuppression);
  const moved = new Map<string, Suppression[]>();
  const outlines = new Set<string>();
  for (const step of listOf(ledger, trail, StepSchema)) {
    const suppression = inForce.get(keyOfSuppression(step));
    if (!suppression) continue;
    for (const { outline } of step.spots) outlines.add(outline);
    const renamed = suppression.renamed || step.path !== suppression.path || undefined;
    moved.getOrInsert(step.under, []).push({ ...withSpots(suppression, step.spots), path: step.path, renamed });
  }
  if (![...outlines].every((outline) => ledger.blobs.find(outline)))
    throw new InputError('the outline of a file that it names is missing');
  for (const [path, suppressions] of moved) suppressionSet.put(path, suppressions);
  suppressionSet.save();
}

function honour(project: Project, repository: string, decision: Authenticated): void {
  const { ledger } = project;
  const { content } = decision;
  if (content.type === 'trail') followTrail(project, repository, content);
  else if (content.type === 'withdrawal') storeWithdrawal(ledger, repository, decision as Authenticated<WithdrawalV1>);
  // An approval is kept as a record only. It is tied to no plan here, so it can land nothing.
  else if (content.type === 'approval') storeDecision(ledger, repository, decision);
  else {
    const suppressionSet = new SuppressionSet(ledger, repository);
    const suppressions = storeRejection(ledger, repository, decision as Authenticated<RejectionV1>);
    addImportedSuppressions(ledger, suppressionSet, suppressions, content.at);
    suppressionSet.save();
  }
}

/**
 * Verifies and stores exported decisions. One that fails is refused alone. Importing twice changes nothing.
 * @param allowedSigners whom to trust, as the text of an allowed-signers file, where the settings list no approvers
 */
export function importDecisions(project: Project, exported: unknown, allowedSigners?: string): ImportSummary {
  const { ledger, root } = project;
  const parsed = ExportSchema.safeParse(exported);
  if (!parsed.success) throw new InputError(`That is not an export of decisions (${firstFault(parsed.error)})`);
  const approvers = approversOf(project);
  if (allowedSigners !== undefined && approvers.isListed)
    throw new InputError('The settings list the approvers, so no other signers can be trusted. Add them to that file.');
  const signers = `${approvers.allowedSigners}\n${allowedSigners ?? ''}`;
  const repository = repositoryOf(ledger, root);
  const isOurs = new Map([[repository, true]]);
  const summary: ImportSummary = { imported: 0, known: 0, problems: [] };

  const take = ({ statement, signature, targets }: Entry, name: string): boolean => {
    try {
      const decision = authenticate({ statement, signature }, signers);
      const { content } = decision;
      if (!isOurs.getOrInsertComputed(content.repository, () => mayBeCloneOf(root, content.repository)))
        throw new InputError('it was signed for another repository');
      ledger.transaction(() => {
        if ('targetsDigest' in content && ledger.blobs.putJson(targets ?? null) !== content.targetsDigest)
          throw new InputError('its list of findings is not the one that was signed');
        honour(project, repository, decision);
      });
      return true;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      summary.problems.push(`${name} was refused: ${error.message}`);
      return false;
    }
  };
  ledger.transaction(() => {
    for (const outline of parsed.data.outlines) ledger.blobs.putJson(outline);
  });
  parsed.data.decisions.forEach((entry, index) => {
    if (ledger.decisions.find(sha256(entry.statement))) summary.known++;
    else if (take(entry, `Decision ${index + 1}`)) summary.imported++;
  });
  if (parsed.data.trail) take(parsed.data.trail, 'The trail of later fixes');
  return summary;
}

async function read<T>({ directory }: Project, file: string, parse: (text: string) => T): Promise<T> {
  try {
    const bytes = file === '-' ? await buffer(process.stdin) : fs.readFileSync(path.resolve(directory, file));
    return parse(decodeText(bytes));
  } catch (error) {
    const cause = error instanceof SyntaxError ? 'it is truncated or not JSON' : messageOf(error);
    throw new InputError(`Cannot read ${file}: ${cause}`);
  }
}

export async function importFile(project: Project, file: string, signers?: string): Promise<ImportSummary> {
  const exported = await read(project, file, (text): unknown => JSON.parse(text));
  return importDecisions(project, exported, signers && (await read(project, signers, String)));
}
