// Finds the paths and npm scripts that documents cite and that are gone.
import { decode, folderOf, foldersAround, type Range } from '../../core/index.ts';
import { isManifest, readManifest } from '../../platform/files/snapshot.ts';
import type { AuditContext, Break } from './breaks.ts';
import { joined, pathLike } from './destinations.ts';
import type { Document } from './documents.ts';
import { type NamedKind, Renames } from './renames.ts';
import type { Baseline } from './revisions.ts';
import { successorsOf } from './successors.ts';

const CITED_PATH = /^([^\s:#*?<>|`][^:#*?<>|`\n]*?)(:\d+(:\d+|-\d+)?|#L\d+(-L\d+)?)?$/;
const SHELLS = /^(|text|sh|bash|zsh|shell|console|shell-?session|fish|powershell|pwsh)$/;
const SCRIPT_CALL =
  /\b(?:(?:npm|bun) run(?:-script)?|(?:pnpm|yarn)(?: run)?|npm(?= (?:test|start)\b)) +(?:(?:-s|--silent|--if-present) +)*(\w[\w:./-]*)/g;
// With these, the script is that of some other package.
const ELSEWHERE = /(^|\s)(cd|-w|--workspaces?|--filter|-F|--prefix|--cwd|-C)[\s=]/;

export interface CodeSpan extends Range {
  code: string;
}

/** Each piece of inline code, without its backticks and padding. */
export function* codeSpansOf({ text, outline }: Document): Generator<CodeSpan> {
  for (let index = 0; index < outline.code.length; index += 2) {
    let start = outline.code[index] as number;
    let end = outline.code[index + 1] as number;
    while (start < end && (text[start] === '`' || text[start] === ' ')) start++;
    while (end > start && (text[end - 1] === '`' || text[end - 1] === ' ')) end--;
    yield { start, end, code: text.slice(start, end) };
  }
}

export function fencesOf({ text, outline }: Document, languages: RegExp): CodeSpan[] {
  const fences = outline.fences.filter(({ language }) => languages.test(language));
  return fences.map(({ start, end }) => ({ start, end, code: text.slice(start, end) }));
}

/** A break whose fix puts the one candidate in the place of the cited text. */
export function citationBreak(cited: Omit<Break, 'edits'>, ranges: readonly Range[] = [cited]): Break {
  return { ...cited, edits: ranges.map(({ start, end }) => ({ start, end, text: cited.candidates[0] ?? '' })) };
}

export function brokenPaths(context: AuditContext, baseline: Baseline, documents: readonly Document[]): Break[] {
  const { snapshot } = context;
  const deleted = baseline.changed.filter((file) => !snapshot.has(file));
  const gone = new Set(deleted.flatMap((file) => [file, ...foldersAround(file)]).filter((name) => !snapshot.has(name)));
  if (!gone.size) return [];
  const breaks = documents.flatMap((document) => {
    const packages = [...foldersAround(document.path)].filter((folder) => snapshot.has(manifestIn(folder)));
    const origins = [...new Set([folderOf(document.path), ...packages, ''])];
    return [...codeSpansOf(document)].flatMap(({ start, code }) => {
      const written = CITED_PATH.exec(code)?.[1];
      // A bare word is no path, even where a folder had that name.
      if (!written || !/[/.]/.test(written)) return [];
      const readings = (written.startsWith('/') ? [''] : origins).flatMap((origin) => {
        const target = joined(origin, written);
        return target === undefined ? [] : [{ origin, target }];
      });
      const { origin, target } = readings.find(({ target }) => gone.has(target) && baseline.has(target)) ?? {};
      if (origin === undefined || !target || readings.some(({ target }) => snapshot.has(target))) return [];
      const successors = context.history().successorsOf(target) ?? [];
      const candidates = successors.map((successor) => pathLike(written, origin, successor));
      const claim = `${target} no longer exists`;
      // Documents also name the files that their readers have.
      const isGeneric = !written.includes('/') && /^\.|\.(json|ya?ml|toml|lock)$|\.config\./.test(written);
      if (isGeneric && !candidates.length) {
        context.gaps.add('.', "names of removed settings files, which may mean the reader's own", written);
        return [];
      }
      const doubt = isGeneric ? "a bare name of a settings file may mean the reader's own" : undefined;
      const end = start + written.length;
      return citationBreak({ document, kind: 'path', start, end, claim, target, candidates, doubt });
    });
  });
  const targets = breaks.map(({ target }) => target);
  const ignored = snapshot.ignoredAmong(targets);
  return breaks.filter(({ target, candidates }) => candidates.length || !ignored.has(target));
}

const manifestIn = (folder: string): string => joined(folder, 'package.json') as string;
const scriptsIn = (text: string): Map<string, string> => new Map(Object.entries(readManifest(text)?.scripts ?? {}));

const SCRIPTS: NamedKind = {
  successors: (before, after) => successorsOf(before, after, 1),
  read: (_path, bytes) => scriptsIn(decode(bytes)),
};

export function brokenScripts(context: AuditContext, baseline: Baseline, documents: readonly Document[]): Break[] {
  const { snapshot, gaps } = context;
  const now = new Map<string, Map<string, string>>();
  const scriptsNow = (manifest: string): Map<string, string> =>
    now.getOrInsertComputed(manifest, () => scriptsIn(snapshot.textOf(manifest)));
  const manifests = baseline.changed.filter((file) => isManifest(file) && snapshot.isFile(file));
  const lost = new Map<string, Set<string>>();
  baseline.textsOf(manifests).forEach((text, index) => {
    const manifest = manifests[index] as string;
    const names = [...scriptsIn(text).keys()].filter((name) => !scriptsNow(manifest).has(name));
    if (!readManifest(snapshot.textOf(manifest))) gaps.add('.', 'scripts of manifests that do not parse', manifest);
    else if (names.length) lost.set(manifest, new Set(names));
  });
  if (!lost.size) return [];
  const renames = new Renames(context.history(), SCRIPTS);
  return documents.flatMap((document) => {
    const owners = [...foldersAround(document.path)].map(manifestIn);
    const commands = [...codeSpansOf(document), ...fencesOf(document, SHELLS)];
    return commands.flatMap(({ start: offset, code }) =>
      [...code.replaceAll('\u00a0', ' ').matchAll(SCRIPT_CALL)].flatMap(({ 0: call, 1: name = '', index }) => {
        const target = owners.find((manifest) => lost.get(manifest)?.has(name));
        if (!target || owners.some((manifest) => scriptsNow(manifest).has(name))) return [];
        const end = offset + index + call.length;
        const candidates = renames.successorsOf(target, name) ?? [];
        const doubt = ELSEWHERE.test(code) ? "the command may run another package's script" : undefined;
        const claim = `${target} no longer has the script ${name}`;
        const found = { document, start: end - name.length, end, claim, target, doubt };
        // Only npm's own few scripts go without `run`.
        const run = /^npm (test|start)/.test(call) ? 'run ' : '';
        return citationBreak({ ...found, kind: 'script', candidates: candidates.map((each) => run + each) });
      }),
    );
  });
}
