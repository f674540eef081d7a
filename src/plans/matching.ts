// Matches findings and paths against what a person has selected.
import path from 'node:path';
import picomatch from 'picomatch';
import { type Finding, type FixSelector, idMatches, idPrefix, type Selector, type Settings } from '../core/index.ts';

/** A pattern is a file, a folder or a glob. A name such as `[id].tsx` also matches itself. */
export function pathMatcher(patterns: readonly string[]): (file: string) => boolean {
  const tests = patterns.map((written) => {
    const pattern = path.posix.normalize(written).replace(/\/$/, '') || '.';
    const folder = `${pattern}/`;
    const isNamed = (file: string): boolean => pattern === '.' || file === pattern || file.startsWith(folder);
    if (/^[\w./-]*$/.test(pattern)) return isNamed;
    const glob = picomatch([pattern, `${folder}**`], { dot: true, nonegate: true, literalBrackets: true });
    return (file: string): boolean => isNamed(file) || glob(file);
  });
  return (file) => tests.some((test) => test(file));
}

/** Names the generator that the settings say writes a file. */
export function generatorMatcher(generated: Settings['generated']): (file: string) => string | undefined {
  const generators = generated.map(({ generator, paths }) => ({ generator, writes: pathMatcher(paths) }));
  return (file) => generators.find(({ writes }) => writes(file))?.generator;
}

export const selectsAll = ({ rules, paths, ids, shapes, numbers, files }: FixSelector & Scope): boolean =>
  !rules?.length && !paths?.length && !ids?.length && !shapes?.length && !numbers && !files;

/** A Selector that may also keep to exact paths from the repository's root. */
export type Scope = Selector & { files?: ReadonlySet<string> };

/** A Selector, ready to be asked about many findings. */
export class Matcher {
  private readonly selector: Scope;
  private readonly paths?: (file: string) => boolean;
  private readonly ids?: Map<string, string[]>;

  constructor(selector: Scope) {
    this.selector = selector;
    if (selector.paths?.length) this.paths = pathMatcher(selector.paths);
    if (selector.ids?.length) this.ids = Map.groupBy(selector.ids, idPrefix);
  }

  get needsIds(): boolean {
    return this.ids !== undefined;
  }

  path(file: string): boolean {
    return (this.selector.files?.has(file) ?? true) && (this.paths?.(file) ?? true);
  }

  rule(rule: string): boolean {
    return !this.selector.rules?.length || this.selector.rules.includes(rule);
  }

  /** Whether this very id was asked for. */
  names(id: string): boolean {
    return this.ids?.get(idPrefix(id))?.some((typed) => idMatches(id, typed)) ?? false;
  }

  /** The ids that were asked for and match none of these, or several. */
  withoutOneMatch(ids: readonly string[]): string[] {
    const known = Map.groupBy(new Set(ids), idPrefix);
    const matches = (typed: string): string[] => known.get(idPrefix(typed))?.filter((id) => idMatches(id, typed)) ?? [];
    return (this.selector.ids ?? []).filter((typed) => matches(typed).length !== 1);
  }

  id(finding: Finding): boolean {
    return !this.ids || this.names(finding.id) || finding.remediations.some(({ id }) => this.names(id));
  }

  finding(finding: Finding): boolean {
    return this.rule(finding.rule) && this.id(finding) && this.path(finding.path);
  }
}
