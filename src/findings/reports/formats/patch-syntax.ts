// The syntax of unified diffs, as git, GNU diff and formatters write them.
import { InputError, LIMITS, tooManyFindings } from '../../../core/index.ts';

export interface PatchHunk {
  /** The zero-based old line that it starts at. */
  index: number;
  /** Each with its sign, and with its LF unless the diff says that it has none. */
  lines: string[];
}

export interface FilePatch {
  /** What follows `diff --git `. */
  gitNames?: string;
  /** Git's extended headers by name: `rename from`, `new mode`, `index`... */
  headers: Map<string, string>;
  /** Null where the diff says that the file is absent. */
  oldName?: string | null;
  newName?: string | null;
  binary?: boolean;
  hunks: PatchHunk[];
}

const GIT_HEADER =
  /^(old mode|new mode|deleted file mode|new file mode|(?:rename|copy) (?:from|to)|(?:dis)?similarity index|index) (.*)$/s;
const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** A name in C quotes, whose octal escapes are bytes; any other name as it is. */
export function unquote(name: string): string {
  if (name.length < 2 || !name.startsWith('"') || !name.endsWith('"')) return name;
  const bytes = Buffer.from(name.slice(1, -1))
    .toString('latin1')
    .replace(/\\([0-7]{1,3}|.)/gs, (_, code: string) =>
      /^[0-7]/.test(code) ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}

function nameIn(header: string): string | null {
  const [name = '', stamp = ''] = header.slice(4).split('\t');
  // `diff -N` dates an absent file to the epoch.
  if (name === '/dev/null' || Date.parse(stamp.replace(/\.0+ /, ' ')) === 0) return null;
  return unquote(name);
}

class PatchParser {
  private readonly lines: string[];
  readonly files: FilePatch[] = [];
  private at = 0;
  private hunks = 0;

  constructor(lines: string[]) {
    this.lines = lines;
  }

  parse(): FilePatch[] {
    while (this.at < this.lines.length) {
      const line = this.peek();
      if (line.startsWith('diff --git ')) this.gitFile();
      else if (this.atNames()) this.body(this.begin());
      else if (/^diff --(cc|combined) /.test(line)) throw this.fault('a combined diff of a merge cannot be applied');
      else if (line.startsWith('@@ '))
        throw this.fault('the hunk belongs to no file, or the one before it is miscounted');
      else {
        const names = /^Binary files (.+?) and (.+) differ$/.exec(line);
        if (names) Object.assign(this.begin(), { oldName: names[1], newName: names[2], binary: true });
        this.at++;
      }
    }
    return this.files;
  }

  private peek(ahead = 0): string {
    return this.lines[this.at + ahead] ?? '';
  }

  private fault(cause: string): InputError {
    return new InputError(`line ${Math.min(this.at + 1, this.lines.length)} of the diff: ${cause}`);
  }

  private atNames(): boolean {
    return this.peek().startsWith('--- ') && this.peek(1).startsWith('+++ ');
  }

  private begin(): FilePatch {
    const file: FilePatch = { headers: new Map(), hunks: [] };
    if (this.files.push(file) > LIMITS.findings) throw tooManyFindings();
    return file;
  }

  private gitFile(): void {
    const file = this.begin();
    file.gitNames = this.peek().slice('diff --git '.length);
    for (this.at++; ; this.at++) {
      const [, name, value] = GIT_HEADER.exec(this.peek()) ?? [];
      if (!name) break;
      file.headers.set(name, unquote(value as string));
    }
    const { headers } = file;
    if (this.atNames()) this.body(file);
    else if (/^(Binary files |GIT binary patch)/.test(this.peek())) {
      file.binary = true;
      this.at++;
    } else if (!headers.size || (headers.has('index') && !/e69de29|473a0f4/.test(headers.get('index') as string))) {
      // Only an empty file, whose blob has one of these ids, changes with no hunk.
      throw this.fault("the file's hunks are missing; the diff may be truncated");
    }
  }

  private body(file: FilePatch): void {
    file.oldName = nameIn(this.peek());
    file.newName = nameIn(this.peek(1));
    this.at += 2;
    do file.hunks.push(this.hunk());
    while (this.peek().startsWith('@@ '));
    const isSignature = this.peek() === '-- ' || (this.peek() === '--' && /^\d+\.\d+/.test(this.peek(1)));
    if (/^[-+]/.test(this.peek()) && !this.atNames() && !isSignature)
      throw this.fault('the hunk has more lines than its @@ header counts');
  }

  private hunk(): PatchHunk {
    const [header, start, oldCount = '1', newCount = '1'] = HUNK_HEADER.exec(this.peek()) ?? [];
    if (!header) throw this.fault('expected a hunk header such as "@@ -1,3 +1,4 @@"');
    if (++this.hunks > LIMITS.findings) throw tooManyFindings();
    let oldLeft = Number(oldCount);
    let newLeft = Number(newCount);
    const hunk: PatchHunk = { index: Math.max(0, Number(start) - (oldLeft ? 1 : 0)), lines: [] };
    for (this.at++; oldLeft || newLeft; this.at++) {
      // Editors and mail strip the space from a blank line of context.
      const line = /^\r?$/.test(this.peek()) ? ` ${this.peek()}` : this.peek();
      const sign = line[0] as string;
      if (sign !== '+') oldLeft--;
      if (sign !== '-') newLeft--;
      if (this.at >= this.lines.length || !' +-'.includes(sign) || oldLeft < 0 || newLeft < 0)
        throw this.fault(
          'the hunk does not have the lines that its @@ header counts; the diff is truncated or edited, or its producer counts a lone CR as a line end',
        );
      const unterminated = this.peek(1).startsWith('\\');
      hunk.lines.push(unterminated ? line : `${line}\n`);
      if (unterminated) this.at++;
    }
    // More context and then another change would otherwise be passed over as prose.
    while (this.at < this.lines.length && /^( |\r?$)/.test(this.peek())) this.at++;
    return hunk;
  }
}

/** Throws InputError for a diff that is truncated or miscounted. Prose around it is passed over. */
export function parsePatch(text: string): FilePatch[] {
  // Where even the headers end in CRLF, the diff was converted as a whole.
  const converted = /^(?:diff --git |\+\+\+ )[^\n]*/m.exec(text)?.[0].endsWith('\r');
  const lines = text.split(converted ? /\r?\n/ : '\n');
  if (lines.at(-1) === '') lines.pop();
  return new PatchParser(lines).parse();
}
