// Verifies claims on request, outside the end of a campaign.
import { verifyClaims } from '../../../campaigns/verify/verify.ts';
import { InputError, type Verification } from '../../../core/index.ts';
import { pluginOf } from '../../../engine/plugins.ts';
import { readConfig } from '../../../platform/settings/settings.ts';
import type { Project } from '../project.ts';
import { openJournalOf } from './status.ts';

export interface VerifyOptions {
  /** The latest by default, unless only `absent` is given. */
  campaign?: string;
  /** Names that are claimed to be gone. */
  absent?: readonly string[];
  /** The claims' scope: files, folders or globs. */
  paths?: readonly string[];
}

/** Tests claims against the checkout as it is now. It changes nothing there and starts no engine. */
export async function verify(project: Project, options: VerifyOptions = {}): Promise<Verification> {
  const { ledger, home, root, env } = project;
  const named = options.absent?.map((name) => name.trim()) ?? [];
  if (named.includes('')) throw new InputError('--absent needs a name');
  const campaign = named.length && !options.campaign ? undefined : project.campaign(options.campaign);
  if (campaign && campaign.root !== root)
    throw new InputError(`${campaign.id} is a campaign of ${campaign.root}. Verify it there, or pass -C.`);
  const asked = campaign && { ...readConfig(root), ...campaign.request.flags };
  const atRest = async <T>(read: () => T): Promise<T> => {
    const refuseOpenJournal = (): void => {
      const journal = openJournalOf(project, root);
      if (journal) throw new InputError(`${journal.plan} is in the middle of a write. Run \`remedy wait\` first.`);
    };
    refuseOpenJournal();
    const result = read();
    refuseOpenJournal();
    return result;
  };
  const detectors = campaign && pluginOf(campaign).detectors;
  const absent = [...(asked?.absent ?? []), ...named];
  const paths = options.paths?.length ? project.fromRoot(options.paths) : asked?.paths;
  return verifyClaims({ ledger, home, root, env, campaign, atRest, detectors, absent, paths });
}
