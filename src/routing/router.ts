import { firstIndex, getOrAdd } from '../contracts/collections.js';
import type { Range, Settings } from '../contracts/records.js';
import type { Coverage, Routing } from '../contracts/wire-shared.js';
import { clip } from '../contracts/words.js';
import { type Outline, outlineOf } from '../markdown/outline.js';
import { isMarkdown } from '../markdown/parse.js';
import { generatorMatcher } from '../planning/matching.js';
import { type GeneratedRegion, generatedReason, generatedRegions } from '../regions/generated.js';
import type { SourceText } from '../reports/source-text.js';
import { type Package, packagesIn } from '../snapshot/packages.js';
import { decode, type Snapshot } from '../snapshot/snapshot.js';
import { type Classification, classify, isDocument } from './classify.js';
import { versionFault } from './versions.js';

/** What policy says about a finding, when it is anything but `proposed`. It has no bearing on the finding's status. */
export interface Route {
  routing: Exclude<Routing, 'proposed'>;
  reason: string;
  generator?: string;
}

/** A finding, as far as routing looks at it. */
export interface Subject {
  path: string;
  text: SourceText;
  /** The bytes that it flags, or that its fix would replace. */
  ranges: readonly Range[];
  /** Set for a finding about a reference, with whether that is a name in code or a link. */
  cites?: 'name' | 'link';
  /** Spares parsing the text. */
  outline?: Outline;
}

interface Profile {
  generated: GeneratedRegion[];
  classification?: Classification;
  migration: Range[];
  migrationSections: Range[];
  pending?: string;
}

/** An outline's offsets as bytes. */
export const bytesAt = (text: SourceText, { start, end }: Range): Range =>
  text.resolve({ kind: 'offsets', counting: { unit: 'utf16', countsBom: false }, start, end });

/** The first of some ordered regions that one of the ranges reaches into. */
function firstMet<Region extends Range>(regions: readonly Region[], ranges: readonly Range[]): Region | undefined {
  for (const { start, end } of regions.length ? ranges : []) {
    const region = regions[firstIndex(regions.length, (index) => (regions[index] as Region).end > start)];
    if (region && region.start < end) return region;
  }
  return undefined;
}

/** Classifies a file and then routes its findings, whatever their source. */
export class Router {
  private readonly generatorOf: (path: string) => string | undefined;
  private readonly profiles = new WeakMap<SourceText, Profile>();
  private packages?: Package[];

  /** @param snapshot called only for a document with version targets */
  constructor(
    generated: Settings['generated'],
    private readonly snapshot: () => Snapshot,
  ) {
    this.generatorOf = generatorMatcher(generated);
  }

  private pendingReason(path: string, { targets, frozenAt }: Classification): string | undefined {
    if (targets === undefined) return frozenAt && `it is frozen for version ${frozenAt}`;
    this.packages ??= packagesIn(this.snapshot());
    return versionFault(path, targets, this.packages);
  }

  private profileOf({ path, text, outline: known }: Subject): Profile {
    const outline = known ?? (isMarkdown(path) && text.isText ? outlineOf(path, decode(text.bytes)) : undefined);
    const classification = isDocument(path) ? classify(path, outline?.frontmatter) : undefined;
    const inBytes = (ranges: readonly Range[] = []): Range[] => ranges.map((range) => bytesAt(text, range));
    return {
      generated: generatedRegions(path, text.bytes),
      classification,
      migration: inBytes(outline?.migration),
      migrationSections: inBytes(outline?.migrationSections),
      pending: classification && this.pendingReason(path, classification),
    };
  }

  /** The strongest rule that applies. */
  route(subject: Subject): Route | undefined {
    const { path, text, ranges, cites } = subject;
    const profile = getOrAdd(this.profiles, text, () => this.profileOf(subject));
    const generator = this.generatorOf(path) ?? firstMet(profile.generated, ranges)?.generator;
    if (generator) return { routing: 'excluded', reason: generatedReason(generator), generator };
    const lifecycle = profile.classification?.lifecycle ?? 'active';
    if (lifecycle === 'record' && cites)
      return { routing: 'excluded', reason: 'the document is a record, and what it cites is historical' };
    if (lifecycle === 'archived' || lifecycle === 'historical')
      return { routing: 'excluded', reason: `the document is ${lifecycle}` };
    if (firstMet(profile.migration, ranges) ?? (cites === 'name' && firstMet(profile.migrationSections, ranges)))
      return { routing: 'routed-to-L2', reason: 'it stands in a migration context, where the old text may be meant' };
    return profile.pending ? { routing: 'pending-version', reason: profile.pending } : undefined;
  }
}

/** Makes a routing visible where coverage is shown. */
export function policyCoverage(path: string, { routing, reason }: Route): Coverage {
  return {
    analyzer: 'finding-policy',
    scope: clip(path, 512),
    status: 'complete',
    reason: clip(`${routing}: ${reason}`, 1024),
  };
}
