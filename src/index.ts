// The library: what `import 'remedy-engine'` gives.
export { type ApprovalOptions, type ApprovalSummary, approve } from './app/api/commands/approve.ts';
export { exportHistory, type VerifyHistoryOptions, verifyHistory } from './app/api/commands/audit-record.ts';
export { type DecisionRow, decisions, forget, type HeldRow, held, withdraw } from './app/api/commands/decisions.ts';
export { serve, stop } from './app/api/commands/engine.ts';
export {
  type DecisionsExport,
  exportDecisions,
  type ImportSummary,
  importDecisions,
} from './app/api/commands/exchange.ts';
export { cancel, wait } from './app/api/commands/follow.ts';
export { pause, resume } from './app/api/commands/pause.ts';
export {
  approveRemotely,
  diffOfPlan,
  exportPlan,
  type PlanFile,
  type RemoteApproval,
  readPlanFile,
} from './app/api/commands/plan-file.ts';
export { type Pruned, prune } from './app/api/commands/prune.ts';
export { type RejectOptions, reject } from './app/api/commands/reject.ts';
export { type ProposalSummary, propose, type RunOptions, run, type SimpleFix } from './app/api/commands/run.ts';
export { type SddFixOptions, sddEdit, sddFix } from './app/api/commands/sdd-fix.ts';
export { cancelSeries, retry, runOver, waitForSeries } from './app/api/commands/series.ts';
export {
  currentKey,
  type Diagnosis,
  doctor,
  type Initialised,
  init,
  type KeyInfo,
  useKey,
} from './app/api/commands/setup.ts';
export type { ReportInput } from './app/api/commands/spool.ts';
export { planUndo, type UndoOptions, type UndoSummary, undo } from './app/api/commands/undo.ts';
export { Project, type ProjectOptions } from './app/api/project.ts';
export { type AuditedFinding, type AuditOptions, type AuditResult, audit } from './app/api/queries/audit.ts';
export { type BurnDown, type BurnDownKey, burnDown } from './app/api/queries/burn-down.ts';
export { type Card, type CardOptions, cards } from './app/api/queries/cards.ts';
export { changesSince, diff, type PlanChanges } from './app/api/queries/changes.ts';
export { type CheckOptions, type CheckOutcome, type CheckReport, check } from './app/api/queries/check.ts';
export {
  type FindingRow,
  type ListOptions,
  list,
  type Overview,
  overview,
  type SearchOptions,
  search,
} from './app/api/queries/findings.ts';
export { type FixGroup, groups, type PlanGroups, type Preview, preview } from './app/api/queries/groups.ts';
export { type HandoffOptions, handoff, handoffIndex } from './app/api/queries/handoff.ts';
export { type HistoryEvent, history } from './app/api/queries/history.ts';
export { type Veto, whyVetoed } from './app/api/queries/lookup.ts';
export {
  type CampaignDetail,
  type LandingReport,
  type PlanProgress,
  type Progress,
  progress,
  standing,
} from './app/api/queries/progress.ts';
export { type CampaignReport, campaignReport } from './app/api/queries/report.ts';
export type { ReviewSummary } from './app/api/queries/reviews.ts';
export { type Revisions, revisionsSince } from './app/api/queries/revisions.ts';
export { sarif } from './app/api/queries/sarif.ts';
export {
  type CycleSummary,
  type SddCheckOptions,
  type SddCheckResult,
  sddCheck,
  sddStatus,
} from './app/api/queries/sdd.ts';
export { type RepositorySummary, type SeriesSummary, seriesStatus } from './app/api/queries/series-status.ts';
export { type FindingDetail, type Shown, show } from './app/api/queries/show.ts';
export { type CampaignSummary, campaigns, status, verificationOf } from './app/api/queries/status.ts';
export { type VerifyOptions, verify } from './app/api/queries/verify.ts';
export type { Selection } from './app/api/selection.ts';
export { htmlReport } from './app/web/report.ts';
export { type ReviewPage, serveReviewPage } from './app/web/server.ts';
export type { AuditFile, AuditRecord, AuditVerdict } from './campaigns/audit-record.ts';
export { InputError, SetupError } from './core/errors.ts';
export type { CheckSummary, ShownFinding } from './core/model/checks.ts';
export { type Config, ConfigSchema } from './core/model/config.ts';
export {
  type ApprovalV1,
  ApprovalV1Schema,
  type DecisionV1,
  DecisionV1Schema,
  type RejectionReason,
} from './core/model/decision.ts';
export { GROUPINGS, type Grouping, type ShapePart } from './core/model/grouping.ts';
export { type AgentHandoffV1, AgentHandoffV1Schema, type HandoffIndex } from './core/model/handoff.ts';
export {
  type CampaignState,
  OUTCOMES,
  type Outcome,
  type OutcomeCounts,
  type RemediationStatus,
} from './core/model/lifecycle.ts';
export type { FixSelector, Selector } from './core/model/request.ts';
export type { Amendment } from './core/model/spec-driven.ts';
export type { Verification } from './core/model/verification.ts';
export type { Coverage, Evidence, Severity } from './core/model/wire.ts';
export { type FindingV1, FindingV1Schema, type RemediationV1, RemediationV1Schema } from './core/model/wire.ts';
