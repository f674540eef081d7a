export { campaign } from './campaign.js';
export { remediation } from './remediation.js';
