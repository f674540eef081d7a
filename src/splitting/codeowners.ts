import fs from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import { getOrAdd } from '../contracts/collections.js';
import { InputError, messageOf } from '../contracts/errors.js';

/** In GitHub's order. The first that exists is the only one read. */
const LOCATIONS = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'];
const OWNER = /^(@[\w.-]+(\/[\w.-]+)?|[^@\s]+@[^@\s]+)$/;

interface Rule {
  matches(file: string): boolean;
  owners: string[];
}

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
  readonly faults: string[] = [];
  private readonly rules: Rule[] = [];
  private readonly known = new Map<string, string[]>();

  constructor(text: string, name = 'CODEOWNERS') {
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
      else this.rules.push({ matches: matcherOf(pattern), owners: [...new Set(owners)].sort() });
    });
  }

  static of(root: string): CodeOwners | undefined {
    const name = LOCATIONS.find((file) => fs.existsSync(path.join(root, file)));
    try {
      const bytes = name && fs.readFileSync(path.join(root, name));
      return bytes ? new CodeOwners(new TextDecoder('utf-8', { fatal: true }).decode(bytes), name) : undefined;
    } catch (error) {
      throw new InputError(`Cannot read ${name} as UTF-8 text: ${messageOf(error)}`);
    }
  }

  ownersOf(file: string): string[] {
    return getOrAdd(this.known, file, () => this.rules.findLast((rule) => rule.matches(file))?.owners ?? []);
  }
}

export const ownerLabel = (owners: readonly string[] = []): string => owners.join(' ') || 'unowned';
