// Gives coding agents their handoffs, with what is known to be open in the repository.
import path from 'node:path';
import type { HandoffContext, Knowledge } from '../../../agents/handoff/handoff.ts';
import { caveatsFor, handoffFor, indexedTargets } from '../../../agents/handoff/handoff.ts';
import { Library } from '../../../agents/handoff/reading.ts';
import { Imports } from '../../../agents/handoff/related.ts';
import { shownPath } from '../../../agents/handoff/target.ts';
import type { AgentHandoffV1, Config, Coverage, HandoffIndex, Outcome } from '../../../core/index.ts';
import { coverageOf, InputError } from '../../../core/index.ts';
import { auditDocs, auditSettingsOf, provenanceOf } from '../../../findings/docs/audit.ts';
import { ANALYZER, Gaps } from '../../../findings/docs/breaks.ts';
import { Documents } from '../../../findings/docs/documents.ts';
import { packagesIn, Snapshot } from '../../../platform/files/snapshot.ts';
import { isWithin, realPathOf } from '../../../platform/files/tree.ts';
import { uncommittedFiles } from '../../../platform/git/queries.ts';
import { readConfig } from '../../../platform/settings/settings.ts';
import type { Project } from '../project.ts';
import { matchingFindings } from './findings.ts';
import { verificationLimits } from './status.ts';

export interface HandoffOptions {
  /** Adds `caveats`, which a strict reader of the legacy fields refuses. */
  caveats?: boolean;
}

const SETTLED: readonly Outcome[] = ['applied', 'rejected'];

function contextOf({ root, ledger }: Project): HandoffContext {
  const config = readConfig(root);
  const snapshot = new Snapshot(root);
  const survey = { snapshot, packages: packagesIn(snapshot) };
  const documents = new Documents(snapshot, ledger.cache);
  const library = new Library(snapshot, documents.all(config.ignoreDocs ?? [], new Gaps()));
  documents.save();
  return { ...survey, config, library, imports: new Imports(survey) };
}

/** A fresh audit of the documents, and what the latest campaign left open. */
function knowledgeOf(project: Project, snapshot: Snapshot, config: Config): Knowledge {
  const { root, ledger } = project;
  const settings = auditSettingsOf(root, { since: config.since, ignored: config.ignoreDocs }, config.generated);
  const audit = auditDocs(snapshot, ledger.cache, settings);
  const { repository, revision } = provenanceOf(root, ledger, settings);
  const pending = new Map<string, Knowledge['pending'][number]>();
  for (const { id, status, route, path, break: found } of audit.findings)
    pending.set(id, { id, status, routing: route?.routing ?? 'proposed', paths: [path, found.target] });

  const campaign = ledger.campaigns.ofCheckout(root).find(({ intake }) => intake);
  const states = campaign && ledger.events.findingStates(campaign.id);
  const reported = campaign ? matchingFindings(project, campaign.id, {}) : [];
  for (const { finding } of reported) {
    const { n, id, tool, route, record } = finding;
    const outcome = states?.of(n).outcome as Outcome;
    if (outcome === 'rejected') pending.delete(id);
    // The audit has just said which of its own findings still stand.
    if (SETTLED.includes(outcome) || tool === ANALYZER) continue;
    const routing = route?.routing ?? 'proposed';
    pending.set(id, { id, status: record?.status ?? 'confirmed', routing, paths: [finding.path] });
  }

  const gap = (status: Coverage['status'], reason: string): Coverage[] => [coverageOf('remedy', '.', reason, status)];
  const scannedAt = campaign?.intake?.commit;
  const revisions = new Set([revision, scannedAt ?? revision]);
  return {
    pending: [...pending.values()],
    analyzed: [...revisions].map((each) => ({ repository, revision: each })),
    coverage: [
      ...(campaign ? [] : gap('not-analyzed', 'no campaign has run here, so only the documents were analysed')),
      ...(revisions.size > 1
        ? gap('partial', `the latest campaign read its findings at ${scannedAt}, not at HEAD`)
        : []),
      ...(uncommittedFiles(root).size ? gap('partial', 'the working tree has changes that no revision names') : []),
      ...(campaign?.intake?.coverage ?? []).filter(({ analyzer }) => analyzer !== ANALYZER),
      ...verificationLimits(project),
      ...audit.coverage,
    ],
    isPath: (scope) => snapshot.has(scope),
  };
}

function handoffsFor(project: Project, context: HandoffContext, targets: string[], caveats = false): AgentHandoffV1[] {
  const handoffs = targets.map((target) => handoffFor(context, target));
  if (!caveats) return handoffs;
  const knowledge = knowledgeOf(project, context.snapshot, context.config);
  return handoffs.map((each, index) => ({ ...each, caveats: caveatsFor(knowledge, targets[index] as string) }));
}

/** Where a coding agent should start on a file or folder, what it should read, where it may edit and what it must run. */
export function handoff(project: Project, target: string, options: HandoffOptions = {}): AgentHandoffV1 {
  const real = realPathOf(path.resolve(project.directory, target));
  if (!isWithin(project.root, real)) throw new InputError(`${target} is outside the repository`);
  const targets = [path.relative(project.root, real)];
  return handoffsFor(project, contextOf(project), targets, options.caveats)[0] as AgentHandoffV1;
}

/** The handoffs of the repository's packages and main folders. */
export function handoffIndex(project: Project, options: HandoffOptions = {}): HandoffIndex {
  const context = contextOf(project);
  const targets = indexedTargets(context);
  const handoffs = handoffsFor(project, context, targets, options.caveats);
  const entries = handoffs.map((each, index) => [shownPath(targets[index] as string), each]);
  return { type: 'handoff-index', schemaVersion: 1, handoffs: Object.fromEntries(entries) };
}
