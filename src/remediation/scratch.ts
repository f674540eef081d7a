// Runs a campaign's commands in a scratch copy of its checkout.
import type { Settings } from '../core/index.ts';
import { Tools, type ToolsContext } from '../findings/scan/tools.ts';
import { Scratch, type ScratchOptions } from '../platform/scratch/scratch.ts';
import type { Configuration } from '../platform/settings/settings.ts';
import { readAtRest, record, type Step } from './step.ts';

/** Gives `use` a scratch copy of the campaign's checkout, free of any other plan's unverified bytes. */
export function withScratch<T>(step: Step, settings: Settings, use: (scratch: Scratch) => Promise<T>): Promise<T> {
  const { home, env, signal, campaign } = step;
  const { setup, commandTimeoutSeconds: timeoutSeconds } = settings;
  const atRest: ScratchOptions['atRest'] = (read) => readAtRest(step, read);
  return Scratch.with({ home, checkout: campaign.root, env, signal, setup, timeoutSeconds, atRest, isKept: true }, use);
}

type InForce = Pick<Configuration, 'options' | 'settings'>;
type Narrowed = Partial<Pick<ToolsContext, 'scanners' | 'fixers' | 'only' | 'selector' | 'screen'>>;

export const hasTools = ({ scanners, fixers }: Settings): boolean => scanners.length + fixers.length > 0;

/** Runs the user's scanners and fixers over their own edits, in a scratch copy. */
export function runTools(step: Step, { options, settings }: InForce, narrowed: Narrowed = {}): Promise<Tools> {
  const { ledger, home, campaign } = step;
  const { root, repository } = campaign;
  const { scanners, fixers } = settings;
  return withScratch(step, settings, async (scratch) => {
    const tools = new Tools({
      ...{ ledger, home, root, repository, settings, scratch, scanners, fixers },
      selector: options,
      independent: options.independent,
      onProgress: (summary, data) =>
        record(step, { type: 'scanned', summary: `${summary} (${(data.milliseconds / 1000).toFixed(1)} s)`, data }),
      ...narrowed,
    });
    await tools.run();
    return tools;
  });
}
