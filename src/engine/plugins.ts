// Chooses the plug-in for a campaign. Nothing else asks what kind a campaign is.
import { specDrivenPlugin } from '../agents/spec-driven/plugin.ts';
import { fixPlugin } from '../campaigns/fix.ts';
import { undoPlugin } from '../campaigns/undo.ts';
import type { Campaign } from '../platform/ledger/campaigns.ts';
import type { Plugin } from '../remediation/plugin.ts';

export function pluginOf({ request }: Campaign): Plugin {
  if (request.undo) return undoPlugin;
  return request.sdd ? specDrivenPlugin : fixPlugin;
}
