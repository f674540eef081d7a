// Finds the first syntax error in a file. It runs in the parser process.
import { decode, lineAt } from '../../../core/index.ts';
import type { Dialect, Source, SyntaxFault } from './dialects.ts';

type Parser = (text: string, path: string) => SyntaxFault | undefined;

const FLOW = /@(no)?flow\b/;
// Jinja, Helm and ERB, but not the ${{ }} of a workflow, which is plain YAML.
const TEMPLATE = /(?<!\$)\{\{|\{%|<%/;

async function script(showSemanticErrors: boolean): Promise<Parser> {
  const { parseSync } = await import('oxc-parser');
  return (text, path) => {
    const lang = /\.[cm]?js$/i.test(path) ? 'jsx' : undefined;
    const errorAs = (sourceType: 'unambiguous' | 'commonjs' | 'module') =>
      parseSync(path.toLowerCase(), text, { lang, sourceType, showSemanticErrors }).errors.find(
        ({ severity }) => severity === 'Error',
      );
    const error = errorAs('unambiguous');
    if (!error || !errorAs('commonjs') || !errorAs('module') || FLOW.test(text)) return undefined;
    return { message: error.message, line: lineAt(text, error.labels.at(-1)?.start ?? 0) };
  };
}

async function json(isStrict: boolean): Promise<Parser> {
  const { default: jsonc } = await import('jsonc-parser');
  const options = { disallowComments: isStrict, allowTrailingComma: !isStrict, allowEmptyContent: !isStrict };
  return (text) => {
    let fault: SyntaxFault | undefined;
    try {
      JSON.parse(text);
    } catch {
      // JSON.parse is the faster, but its message quotes the text.
      const onError = (code: number, _offset: number, _length: number, line: number): void => {
        const name = jsonc.printParseErrorCode(code);
        const message = name.replace(/\B[A-Z](?=[a-z])/g, (letter) => ` ${letter.toLowerCase()}`);
        fault ??= { message, line: line + 1 };
      };
      jsonc.visit(text, { onError }, options);
    }
    return fault;
  };
}

async function yaml(allowsDuplicateKeys: boolean): Promise<Parser> {
  const { FAILSAFE_SCHEMA, YAMLException, loadAll, realMapTag, seqTag, strTag } = await import('js-yaml');
  // A tag means something only to the file's own reader, so every tag is accepted. A key may be a list or a mapping.
  const anyTag = [strTag, seqTag, realMapTag].map((tag) => ({ ...tag, tagName: '', matchByTagPrefix: true }));
  const options = { schema: FAILSAFE_SCHEMA.withTags(realMapTag, anyTag), json: allowsDuplicateKeys };
  return (text) => {
    try {
      loadAll(text, options);
      return undefined;
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      return TEMPLATE.test(text) ? undefined : { message: error.reason, line: (error.mark?.line ?? 0) + 1 };
    }
  };
}

async function toml(): Promise<Parser> {
  const { parse, TomlError } = await import('smol-toml');
  return (text) => {
    try {
      parse(text, { integersAsBigInt: true });
      return undefined;
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      return { message: error.message.split('\n', 1)[0] ?? '', line: error.line };
    }
  };
}

const LOADERS: Record<Dialect, () => Promise<Parser>> = {
  script: () => script(true),
  'script-grammar': () => script(false),
  json: () => json(true),
  jsonc: () => json(false),
  yaml: () => yaml(false),
  'yaml-grammar': () => yaml(true),
  toml,
  python: async () => (await import('./python.ts')).pythonFault,
};
const loaded: Partial<Record<Dialect, Parser>> = {};

/** Each file's first syntax error. A parser is loaded when its first file comes. */
export async function firstFaults(sources: readonly Source[]): Promise<(SyntaxFault | undefined)[]> {
  const faults = [];
  for (const { path, dialect, bytes } of sources) {
    loaded[dialect] ??= await LOADERS[dialect]();
    faults.push(loaded[dialect](decode(bytes), path));
  }
  return faults;
}
