import { upsertSearchAttributes } from '@temporalio/workflow';
import { ATTRIBUTES, type CampaignInput } from '../src/core/model/temporal.ts';

/** Lets people find and follow the workflow in Temporal's Web UI. */
export function label({ searchable }: CampaignInput, values: Partial<Record<keyof typeof ATTRIBUTES, string>>): void {
  if (!searchable) return;
  const names = Object.keys(values) as (keyof typeof ATTRIBUTES)[];
  upsertSearchAttributes(Object.fromEntries(names.map((name) => [ATTRIBUTES[name], [values[name] as string]])));
}
