import { messageOf } from '../../../core/errors.ts';
import { counted } from '../../../core/words.ts';
import { ensureEngine } from '../../../engine/launcher.ts';
import { gitText } from '../../../platform/git/git.ts';
import { authenticate } from '../../../platform/identity/authenticate.ts';
import { signingKey } from '../../../platform/identity/keys.ts';
import { identityOf, signDecision, signerLine } from '../../../platform/identity/signer.ts';
import { type Configuration, configure } from '../../../platform/settings/settings.ts';
import type { Project } from '../project.ts';
import { openJournalOf } from '../queries/status.ts';

export interface Diagnosis {
  name: string;
  ok: boolean;
  detail: string;
}

const configurationIn = ({ home, root }: Project): Configuration => configure(home, root, { directory: '', flags: {} });

const PROBES: Record<string, (project: Project) => string | Promise<string>> = {
  node: () => process.version,
  repository: ({ root }) =>
    `${root} (${gitText(root, 'rev-parse', '--git-dir') ? gitText(root, '--version') : 'a plain folder'})`,
  ledger: ({ home, ledger }) => `${home}, with ${counted(ledger.campaigns.unfinished().length, 'open campaign')}`,
  settings: (project) => `${counted(configurationIn(project).settings.gates.length, 'gate')} configured`,
  signing(project) {
    const { home, root } = project;
    const { allowedSigners } = configurationIn(project);
    const line = signerLine(home, identityOf(root));
    const probe = signDecision(project, {
      type: 'approval',
      repository: 'none',
      plan: 'none',
      planDigest: '0'.repeat(64),
      selection: 'none',
    });
    try {
      return `${authenticate(probe, allowedSigners).content.by} with ${signingKey(home).file}\n${line}`;
    } catch (error) {
      throw new Error(
        `A decision of yours would be refused: ${messageOf(error)}. The approvers file needs this line:\n${line}`,
      );
    }
  },
  async engine(project) {
    const { pid, address, taskQueue, webUi } = await ensureEngine(project);
    return `process ${pid}, Temporal at ${address}, task queue ${taskQueue}${webUi ? `, Web UI at ${webUi}` : ''}`;
  },
  journal(project) {
    const journal = openJournalOf(project, project.root);
    if (journal)
      throw new Error(
        `${journal.plan} is in the middle of a write; follow it with \`remedy wait ${journal.campaign}\``,
      );
    return 'none is open';
  },
};

/** Tries each part of the set-up. It starts the engine, and installs the server if that is missing. */
export async function doctor(project: Project): Promise<Diagnosis[]> {
  const diagnoses: Diagnosis[] = [];
  for (const [name, probe] of Object.entries(PROBES)) {
    try {
      diagnoses.push({ name, ok: true, detail: await probe(project) });
    } catch (error) {
      diagnoses.push({ name, ok: false, detail: messageOf(error) });
    }
  }
  return diagnoses;
}
