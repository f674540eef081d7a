// Audits the documentation outside any campaign.
import { type FindingV1, InputError } from '../../../core/index.ts';
import { type Audit, auditDocs, auditSettingsOf, provenanceOf } from '../../../findings/docs/audit.ts';
import { type DocsFinding, recordOf } from '../../../findings/docs/findings.ts';
import { pathMatcher } from '../../../plans/matching.ts';
import { Snapshot } from '../../../platform/files/snapshot.ts';
import { readConfig } from '../../../platform/settings/settings.ts';
import type { Project } from '../project.ts';

export interface AuditOptions {
  /** The revision that citations are compared with. The merge base with the default branch by default. */
  since?: string;
  /** Only the findings in these files, folders or globs. */
  paths?: readonly string[];
}

export interface AuditedFinding {
  record: FindingV1;
  line: number;
  message: string;
  /** Why policy routes it as it does, unless it is `proposed`. */
  reason?: string;
  /** What `run` with `docs` would put in its place. */
  replacement?: string;
}

export interface AuditResult extends Omit<Audit, 'findings'> {
  base?: string;
  findings: AuditedFinding[];
}

/** Audits the working tree's documents. It changes nothing in the repository and starts no engine. */
export function audit(project: Project, { since, paths }: AuditOptions = {}): AuditResult {
  const { root, ledger } = project;
  const config = readConfig(root);
  const docs = { since: since ?? config.since, ignored: config.ignoreDocs };
  const settings = auditSettingsOf(root, docs, config.generated);
  const snapshot = new Snapshot(root);
  const patterns = project.fromRoot(paths) ?? [];
  const stray = patterns.findIndex((pattern) => ![...snapshot.entries.keys()].some(pathMatcher([pattern])));
  if (stray >= 0) throw new InputError(`${paths?.[stray]} matches no file of this repository, or git ignores it`);
  const { findings: all, ...result } = auditDocs(snapshot, ledger.cache, settings);
  const isAsked = pathMatcher(patterns.length ? patterns : ['.']);
  const asked = all.filter(({ path }) => isAsked(path));
  let provenance: FindingV1['provenance'] | undefined;
  const shown = (finding: DocsFinding): AuditedFinding => {
    provenance ??= provenanceOf(root, ledger, settings);
    const { line, message, route, fix } = finding;
    const replacement = fix?.edits.at(-1)?.text;
    return { record: recordOf(finding, provenance), line, message, reason: route?.reason, replacement };
  };
  return { ...result, base: settings.base, findings: asked.map(shown) };
}
