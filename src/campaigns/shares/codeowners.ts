// Reads CODEOWNERS, to split a campaign by owner.
import fs from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import { InputError } from '../../core/index.ts';
import { readText } from '../../platform/settings/settings.ts';
import { checkoutOf } from '../../remediation/review/place.ts';
import type { Step } from '../../remediation/step.ts';

const OWNER = /^(@[\w.-]+(\/[\w.-]+)?|[^@\s]+@[^@\s]+)$/;

const lowered = (owner: string): string => owner.toLowerCase();

type Rule = { matches(file: string): boolean; owners: string[] };

function matcherOf(pattern: string): Rule['matches'] {
  const body = pattern.replace(/^\/|\/$/g, '');
  const literal = body.replace(/\\(.)|[(){}|+@!^$"]/g, (char, escaped?: string) =>
    escaped && /[\w ]/.test(escaped) ? escaped : `\\${escaped ?? char}`,
  );
  const glob = /\/./.test(pattern) ? literal : `**/${literal}`;
  // Unlike in a .gitignore, `docs/*` stops at the files directly in docs.
  const globs = pattern.endsWith('/') ? [`${glob}/**/*`] : pattern.endsWith('/*') ? [glob] : [glob, `${glob}/**/*`];
  return body ? picomatch(globs, { dot: true, nonegate: true, noextglob: true, nobrace: true }) : () => false;
}

/** Who owns each file, by GitHub's rules: the last line that matches decides, and a faulty line is skipped. */
export class CodeOwners {
  readonly name: string;
  readonly faults: string[] = [];
  private readonly rules: Rule[] = [];
  private readonly known = new Map<string, string[]>();

  constructor(text: string, name = 'CODEOWNERS') {
    this.name = name;
    text.split(/\r\n?|\n/).forEach((line, index) => {
      const words: string[] = line.match(/(\\.|\S)+/g) ?? [];
      const comment = words.findIndex((word) => word.startsWith('#'));
      const [pattern, ...owners] = comment === -1 ? words : words.slice(0, comment);
      if (!pattern) return;
      const stranger = owners.find((owner) => !OWNER.test(owner));
      const fault = /^!|^\\#|(?<!\\)\[|\*\*\*/.test(pattern)
        ? `${pattern} is not a pattern that CODEOWNERS allows`
        : stranger && `${stranger} is not a user, a team or an email address`;
      if (fault) this.faults.push(`Line ${index + 1} of ${name} was skipped: ${fault}`);
      else this.rules.push({ matches: matcherOf(pattern), owners: [...new Set(owners.map(lowered))].sort() });
    });
  }

  get namesAnOwner(): boolean {
    return this.rules.some(({ owners }) => owners.length);
  }

  ownersOf(file: string): string[] {
    return this.known.getOrInsertComputed(file, () => this.rules.findLast((rule) => rule.matches(file))?.owners ?? []);
  }
}

export const ownerLabel = (owners: readonly string[] = []): string => owners.join(' ') || 'unowned';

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
