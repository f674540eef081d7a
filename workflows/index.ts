// The workflows that a worker serves.
export { campaign } from './campaign.ts';
export { lock } from './lock.ts';
export { remediation } from './remediation.ts';
export { repository, rescan, sweep } from './series.ts';
export { webhook } from './webhook.ts';
