// Finds the committed files that stand in for fixed ones: their copies, what is built from them, and their templates.
import { hash } from 'node:crypto';
import { posix } from 'node:path';
import { counted, some } from '../../core/index.ts';
import { isModule } from '../../platform/parsers/modules.ts';
import { type Answer, buildKeyOf, type Hit, isBuilt, isProducer, stemOf } from './catalogue.ts';
import type { Entry, Frozen } from './frozen.ts';
import { Packages } from './imports.ts';
import { DISTINCTIVE_LENGTH, type OldLine, type Rewrite, Traces, trimmedLines } from './rewrite.ts';

const gitIdOf = (bytes: Buffer): string => hash('sha1', Buffer.concat([Buffer.from(`blob ${bytes.length}\0`), bytes]));

const kindOf = (file: string) => (isProducer(file) ? 'producer' : isBuilt(file) ? 'built' : 'plain');

/** A file that may hold the old text, with the rewrites that it would come from. */
type Suspect = [file: string, sources: Rewrite[]];

export class Relatives {
  private readonly frozen: Frozen;
  private readonly rewrites: readonly Rewrite[];
  private readonly byId: Map<string, Rewrite[]>;
  private readonly byStem: Map<string, Rewrite[]>;
  private readonly byName: Map<string, Rewrite[]>;
  private readonly candidates: (Entry & { kind: ReturnType<typeof kindOf> })[];
  private readonly traces = new Map<readonly Rewrite[], Traces>();

  /** @param isKnown whether the campaign has its own word on a file, which is then no omission */
  constructor(frozen: Frozen, rewrites: readonly Rewrite[], isKnown: (file: string) => boolean) {
    this.frozen = frozen;
    this.rewrites = rewrites;
    this.byId = Map.groupBy(rewrites, ({ old }) => gitIdOf(old));
    this.byStem = Map.groupBy(rewrites, ({ path }) => stemOf(path));
    this.byName = Map.groupBy(rewrites, ({ path }) => posix.basename(path));
    const unknown = frozen.committed().filter(({ path }) => !isKnown(path));
    this.candidates = unknown.map(({ path, id }) => ({ path, id, kind: kindOf(path) }));
  }

  private tracesOf(sources: readonly Rewrite[]): Traces {
    return this.traces.getOrInsertComputed(sources, () => new Traces(sources));
  }

  private linesOf(file: string): string[] {
    const content = this.frozen.peek(file);
    return content instanceof Buffer ? trimmedLines(content.toString()) : [];
  }

  private hitAt(path: string, { line, source }: OldLine): Hit {
    // It bears on the claim now, and so belongs to the revision.
    this.frozen.read(path);
    return { path, line, message: `It still has a line that was fixed in ${source.path}` };
  }

  private evidenceIn([file, sources]: Suspect): { hit?: Hit; isCurrent: boolean } {
    const traces = this.tracesOf(sources);
    const lines = trimmedLines(this.frozen.text(file));
    const old = traces.oldLineIn(lines);
    return { hit: old && this.hitAt(file, old), isCurrent: traces.hasNewLine(lines) };
  }

  /** A fixed file's old bytes under any name, or a namesake with most of its lines and one that was fixed. */
  private copyAt({ path, id = '' }: Entry): Hit | undefined {
    const twin = this.byId.get(id)?.find(({ before }) => before === this.frozen.digest(path));
    if (twin) return { path, message: `It is a copy of ${twin.path} as that was before its fixes` };
    const namesakes = this.byName.get(posix.basename(path));
    if (!namesakes) return undefined;
    const lines = this.linesOf(path);
    const old = this.tracesOf(namesakes).oldLineIn(lines);
    return old?.source.resembles(lines) ? this.hitAt(path, old) : undefined;
  }

  copies(isInScope: (file: string) => boolean): Answer[] {
    const plain = this.candidates.filter(({ kind, path }) => kind === 'plain' && isInScope(path));
    const hits = plain.flatMap((entry) => this.copyAt(entry) ?? []);
    const basis = `${counted(hits.length, 'file')} with the text that a fixed file had`;
    return hits.length ? [{ mechanism: 'copy', hits, basis }] : [];
  }

  /** Any line that was fixed tells against a template with the fixed file's name, and a long one against any other. */
  templates(): Answer[] {
    const templates = this.candidates
      .filter(({ kind }) => kind === 'producer')
      .map(({ path }) => {
        const lines = this.linesOf(path);
        return { path, lines, long: lines.map((line) => (line.length >= DISTINCTIVE_LENGTH ? line : '')) };
      });
    // Comparing both sides of every rewrite would cost more than the rest of the verification.
    const wanted = new Set(templates.flatMap(({ long }) => long.filter(Boolean)));
    const related = new Traces(wanted.size ? this.rewrites.filter((rewrite) => rewrite.hadAny(wanted)) : []);
    const hits = templates.flatMap(({ path, lines, long }) => {
      const namesakes = this.byStem.get(stemOf(path));
      const old = (namesakes && this.tracesOf(namesakes).oldLineIn(lines)) ?? related.oldLineIn(long);
      return old ? [this.hitAt(path, old)] : [];
    });
    const basis = `${counted(hits.length, 'template')} with a line that was fixed`;
    return hits.length ? [{ mechanism: 'producer', hits, basis }] : [];
  }

  private judge(mechanism: 'build-output' | 'entry-point', suspects: readonly Suspect[]): Answer[] {
    if (!suspects.length) return [];
    const judged = suspects.map((suspect) => ({ file: suspect[0], ...this.evidenceIn(suspect) }));
    const hits = judged.flatMap(({ hit }) => hit ?? []);
    const except = judged.filter(({ hit, isCurrent }) => !hit && !isCurrent).map(({ file }) => file);
    const open = except.length ? `; ${some(except, 3)} shows neither the old lines nor the new` : '';
    const basis = `compared ${counted(suspects.length, 'committed file')} with the lines that the fixes changed${open}`;
    return [{ mechanism, where: suspects.map(([file]) => file), hits, except, basis }];
  }

  /** The built entry points of the packages that ship a fixed file. */
  private bundles(): Map<string, Rewrite[]> {
    const bundles = new Map<string, Rewrite[]>();
    const packages = new Packages(this.frozen);
    const unshipped = /(^|\/)(tests?|__tests__|scripts|examples?|bench)\/|\.(test|spec|config)\./;
    const shipped = this.rewrites.filter(({ path }) => isModule(path) && !isBuilt(path) && !unshipped.test(path));
    for (const [found, sources] of Map.groupBy(shipped, ({ path }) => packages.around(path)))
      for (const entry of found?.entries ?? [])
        if (isBuilt(entry) && isModule(entry) && !/\.d\.\w+$/.test(entry)) bundles.set(entry, sources);
    return bundles;
  }

  /** Output that is built from one fixed file, and the bundles that are a package's entry points. */
  buildOutput(): Answer[] {
    const suspects = this.candidates.filter(({ path }) => isBuilt(path) || /(^|\/)lib\//.test(path));
    if (!suspects.length) return [];
    const bundles = this.bundles();
    const byKey = Map.groupBy(
      this.rewrites.filter(({ path }) => !isBuilt(path)),
      ({ path }) => buildKeyOf(path),
    );
    const built: Suspect[] = [];
    const bundled: Suspect[] = [];
    for (const { path } of suspects) {
      const sources = !/\.(map|d\.[cm]?ts)$/.test(path) && byKey.get(buildKeyOf(path));
      const bundle = bundles.get(path);
      // `lib` holds output only beside `src`.
      const isOutput = sources && (isBuilt(path) || sources.some((source) => /(^|\/)src\//.test(source.path)));
      if (isOutput) built.push([path, sources]);
      else if (bundle) bundled.push([path, bundle]);
    }
    const exists = ([file]: Suspect): boolean => this.frozen.read(file) !== null;
    return [...this.judge('build-output', built.filter(exists)), ...this.judge('entry-point', bundled.filter(exists))];
  }
}
