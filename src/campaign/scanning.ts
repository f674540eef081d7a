import type { Settings } from '../contracts/records.ts';
import { Tools, type ToolsContext } from '../rounds/tools.ts';
import type { Configuration } from '../settings/settings.ts';
import { withScratch } from './scratch.ts';
import { record, type Step } from './step.ts';

export const hasTools = ({ scanners, fixers }: Settings): boolean => scanners.length + fixers.length > 0;

/** Runs the user's scanners and fixers over their own edits, in a scratch copy. */
export function runTools(
  step: Step,
  { options, settings }: Pick<Configuration, 'options' | 'settings'>,
  narrowed: Partial<Pick<ToolsContext, 'scanners' | 'fixers' | 'only' | 'selector' | 'screen'>> = {},
): Promise<Tools> {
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
