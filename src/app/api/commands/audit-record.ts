// Exports a campaign's signed audit record, and verifies one.
import fs from 'node:fs';
import path from 'node:path';
import type { AuditFile, AuditRecord, AuditVerdict } from '../../../campaigns/audit-record.ts';
import { sealOf, verifyAuditFile } from '../../../campaigns/audit-record.ts';
import { InputError, messageOf } from '../../../core/index.ts';
import { FORGE_SIGNER } from '../../../core/model/decision.ts';
import { decodeText } from '../../../core/text/decode.ts';
import { identityOf, signerLine, signingKey } from '../../../platform/identity/keys.ts';
import { sign } from '../../../platform/identity/ssh.ts';
import type { Project } from '../project.ts';
import { history } from '../queries/history.ts';
import { status } from '../queries/status.ts';

function recordOf(project: Project, id: string, events: unknown[]): AuditRecord {
  const { plans, blobs, findings, decisions, landings: landingStore } = project.ledger;
  const { repository, startedAt } = project.campaign(id);
  const { state, outcomes } = status(project, id);
  const versions = plans.heads(id).flatMap(({ name }) => plans.versions(name));
  const headers = versions.map((digest) => plans.header(digest));
  const landings = landingStore.ofCampaign(id).map(({ root: _root, ...landing }) => landing);
  const users = [null, ...landings.map((landing) => landing.id)];
  const approvals = versions.flatMap((digest) => users.flatMap((landing) => decisions.approvals(digest, landing)));
  const rejections = project.ledger.events
    .ofType(id, 'rejected')
    .flatMap(({ data }) => decisions.find(data.decision) ?? [])
    .filter(({ signer }) => signer !== FORGE_SIGNER);

  const findingDigests = findings.entries(id).map(({ digest }) => digest);
  const needed = [
    ...findingDigests,
    ...headers.map(({ fixesDigest }) => fixesDigest),
    ...landings.flatMap(({ planDigest, trials }) => [
      ...plans.header(planDigest).files.flatMap(([, version]) => version?.digest ?? []),
      ...trials.slice(-1).map(({ journal }) => journal),
    ]),
  ];
  const helpful = [
    ...headers.map(({ settings }) => settings.approvers.digest),
    ...rejections.map(({ statement }) => String((JSON.parse(statement) as { targetsDigest?: string }).targetsDigest)),
  ];
  const held = [...new Set([...needed, ...helpful.filter((digest) => blobs.find(digest))])];
  return {
    campaign: { id, repository, startedAt, state, outcomes },
    plans: headers.map((header) => JSON.stringify(header)),
    blobs: Object.fromEntries(held.map((digest) => [digest, blobs.get(digest).toString('base64')])),
    sheets: findingDigests,
    approvals: approvals.map(({ statement, signature, landing }) => ({ statement, signature, landing })),
    rejections: rejections.map(({ statement, signature }) => ({ statement, signature })),
    landings,
    events,
  };
}

/** A campaign's full audit record, signed by this user. It holds the text of the files that fixes landed in. */
export async function exportHistory(project: Project, id?: string): Promise<AuditFile> {
  const campaign = project.campaign(id).id;
  const events = await history(project, campaign);
  const record = project.ledger.snapshot(() => recordOf(project, campaign, events));
  const exportedBy = identityOf(project.root);
  const { signature } = sign(signingKey(project.home).file, sealOf(record, exportedBy), project.env);
  const exporterKey = signerLine(project.home, exportedBy);
  return { type: 'remedy-audit', schemaVersion: 1, exportedBy, exporterKey, signature, record };
}

export interface VerifyHistoryOptions {
  directory?: string;
  /** An allowed-signers file to trust, in place of the keys that the record itself names. */
  approvers?: string;
}

/** Checks an exported record. It needs no ledger, server or repository. */
export function verifyHistory(file: string, { directory = '.', approvers }: VerifyHistoryOptions = {}): AuditVerdict {
  const read = (name: string): string => decodeText(fs.readFileSync(path.resolve(directory, name)));
  try {
    const exported = JSON.parse(read(file)) as AuditFile;
    if (exported.type !== 'remedy-audit' || exported.schemaVersion !== 1)
      throw new Error('`remedy history --export` did not write it');
    return verifyAuditFile(exported, approvers && read(approvers));
  } catch (error) {
    throw new InputError(`Cannot verify ${file}: ${messageOf(error)}`);
  }
}
