// Finds syntax errors in Python, with Ruff's parser.
import ruff from '@astral-sh/ruff-wasm-nodejs';
import type { SyntaxFault } from './dialects.ts';

// Strings and comments are matched so that their brackets are passed over.
const LIST_PART =
  /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*|[()[\]{}]|\bdef\b|(?<![\w.])\w+(?:\s*=(?!=)|(?=\s*[:,)]))/g;

const workspace = new ruff.Workspace({ lint: { select: [] }, 'target-version': 'py315' }, ruff.PositionEncoding.Utf16);

/** Whether a keyword argument or a parameter may stand twice in its list. */
function mayRepeatAName(text: string): boolean {
  const outer: (Set<string> | undefined)[] = [];
  let names: Set<string> | undefined;
  let signatureDepth = -1;
  for (const part of text.match(LIST_PART) ?? []) {
    if (part === 'def') signatureDepth = outer.length + 1;
    else if ('([{'.includes(part)) {
      outer.push(names);
      names = undefined;
    } else if (')]}'.includes(part)) {
      if (outer.length === signatureDepth) signatureDepth = -1;
      names = outer.pop();
    } else if (outer.length && (outer.length === signatureDepth || part.endsWith('='))) {
      const name = part.replace(/\s*=/, '');
      if (names?.has(name)) return true;
      names = (names ?? new Set<string>()).add(name);
    }
  }
  return false;
}

function parses(text: string): boolean {
  try {
    // Of the calls that parse, this one does the least besides.
    workspace.comments(text);
    return true;
  } catch {
    return false;
  }
}

/** Ruff's check takes five times as long as its parser, so it reads only the files that are in doubt. */
export function pythonFault(text: string): SyntaxFault | undefined {
  if (parses(text) && !mayRepeatAName(text)) return undefined;
  const [error] = workspace.check(text) as { message: string; start_location: { row: number } }[];
  return error && { message: error.message, line: error.start_location.row };
}
