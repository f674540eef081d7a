// The routing policy: it sets findings aside by the file and the passage that they are in, whatever their source.
import type { Coverage, Range, Route, Settings } from '../../core/index.ts';
import { attempt, coverageOf, decode, FixError, firstIndex } from '../../core/index.ts';
import { type GeneratedRegion, generatedReason, generatedRegions } from '../../plans/generated.ts';
import { generatorMatcher } from '../../plans/matching.ts';
import { type Package, packagesIn, type Snapshot } from '../../platform/files/snapshot.ts';
import { type Outline, outlineOf } from '../../platform/parsers/markdown/outline.ts';
import { isMarkdown } from '../../platform/parsers/markdown/parse.ts';
import type { SourceText } from '../reports/source-text.ts';
import { type Classification, classify, isDocument, versionFault } from './classify.ts';

/** A finding, as far as routing looks at it. */
export interface Subject {
  path: string;
  text: SourceText;
  /** The bytes that it flags, or that its fix would replace. */
  ranges: readonly (Range & { text?: string })[];
  /** Set for a finding about a reference, with whether that is a name in code or a link. */
  cites?: 'name' | 'link';
  /** Spares parsing the text. */
  outline?: Outline;
}

interface Profile {
  generated: GeneratedRegion[];
  classification?: Classification;
  migration: Range[];
  /** The inline code and the links' destinations that lie in `migration`. */
  oldCitations: Range[];
  migrationSections: Range[];
  pending?: string;
}

/** An outline's offsets as bytes. */
export const bytesAt = (text: SourceText, { start, end }: Range): Range =>
  text.resolve({ kind: 'offsets', counting: { unit: 'utf16', countsBom: false }, start, end });

/** The first of some ordered regions that one of the ranges reaches into. */
function firstMet<Region extends Range>(regions: readonly Region[], ranges: readonly Range[]): Region | undefined {
  if (!regions.length) return undefined;
  for (const { start, end } of ranges) {
    const region = regions[firstIndex(regions.length, (index) => (regions[index] as Region).end > start)];
    if (region && region.start < end) return region;
  }
  return undefined;
}

function citationsOf({ code, links }: Outline): Range[] {
  const spans = code.flatMap((start, index) => (index % 2 ? [] : { start, end: code[index + 1] as number }));
  return [...spans, ...links].sort((a, b) => a.start - b.start);
}

function isInMigration({ migration, migrationSections, oldCitations }: Profile, subject: Subject): boolean {
  const { ranges, cites, text } = subject;
  // A migration guide quotes old names throughout, but its links are there to be followed.
  if (cites) return Boolean(firstMet(migration, ranges) ?? (cites === 'name' && firstMet(migrationSections, ranges)));
  // Any other fix, such as a formatter's, is in doubt only if it changes a citation.
  return ranges.some((range) => {
    const first = firstIndex(oldCitations.length, (index) => (oldCitations[index] as Range).end > range.start);
    const last = firstIndex(oldCitations.length, (index) => (oldCitations[index] as Range).start >= range.end);
    const reached = oldCitations.slice(first, last);
    return reached.some(({ start, end }) => !range.text?.includes(text.bytes.toString('utf8', start, end)));
  });
}

export class Router {
  private readonly snapshot: () => Snapshot;
  private readonly generatorOf: (path: string) => string | undefined;
  private readonly profiles = new WeakMap<SourceText, Profile | FixError>();
  private packages?: Package[];

  /** @param snapshot called only for a document with version targets */
  constructor(generated: Settings['generated'], snapshot: () => Snapshot) {
    this.snapshot = snapshot;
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
    const migration = inBytes(outline?.migration);
    const citations = outline && migration.length ? inBytes(citationsOf(outline)) : [];
    return {
      generated: generatedRegions(path, text.bytes),
      classification,
      migration,
      oldCitations: citations.filter((citation) => firstMet(migration, [citation])),
      migrationSections: inBytes(outline?.migrationSections),
      pending: classification && this.pendingReason(path, classification),
    };
  }

  /** False for most source files: no finding in them has a route, wherever it lies. */
  mayRoute(path: string, text: SourceText): boolean {
    const profile = this.profile({ path, text, ranges: [] });
    if (profile instanceof FixError) return true;
    const { generated, classification, migration, migrationSections } = profile;
    const hasRegions = generated.length + migration.length + migrationSections.length > 0;
    return hasRegions || !!classification || !!this.generatorOf(path);
  }

  private profile(subject: Subject): Profile | FixError {
    return this.profiles.getOrInsertComputed(subject.text, () => attempt(() => this.profileOf(subject)));
  }

  /** The strongest rule that applies. */
  route(subject: Subject): Route | undefined {
    const { path, ranges, cites } = subject;
    const profile = this.profile(subject);
    if (profile instanceof FixError)
      return { routing: 'excluded', reason: `the document cannot be classified: ${profile.message}` };
    const generator = this.generatorOf(path) ?? firstMet(profile.generated, ranges)?.generator;
    if (generator) return { routing: 'excluded', reason: generatedReason(generator), generator };
    const lifecycle = profile.classification?.lifecycle ?? 'active';
    if (lifecycle === 'record' && cites)
      return { routing: 'excluded', reason: 'the document is a record, and what it cites is historical' };
    if (lifecycle === 'archived' || lifecycle === 'historical')
      return { routing: 'excluded', reason: `the document is ${lifecycle}` };
    // Before migration contexts, which would let an interpreter's or a patch's fix into another version's document.
    if (profile.pending) return { routing: 'pending-version', reason: profile.pending };
    if (!isInMigration(profile, subject)) return undefined;
    return { routing: 'routed-to-L2', reason: 'it stands in a migration context, where the old text may be meant' };
  }
}

/** Makes a routing visible where coverage is shown. */
export const policyCoverage = (path: string, { routing, reason }: Route): Coverage =>
  coverageOf('finding-policy', path, `${routing}: ${reason}`, 'complete');
