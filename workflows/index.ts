export { campaign } from './campaign.ts';
export { remediation } from './remediation.ts';
export { repository, rescan, sweep } from './series.ts';
export { verdict } from './verdict.ts';
