export { campaign } from './campaign.js';
export { remediation } from './remediation.js';
export { repository, rescan, sweep } from './series.js';
export { verdict } from './verdict.js';
