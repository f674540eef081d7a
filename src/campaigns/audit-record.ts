// The format of an exported audit record, and the checks that prove one unchanged.
import type { OutcomeCounts, Plan, PlanHeader, SignedDecision } from '../core/index.ts';
import { canonicalHash, counted, messageOf, required, sha256, tokenOf, versionOf } from '../core/index.ts';
import { blobFrom, planFrom } from '../plans/portable.ts';
import { render, resultingFiles } from '../plans/render.ts';
import { unpackSelection } from '../plans/selection.ts';
import { authenticate } from '../platform/identity/authenticate.ts';
import { verify } from '../platform/identity/ssh.ts';
import type { Landing } from '../platform/ledger/landings.ts';
import type { StoredJournal } from '../remediation/apply/journal.ts';
import { withQuorum } from '../remediation/decide/approval.ts';

/** All that is needed to check, with no ledger and no server, who approved which bytes. */
export interface AuditRecord {
  campaign: { id: string; repository: string; startedAt: string; state: string; outcomes: OutcomeCounts };
  /** Each version's header as the exact text that its digest is taken of. */
  plans: string[];
  /** By digest, in base64: findings, fixes, base files, journals, approvers and rejected targets. */
  blobs: Record<string, string>;
  /** The digests of the stored findings. The key's name is part of the released format. */
  sheets: string[];
  approvals: (SignedDecision & { landing: string | null })[];
  rejections: SignedDecision[];
  landings: Omit<Landing, 'root'>[];
  events: unknown[];
}

/** The exported file. Its maker signs the record's digest, so that no part of it can change unnoticed. */
export interface AuditFile {
  type: 'remedy-audit';
  schemaVersion: 1;
  exportedBy: string;
  /** The allowed-signers line of the key that signed the file. */
  exporterKey: string;
  signature: string;
  record: AuditRecord;
}

/** What the exporter signs. It survives a store that orders keys in its own way. */
export const sealOf = (record: AuditRecord, exportedBy: string): string =>
  `Audit record ${canonicalHash(record)}, exported by ${exportedBy}`;

export interface AuditVerdict {
  valid: boolean;
  /** What was shown to be true. */
  proofs: string[];
  faults: string[];
}

class Examination {
  private readonly record: AuditRecord;
  private readonly trusted?: string;
  readonly proofs: string[] = [];
  readonly faults: string[] = [];
  private readonly headers: Map<string, PlanHeader>;

  /** @param trusted an allowed-signers file of the reader's own, in place of those that the plans bind */
  constructor(record: AuditRecord, trusted?: string) {
    this.record = record;
    this.trusted = trusted;
    this.headers = new Map(record.plans.map((text) => [sha256(text), JSON.parse(text) as PlanHeader]));
  }

  /** Runs one check. It returns what it proved, or throws what is wrong. */
  check(subject: string, proof: () => string | undefined): void {
    try {
      const proved = proof();
      if (proved) this.proofs.push(proved);
    } catch (error) {
      this.faults.push(`${subject}: ${messageOf(error)}`);
    }
  }

  private blob(digest: string): Buffer {
    return blobFrom(this.record.blobs, digest);
  }

  private plan(digest: string): Plan {
    return planFrom(digest, required(this.headers.get(digest), `plan ${digest}`), this.record.blobs);
  }

  contents(): string {
    for (const digest of [...Object.keys(this.record.blobs), ...this.record.sheets]) this.blob(digest);
    for (const { parent, campaign } of this.headers.values()) {
      if (parent) required(this.headers.get(parent), `plan ${parent}`);
      if (campaign !== this.record.campaign.id) throw new Error(`a plan belongs to campaign ${campaign}`);
    }
    return `The findings and ${counted(this.headers.size, 'plan version')} match their digests`;
  }

  landing({ id, planDigest, trials, kept }: AuditRecord['landings'][number]): string | undefined {
    if (!kept) return undefined;
    const plan = this.plan(planDigest);
    const approvers = this.trusted ?? this.blob(plan.header.settings.approvers.digest).toString();
    const approvals = this.record.approvals
      .filter(({ landing }) => landing === id)
      .map(({ statement, signature }) => {
        const { content, signer } = authenticate({ statement, signature }, approvers);
        if (content.type !== 'approval' || content.planDigest !== planDigest)
          throw new Error('an approval is for another plan');
        return { statement, by: content.by, signer };
      });
    const approved = withQuorum(plan, approvals);
    const trial = required(trials.at(-1), 'its last trial');
    const landed = unpackSelection(plan.fixes, trial.selection);
    if ([...landed].some((n) => !approved.has(n))) throw new Error('it landed fixes that were not approved');
    if (trial.failure !== null) throw new Error('its gates did not pass');

    const expected = [...resultingFiles(render(plan, landed))].map(([path, file]) => [path, versionOf(file)]);
    const { files } = JSON.parse(this.blob(trial.journal).toString()) as StoredJournal;
    if (JSON.stringify(files.map(([path, , target]) => [path, target])) !== JSON.stringify(expected))
      throw new Error('the bytes that were written are not those that were approved');
    const people = approvals.map(({ by, signer }) => `${by} (${signer})`).join(', ');
    const token = tokenOf({ name: plan.header.name, digest: planDigest });
    return `${counted(landed.size, 'fix')} of ${token} landed in ${counted(files.length, 'file')} exactly as approved by ${people}`;
  }

  rejection(signed: AuditRecord['rejections'][number]): string {
    const bound = [...this.headers.values()].map(({ settings }) => this.record.blobs[settings.approvers.digest] ?? '');
    const approvers = this.trusted ?? bound.map((text) => Buffer.from(text, 'base64').toString()).join('\n');
    const { content, signer } = authenticate(signed, approvers);
    return `${content.by} (${signer}) signed a ${content.type} on ${content.at}`;
  }
}

/** Checks an exported record against its own digests and signatures. */
export function verifyAuditFile(file: AuditFile, trusted?: string): AuditVerdict {
  const { record, exportedBy, exporterKey, signature } = file;
  const examination = new Examination(record, trusted);
  examination.check('The file', () => {
    const statement = sealOf(record, exportedBy);
    const signer = verify({ statement, signature }, exportedBy, trusted ?? exporterKey);
    if (!signer) throw new Error(`it was changed after its export, or ${exportedBy} is not an approver`);
    return `The file is as ${exportedBy} (${signer}) exported it`;
  });
  examination.check('The contents', () => examination.contents());
  for (const landing of record.landings) examination.check(`Landing ${landing.id}`, () => examination.landing(landing));
  for (const rejection of record.rejections) examination.check('A rejection', () => examination.rejection(rejection));
  const { proofs, faults } = examination;
  return { valid: !faults.length, proofs, faults };
}
