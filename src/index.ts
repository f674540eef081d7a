export { type Account, account } from './api/account.js';
export { type ApprovalOptions, type ApprovalSummary, approve } from './api/approve.js';
export { exportHistory, type VerifyHistoryOptions, verifyHistory } from './api/attest.js';
export { type AuditedFinding, type AuditOptions, type AuditResult, audit } from './api/audit.js';
export { type BurnDown, type BurnDownKey, burnDown } from './api/burn-down.js';
export { type Card, type CardOptions, cards } from './api/cards.js';
export { changesSince, type PlanChanges } from './api/changes.js';
export { type CheckOptions, type CheckOutcome, type CheckReport, check } from './api/check.js';
export { type DecisionRow, decisions, forget, type HeldRow, held, withdraw } from './api/decisions.js';
export { diff } from './api/diff.js';
export { type Diagnosis, doctor } from './api/doctor.js';
export { serve, stop } from './api/engine.js';
export { type DecisionsExport, exportDecisions, type ImportSummary, importDecisions } from './api/exchange.js';
export { type FindingRow, type ListOptions, list, type Overview, overview } from './api/findings.js';
export { cancel, wait } from './api/follow.js';
export { type FixGroup, groups, type PlanGroups } from './api/groups.js';
export { type HandoffOptions, handoff, handoffIndex } from './api/handoff.js';
export { type HistoryEvent, history } from './api/history.js';
export { type Initialised, init } from './api/init.js';
export { currentKey, type KeyInfo, useKey } from './api/key.js';
export { pause, resume } from './api/pause.js';
export {
  approveRemotely,
  diffOfPlan,
  exportPlan,
  type PlanFile,
  type RemoteApproval,
  readPlanFile,
} from './api/plan-file.js';
export type { Selection } from './api/plans.js';
export { type Preview, preview } from './api/preview.js';
export {
  type CampaignStanding,
  type LandingReport,
  type PlanProgress,
  type Progress,
  progress,
  standing,
} from './api/progress.js';
export { Project, type ProjectOptions } from './api/project.js';
export { type ProposalSummary, propose, type SimpleFix } from './api/propose.js';
export { type Pruned, prune } from './api/prune.js';
export { type RejectOptions, reject } from './api/reject.js';
export type { ReviewSummary } from './api/reviews.js';
export { type Revisions, revisionsSince } from './api/revisions.js';
export { type RunOptions, run } from './api/run.js';
export { sarif } from './api/sarif.js';
export { type SddCheckOptions, type SddCheckResult, sddCheck } from './api/sdd-check.js';
export { type SddFixOptions, sddEdit, sddFix } from './api/sdd-fix.js';
export { type CycleSummary, sddStatus } from './api/sdd-status.js';
export { type SearchOptions, search } from './api/search.js';
export { cancelSeries, retry, runOver, waitForSeries } from './api/series.js';
export { type RepositorySummary, type SeriesSummary, seriesStatus } from './api/series-status.js';
export { type FindingDetail, type Shown, show } from './api/show.js';
export type { ReportInput } from './api/spool.js';
export { type CampaignSummary, campaigns, status } from './api/status.js';
export { planUndo, type UndoOptions, type UndoSummary, undo } from './api/undo.js';
export { verificationOf } from './api/verification.js';
export { type VerifyOptions, verify } from './api/verify.js';
export { type Veto, whyVetoed } from './api/veto.js';
export type { AuditFile, AuditRecord } from './attesting/record.js';
export type { AuditVerdict } from './attesting/verify.js';
export type { CheckSummary, ShownFinding } from './contracts/checks.js';
export { type Config, ConfigSchema } from './contracts/config.js';
export {
  type ApprovalV1,
  ApprovalV1Schema,
  type DecisionV1,
  DecisionV1Schema,
  type RejectionReason,
} from './contracts/decision.js';
export { InputError, SetupError } from './contracts/errors.js';
export { type FindingV1, FindingV1Schema } from './contracts/finding.js';
export { GROUPINGS, type Grouping, type ShapePart } from './contracts/grouping.js';
export { type AgentHandoffV1, AgentHandoffV1Schema, type HandoffIndex } from './contracts/handoff.js';
export {
  type CampaignState,
  OUTCOMES,
  type Outcome,
  type OutcomeCounts,
  type RemediationStatus,
} from './contracts/lifecycle.js';
export { type RemediationV1, RemediationV1Schema } from './contracts/remediation.js';
export type { FixSelector, Selector } from './contracts/request.js';
export type { Amendment } from './contracts/spec-driven.js';
export type { Verification } from './contracts/verification.js';
export type { Coverage, Evidence, Severity } from './contracts/wire-shared.js';
export { htmlReport } from './ui/report.js';
export { type ReviewPage, serveReviewPage } from './ui/server.js';
