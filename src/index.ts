export { type Account, account } from './api/account.ts';
export { type ApprovalOptions, type ApprovalSummary, approve } from './api/approve.ts';
export { exportHistory, type VerifyHistoryOptions, verifyHistory } from './api/attest.ts';
export { type AuditedFinding, type AuditOptions, type AuditResult, audit } from './api/audit.ts';
export { type BurnDown, type BurnDownKey, burnDown } from './api/burn-down.ts';
export { type Card, type CardOptions, cards } from './api/cards.ts';
export { changesSince, type PlanChanges } from './api/changes.ts';
export { type CheckOptions, type CheckOutcome, type CheckReport, check } from './api/check.ts';
export { type DecisionRow, decisions, forget, type HeldRow, held, withdraw } from './api/decisions.ts';
export { diff } from './api/diff.ts';
export { type Diagnosis, doctor } from './api/doctor.ts';
export { serve, stop } from './api/engine.ts';
export { type DecisionsExport, exportDecisions, type ImportSummary, importDecisions } from './api/exchange.ts';
export { type FindingRow, type ListOptions, list, type Overview, overview } from './api/findings.ts';
export { cancel, wait } from './api/follow.ts';
export { type FixGroup, groups, type PlanGroups } from './api/groups.ts';
export { type HandoffOptions, handoff, handoffIndex } from './api/handoff.ts';
export { type HistoryEvent, history } from './api/history.ts';
export { type Initialised, init } from './api/init.ts';
export { currentKey, type KeyInfo, useKey } from './api/key.ts';
export { pause, resume } from './api/pause.ts';
export {
  approveRemotely,
  diffOfPlan,
  exportPlan,
  type PlanFile,
  type RemoteApproval,
  readPlanFile,
} from './api/plan-file.ts';
export type { Selection } from './api/plans.ts';
export { type Preview, preview } from './api/preview.ts';
export {
  type CampaignStanding,
  type LandingReport,
  type PlanProgress,
  type Progress,
  progress,
  standing,
} from './api/progress.ts';
export { Project, type ProjectOptions } from './api/project.ts';
export { type ProposalSummary, propose, type SimpleFix } from './api/propose.ts';
export { type Pruned, prune } from './api/prune.ts';
export { type RejectOptions, reject } from './api/reject.ts';
export type { ReviewSummary } from './api/reviews.ts';
export { type Revisions, revisionsSince } from './api/revisions.ts';
export { type RunOptions, run } from './api/run.ts';
export { sarif } from './api/sarif.ts';
export { type SddCheckOptions, type SddCheckResult, sddCheck } from './api/sdd-check.ts';
export { type SddFixOptions, sddEdit, sddFix } from './api/sdd-fix.ts';
export { type CycleSummary, sddStatus } from './api/sdd-status.ts';
export { type SearchOptions, search } from './api/search.ts';
export { cancelSeries, retry, runOver, waitForSeries } from './api/series.ts';
export { type RepositorySummary, type SeriesSummary, seriesStatus } from './api/series-status.ts';
export { type FindingDetail, type Shown, show } from './api/show.ts';
export type { ReportInput } from './api/spool.ts';
export { type CampaignSummary, campaigns, status } from './api/status.ts';
export { planUndo, type UndoOptions, type UndoSummary, undo } from './api/undo.ts';
export { verificationOf } from './api/verification.ts';
export { type VerifyOptions, verify } from './api/verify.ts';
export { type Veto, whyVetoed } from './api/veto.ts';
export type { AuditFile, AuditRecord } from './attesting/record.ts';
export type { AuditVerdict } from './attesting/verify.ts';
export type { CheckSummary, ShownFinding } from './contracts/checks.ts';
export { type Config, ConfigSchema } from './contracts/config.ts';
export {
  type ApprovalV1,
  ApprovalV1Schema,
  type DecisionV1,
  DecisionV1Schema,
  type RejectionReason,
} from './contracts/decision.ts';
export { InputError, SetupError } from './contracts/errors.ts';
export { type FindingV1, FindingV1Schema } from './contracts/finding.ts';
export { GROUPINGS, type Grouping, type ShapePart } from './contracts/grouping.ts';
export { type AgentHandoffV1, AgentHandoffV1Schema, type HandoffIndex } from './contracts/handoff.ts';
export {
  type CampaignState,
  OUTCOMES,
  type Outcome,
  type OutcomeCounts,
  type RemediationStatus,
} from './contracts/lifecycle.ts';
export { type RemediationV1, RemediationV1Schema } from './contracts/remediation.ts';
export type { FixSelector, Selector } from './contracts/request.ts';
export type { Amendment } from './contracts/spec-driven.ts';
export type { Verification } from './contracts/verification.ts';
export type { Coverage, Evidence, Severity } from './contracts/wire-shared.ts';
export { htmlReport } from './ui/report.ts';
export { type ReviewPage, serveReviewPage } from './ui/server.ts';
