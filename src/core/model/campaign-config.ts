import { z } from 'zod';
import { DURATION } from '../duration.ts';
import { FORGE_KINDS, SPLIT_KEYS } from './review.ts';

const text = z.string().trim().min(1);
const count = z.int().min(1);
const duration = text.regex(DURATION, 'It must be a whole number with s, m, h, d or w, such as 90m');

/** The settings of long campaigns. They say when and where plans are offered, so no plan binds them. */
export const campaignSettings = {
  review: z.boolean().describe('Present each plan on a branch, and as a pull request where there is a forge'),
  remote: text.regex(/^[^-]/).describe('The git remote whose forge holds the reviews'),
  forge: z.enum([...FORGE_KINDS, 'none']).describe("The kind of the remote's forge; none keeps the branches local"),
  bots: z.array(text).describe('Forge accounts that never count as a person'),
  split: z.array(z.enum(SPLIT_KEYS)).describe('Offer one plan for each owner, rule, directory or fix'),
  maxFixes: count.describe('The most fixes in one plan'),
  maxFiles: count.describe('The most files in one plan'),
  maxOpen: count.max(500).describe('How many plans or reviews may be open at once'),
  perHour: count.describe('How many plans or reviews may be opened in an hour'),
  poll: duration.describe('How often an open review is looked at'),
  remindAfter: duration.describe('Remind the reviewers each time that this has passed'),
  expireAfter: duration.describe('Close a review that has been open for this long'),
  webhook: z.url({ protocol: /^https?$/ }).describe('A URL that notices are posted to'),
  every: duration.describe('Scan again on this schedule'),
  once: z.boolean().describe('With review: do what is due on the forge, and end'),
  decisions: text.describe('A file of exported decisions to read before scanning'),
  signers: text.describe('An allowed-signers file to trust for those decisions, where no approvers are set'),
  repos: text.describe('A file that lists the repositories to run over'),
  window: count.max(100).describe('How many repositories are worked on at once'),
};
