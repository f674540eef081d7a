// The questions that each claim is put to, and the kinds of file that they ask about.
import type { Question } from '../../core/index.ts';

/** The ways in which a claim can be false although the scan says otherwise. */
export const CATALOGUE = {
  detector: ['detector', 'Does the detector still fire?', 'a fix can land and leave its finding'],
  reverted: ['detector', 'Are the fixes still in place?', 'a later edit can bring the old text back'],
  use: ['detector', 'Does the name still occur?', 'one use makes the claim false'],
  alias: ['alternate-path', 'Is it offered under another name or module?', 'its users there never mention it'],
  'entry-point': ['alternate-path', 'Does a package entry point ship it?', 'other packages reach it by that name'],
  'build-output': ['alternate-path', 'Does build output still hold it?', 'that is what runs, and scanners skip it'],
  copy: ['alternate-path', 'Does a copy still hold it?', 'a copy ships with the fault that its original lost'],
  producer: ['producer-consumer', 'Would a template or generator bring it back?', 'its next run undoes the work'],
  importer: ['producer-consumer', 'Does a module still import it?', 'an importer breaks without having changed'],
  unsearched: ['unsearched', 'What does the claim cover that was never searched?', 'not looking is no evidence'],
} as const satisfies Record<string, [kind: Question['kind'], asks: string, why: string]>;

export type Mechanism = keyof typeof CATALOGUE;

/** A place that contradicts a claim. */
export type Hit = { path: string; line?: number; message: string };

/** What came of asking one question. Hits refute the claim; failing those, `except` and `only` narrow it. */
export interface Answer {
  mechanism: Mechanism;
  /** Those of its hits or exceptions, unless stated. */
  where?: string[];
  basis: string;
  hits?: Hit[];
  except?: string[];
  only?: string;
  follows?: Answer;
}

const BUILT = /(^|\/)(dist|build|out|esm|cjs|umd)\/|\.(min|bundle)\.\w+$|\.(js|css)\.map$/;
const PRODUCER =
  /\.(hbs|handlebars|mustache|ejs|erb|njk|j2|jinja2?|liquid|tm?pl|template|tt|in)(\.\w+)?$|(^|\/)_*(templates?|generators?|scaffolds?|blueprints|codegen)_*\/|(^|\/)(plopfile|codegen|gen(erate)?[\w-]*)\.\w+$/;

export const isBuilt = (file: string): boolean => BUILT.test(file);
export const isProducer = (file: string): boolean => PRODUCER.test(file);
export const isVendored = (file: string): boolean => /(^|\/)(vendor|vendored|third[_-]party)\//.test(file);

/** A file's name without its folder and extensions. */
export const stemOf = (file: string): string => /[^/]*$/.exec(file)?.[0].replace(/(?<=.)\..*/, '') ?? '';

/** What a source file and the output that is built from it have in common. */
export function buildKeyOf(file: string): string {
  const folders = file.split('/').slice(0, -1);
  return [...folders.filter((name) => !/^(src|lib|dist|build|out|esm|cjs|umd)$/.test(name)), stemOf(file)].join('/');
}

/** Finds a name, but not inside a longer one. */
export function wordPattern(name: string): RegExp {
  const part = '[\\p{L}\\p{N}_$]';
  const edge = (at: RegExp, guard: string): string => (at.test(name) ? guard : '');
  const first = new RegExp(`^${part}`, 'u');
  const last = new RegExp(`${part}$`, 'u');
  // In a generator's string the name may follow an escape such as \n.
  const before = edge(first, `(?:(?<!${part})|(?<=\\\\[nt]))`);
  return new RegExp(`${before}${RegExp.escape(name)}${edge(last, `(?!${part})`)}`, 'u');
}
