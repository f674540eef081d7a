import picomatch from 'picomatch';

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
      else
        this.rules.push({
          matches: matcherOf(pattern),
          owners: [...new Set(owners.map((owner) => owner.toLowerCase()))].sort(),
        });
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
