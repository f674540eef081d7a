import { hash } from 'node:crypto';
import { getOrAdd, groupBy } from '../contracts/collections.js';
import { counted, some } from '../contracts/words.js';
import { isModule } from '../modules/module.js';
import { type Answer, buildKeyOf, type Hit, isBuilt, isProducer, stemOf } from './catalogue.js';
import type { Entry, Frozen } from './frozen.js';
import { Packages } from './packages.js';
import { type Rewrite, Traces, trimmedLines } from './rewrite.js';

const gitIdOf = (bytes: Buffer): string => hash('sha1', Buffer.concat([Buffer.from(`blob ${bytes.length}\0`), bytes]));

/** A file that may hold the old text, with the rewrites that it would come from. */
type Suspect = [file: string, sources: Rewrite[]];

/** The committed files that stand in for fixed ones: their copies, what is built from them, and their templates. */
export class Relatives {
  private readonly byId: Map<string, Rewrite[]>;
  private readonly byStem: Map<string, Rewrite[]>;
  private readonly candidates: Entry[];
  private readonly bundles = new Map<string, Rewrite[]>();
  private readonly traces = new Map<Rewrite[], Traces>();

  /** @param isKnown whether the campaign has its own word on a file, which is then no omission */
  constructor(
    private readonly frozen: Frozen,
    private readonly rewrites: readonly Rewrite[],
    isKnown: (file: string) => boolean,
  ) {
    this.byId = groupBy(rewrites, ({ old }) => gitIdOf(old));
    this.byStem = groupBy(rewrites, ({ path }) => stemOf(path));
    const packages = new Packages(frozen);
    const shipped = rewrites.filter(
      ({ path }) =>
        isModule(path) &&
        !isBuilt(path) &&
        !/(^|\/)(tests?|__tests__|scripts|examples?|bench)\/|\.(test|spec|config)\./.test(path),
    );
    for (const [found, sources] of groupBy(shipped, ({ path }) => packages.around(path)))
      for (const entry of found?.entries ?? [])
        if (isBuilt(entry) && isModule(entry) && !/\.d\.\w+$/.test(entry)) this.bundles.set(entry, sources);
    const needles = [...this.byId.keys(), ...this.byStem.keys(), ...this.bundles.keys()];
    this.candidates = frozen.committed(needles).filter(({ path }) => !isKnown(path));
  }

  private evidenceIn([file, sources]: Suspect): { hit?: Hit; isCurrent: boolean } {
    const traces = getOrAdd(this.traces, sources, () => new Traces(sources));
    const lines = trimmedLines(this.frozen.text(file));
    const old = traces.oldLineIn(lines);
    const hit = old && { path: file, line: old.line, message: `It still has a line that was fixed in ${old.source}` };
    return { hit, isCurrent: traces.hasNewLine(lines) };
  }

  copies(isInScope: (file: string) => boolean): Answer[] {
    const hits = this.candidates.flatMap(({ path, id }): Hit[] => {
      // Where git has no id of this kind for it, only a namesake is read.
      const likely = id?.length === 40 ? this.byId.get(id) : this.byStem.get(stemOf(path));
      const original =
        isInScope(path) &&
        !isBuilt(path) &&
        !isProducer(path) &&
        likely?.find(({ before }) => before === this.frozen.digest(path));
      return original ? [{ path, message: `It is a copy of ${original.path} as that was before its fixes` }] : [];
    });
    return hits.length
      ? [
          {
            mechanism: 'copy',
            hits,
            basis: `${counted(hits.length, 'file')} with the very bytes that a fixed file had`,
          },
        ]
      : [];
  }

  templates(): Answer[] {
    const hits = this.candidates.flatMap(({ path }) => {
      const sources = isProducer(path) && this.byStem.get(stemOf(path));
      return (sources && this.evidenceIn([path, sources]).hit) || [];
    });
    return hits.length
      ? [
          {
            mechanism: 'producer',
            hits,
            basis: `${counted(hits.length, 'template')} with the name of a fixed file and its old text`,
          },
        ]
      : [];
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

  /** Output that is built from one fixed file, and the bundles that are a package's entry points. */
  buildOutput(): Answer[] {
    const byKey = groupBy(
      this.rewrites.filter(({ path }) => !isBuilt(path)),
      ({ path }) => buildKeyOf(path),
    );
    const [built, bundled]: [Suspect[], Suspect[]] = [[], []];
    for (const { path } of this.candidates) {
      const isInLib = /(^|\/)lib\//.test(path);
      const sources = (isBuilt(path) || isInLib) && !/\.(map|d\.[cm]?ts)$/.test(path) && byKey.get(buildKeyOf(path));
      const bundle = this.bundles.get(path);
      // `lib` holds output only beside `src`.
      const isOutput = sources && (isBuilt(path) || sources.some((source) => /(^|\/)src\//.test(source.path)));
      if (isOutput) built.push([path, sources]);
      else if (bundle) bundled.push([path, bundle]);
    }
    const exists = ([file]: Suspect): boolean => this.frozen.read(file) !== null;
    return [...this.judge('build-output', built.filter(exists)), ...this.judge('entry-point', bundled.filter(exists))];
  }
}
