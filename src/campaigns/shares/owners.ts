import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../../core/errors.ts';
import { readText } from '../../platform/settings/settings.ts';
import { checkoutOf } from '../../remediation/review/place.ts';
import type { Step } from '../../remediation/step.ts';
import { CodeOwners } from './codeowners.ts';

/** In GitHub's order. The first that exists is the only one read. */
const LOCATIONS = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'];

const SHOWN_FAULTS = 10;

type OwnersFile = { name?: string; text?: string };
type Context = Pick<Step, 'ledger' | 'campaign'>;

function readOwners(root: string): OwnersFile {
  const name = LOCATIONS.find((file) => fs.statSync(path.join(root, file), { throwIfNoEntry: false })?.isFile());
  return { name, text: name && readText(path.join(root, name)) };
}

/** A review campaign goes by the default branch's owners, which the checkout may not have. */
export function rememberOwners({ ledger, campaign }: Context, root: string): void {
  ledger.codeOwners.set(campaign.id, readOwners(root));
}

export function codeOwnersOf({ ledger, campaign }: Context): CodeOwners | undefined {
  const { name, text } = ledger.codeOwners.get(campaign.id) ?? readOwners(checkoutOf(campaign));
  return text === undefined ? undefined : new CodeOwners(text, name);
}

/** For a split by owner, which would otherwise put everything in one share. */
export function requireCodeOwners(context: Context): CodeOwners {
  const owners = codeOwnersOf(context);
  if (!owners) throw new InputError('Splitting by owner needs a CODEOWNERS file in .github, at the root or in docs');
  if (owners.namesAnOwner) return owners;
  const problem = `Splitting by owner needs a line such as \`/src/ @team\`, and ${owners.name} has none.`;
  throw new InputError([problem, ...owners.faults.slice(0, SHOWN_FAULTS)].join('\n'));
}
