// Chooses the parsers that a file's syntax is checked with.

export type Dialect = 'script' | 'script-grammar' | 'json' | 'jsonc' | 'yaml' | 'yaml-grammar' | 'toml' | 'python';

// Files whose own readers accept comments and trailing commas.
const JSON_WITH_COMMENTS =
  /\.jsonc$|(^|\/)(([jt]sconfig|\.?devcontainer|\.eslintrc|\.babelrc|\.oxlintrc|deno|tslint|typedoc|turbo|api-extractor)[^/]*|\.vscode\/[^/]+)\.json$/i;

const DIALECTS: readonly (readonly [RegExp, readonly Dialect[]])[] = [
  [/\.([cm]?[jt]s|[jt]sx)$/i, ['script', 'script-grammar']],
  [JSON_WITH_COMMENTS, ['jsonc']],
  [/\.json$/i, ['json', 'jsonc']],
  [/\.ya?ml$/i, ['yaml', 'yaml-grammar']],
  [/\.toml$/i, ['toml']],
  [/\.py[iw]?$/i, ['python']],
];

/** The ways to read a file, the strictest first. A change must keep to the strictest that the old file kept to. */
export const dialectsOf = (path: string): readonly Dialect[] => DIALECTS.find(([name]) => name.test(path))?.[1] ?? [];

export type Source = { path: string; dialect: Dialect; bytes: Uint8Array };

export interface SyntaxFault {
  message: string;
  /** One-based. */
  line: number;
}
