// A lexer that is roughly right for most languages. It sorts changes into groups and colours them; it decides nothing.

export type TokenKind = 'space' | 'comment' | 'string' | 'number' | 'keyword' | 'name' | 'symbol';

export type Token = { kind: TokenKind; text: string };

export interface Dialect {
  /** Sticky, and matches at every position. */
  token: RegExp;
  /** The same, but it takes all code between strings, comments and braces for one token. */
  skim?: RegExp;
  comment?: RegExp;
  keywords: ReadonlySet<string>;
  /** Backticks hold text with `${code}` in it. */
  templates?: true;
}

const wordsOf = (text: string): Set<string> => new Set(text.split(/\s+/));

const COMMON = `as async await break case class continue do else false finally for if import in return true try while yield`;
const BRACED = `${COMMON} catch const default enum extends implements interface let namespace new null private protected
  public readonly static super switch this throw var void`;
const SCRIPT_KEYWORDS = wordsOf(`${BRACED} delete export from function instanceof of type typeof undefined`);
const COMPILED_KEYWORDS =
  wordsOf(`${BRACED} auto bool boolean char constexpr defer delete double dyn extern final float fn
  func go goto impl int long loop match mod mut nil NULL nullptr override package pub self struct trait typedef unsafe
  unsigned use using virtual volatile`);
const HASH_KEYWORDS =
  wordsOf(`${COMMON} and assert def del done elif elsif end esac except False fi from global is lambda
  nil None nonlocal not or pass raise then True unless with`);

// Whatever is not ASCII counts as a letter, so an invisible character never passes for white space.
// A byte order mark stands alone, or a file's first keyword would be a name.
const WORD = String.raw`[\w$\u0080-\ufefe\uff00-\uffff]+`;
const SPACE = String.raw`[ \t\r\n]+`;
const NUMBER = String.raw`\d[\w]*(?:\.\d\w*)?`;
const OPERATOR = String.raw`[=!]==?|[-+*%&|^<>:?]=|=>|->|&&|\|\||\?\?|\?\.|\+\+|--|\*\*|::|\.\.\.`;
// The bounds keep a line of unclosed quotes linear, and a huge literal off the regex engine's stack.
const quoted = (quote: string): string => String.raw`${quote}(?:[^${quote}\\\n]|\\[^]){0,4000}${quote}`;
const STRING = `"""[^]{0,4000}?"""|'''[^]{0,4000}?'''|${quoted('"')}|${quoted("'")}`;

function code(comment: string, keywords: ReadonlySet<string>): Dialect {
  return {
    token: new RegExp([SPACE, NUMBER, WORD, comment, STRING, OPERATOR, '[^]'].join('|'), 'y'),
    skim: new RegExp(['[^"\'`/#{}]+', comment, STRING, '[^]'].join('|'), 'y'),
    comment: new RegExp(`^(?:${comment})`),
    keywords,
  };
}

const SLASHES = code(String.raw`//[^\r\n]*|/\*[^]*?(?:\*/|$)`, COMPILED_KEYWORDS);
const SCRIPT: Dialect = { ...SLASHES, keywords: SCRIPT_KEYWORDS, templates: true };
const HASHES = code(String.raw`(?<![$\w{])#[^\r\n]*`, HASH_KEYWORDS);
const PROSE: Dialect = { token: new RegExp([SPACE, WORD, '[^]'].join('|'), 'y'), keywords: new Set() };

export function dialectOf(path: string): Dialect {
  if (/\.([cm]?[jt]sx?|vue|svelte)$/i.test(path)) return SCRIPT;
  if (/\.(pyi?|rb|sh|bash|zsh|ya?ml|toml|pl|r|exs?|tf|nix|cmake)$|(^|\/)(Makefile|Dockerfile)$/i.test(path))
    return HASHES;
  return /\.(mdx?|markdown|rst|txt|adoc)$/i.test(path) ? PROSE : SLASHES;
}

/** Where the token that starts at `at` ends. */
export function tokenEnd({ token }: Dialect, text: string, at: number): number {
  token.lastIndex = at;
  return token.test(text) ? token.lastIndex : text.length;
}

const KIND_BY_FIRST = Array.from({ length: 128 }, (_, code): TokenKind => {
  const first = String.fromCharCode(code);
  if (/[ \t\r\n]/.test(first)) return 'space';
  if (/\d/.test(first)) return 'number';
  if (/["']/.test(first)) return 'string';
  return /[\w$]/.test(first) ? 'name' : /[/#]/.test(first) ? 'comment' : 'symbol';
});

function kindOf(text: string, { comment, keywords }: Dialect): TokenKind {
  const kind = KIND_BY_FIRST[text.charCodeAt(0)] ?? 'name';
  if (kind === 'name') return keywords.has(text) ? 'keyword' : kind;
  if (kind === 'string') return text.length > 1 ? kind : 'symbol';
  return kind === 'comment' && !comment?.test(text) ? 'symbol' : kind;
}

const TEMPLATE_TEXT = /[`}](?:[^`\\$]|\\[\s\S]|\$(?!\{)){0,4000}(?:`|\$\{)/y;

/** Every character of the text is in one token. */
export function tokenize(text: string, dialect: Dialect): Token[] {
  const tokens: Token[] = [];
  // For each open brace, whether it is a template's.
  const braces: boolean[] = [];
  for (let at = 0; at < text.length; ) {
    const first = text[at];
    const resumes = first === '}' && braces.pop();
    TEMPLATE_TEXT.lastIndex = at;
    const isTemplate = dialect.templates && (first === '`' || resumes) && TEMPLATE_TEXT.test(text);
    const piece = text.slice(at, isTemplate ? TEMPLATE_TEXT.lastIndex : tokenEnd(dialect, text, at));
    if (isTemplate ? piece.endsWith('{') : first === '{') braces.push(!!isTemplate);
    tokens.push({ kind: isTemplate ? 'string' : kindOf(piece, dialect), text: piece });
    at += piece.length;
  }
  return tokens;
}

/** Where the templates' texts and the triple-quoted strings are: those that a look at one line cannot find. */
export function longStrings(text: string, dialect: Dialect): [start: number, end: number][] {
  if (!dialect.skim || !/`|"""|'''/.test(text)) return [];
  const found: [number, number][] = [];
  let at = 0;
  for (const token of tokenize(text, { ...dialect, token: dialect.skim })) {
    if (token.kind === 'string' && /^([`}]|"""|''')/.test(token.text)) found.push([at, at + token.text.length]);
    at += token.text.length;
  }
  return found;
}
