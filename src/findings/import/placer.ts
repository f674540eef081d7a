// Turns one finding's places into byte ranges, and notes how far they can be believed.
import { attempt, FixError, type Range } from '../../core/index.ts';
import { locate } from '../../core/text/locate.ts';
import { findText, linesOf, type Passage } from '../reports/passages.ts';
import type { Place, Position, Quote, ReportedFinding } from '../reports/report.ts';
import { Misfit, NOT_UTF8 } from '../reports/source-text.ts';
import { followQuote, quoteInPlace } from './quotes.ts';
import type { ReportFiles } from './report-files.ts';
import type { SeenFile } from './seen-file.ts';

const NOTEBOOK = new FixError('refused', "positions in a notebook address its cells, not the file's bytes");

interface CheckedQuote {
  file: SeenFile;
  quote: Quote;
  /** Absent when the text is not where the report says. */
  range?: Range;
}

export class Placer {
  readonly files: ReportFiles;
  /** Set once an edit rests on nothing but the file's date. */
  unproven = false;
  /** Set once an edit was placed by quoted text in a file that has changed. */
  unconfirmed = false;
  private readonly quotes: CheckedQuote[] = [];

  constructor({ quotes, path }: ReportedFinding, files: ReportFiles) {
    this.files = files;
    for (const quote of quotes ?? []) {
      const file = files.see(quote.path ?? path);
      if (file instanceof FixError || file.freshness === 'proved' || !quote.text.trim()) continue;
      const range = quoteInPlace(file.text, quote);
      const isAddressable = range || (attempt(() => resolve(file, quote.position)) as FixError).outcome !== 'refused';
      if (!isAddressable) continue;
      if (!range) file.condemn('text that it quotes is not in its place');
      this.quotes.push({ file, quote, range });
    }
  }

  /** The flagged bytes. Where the columns cannot be trusted, the line still tells a person where to look. */
  flagged(file: SeenFile, place: Place): Range | FixError {
    const span = attempt(() => this.find(file, place));
    if (span instanceof Misfit && span.kind === 'disagreeing') file.condemn(MISFITS.disagreeing);
    if (!(span instanceof FixError) || span === file.doubt || place.kind !== 'lines') return span;
    const line = attempt(() => this.find(file, { kind: 'lines', counting: place.counting, line: place.line }));
    // Tools put findings about the end of a file on the line after it.
    if (line instanceof Misfit && place.line > file.text.lines.starts.length + 1) file.condemn(MISFITS.outside);
    return line;
  }

  /** The bytes that an edit replaces. Throws FixError. */
  edited(file: SeenFile, place: Place): Passage {
    const range = attempt(() => this.find(file, place));
    if (range instanceof Misfit) file.condemn(MISFITS[range.kind]);
    if (range instanceof FixError) throw range;
    if (place.kind === 'hunk') this.unproven ||= file.freshness === 'unproven' && !place.hunk.text;
    if (place.kind !== 'lines' && place.kind !== 'offsets') return range;
    this.unconfirmed ||= this.files.wasEdited(file);
    this.unproven ||= file.freshness === 'unproven' && !this.isQuoted(file, range);
    return range;
  }

  private isQuoted(file: SeenFile, { start, end }: Range): boolean {
    const own = this.quotes.filter((quote) => quote.file === file);
    return own.some(({ range }) => range && range.start <= start && end <= range.end);
  }

  private find(file: SeenFile, place: Place): Passage {
    if (place.kind === 'lines' || place.kind === 'offsets')
      return file.doubt ? this.byQuote(file, place) : resolve(file, place);
    // The other places carry their old text, so time says nothing against them.
    if (file.text.isWide || (!file.text.isText && place.kind === 'region')) throw NOT_UTF8;
    if (place.kind === 'region') return locate(file.text, place.region, file.isAt(place.revision));
    if (place.kind === 'text') return findText(file.text, place.text, place.line);
    return linesOf(file.text, file.passageOf(place.hunk), place.from, place.to);
  }

  private byQuote(file: SeenFile, position: Position): Range {
    if (file.freshness === 'outdated' && this.quotes.length) {
      const range = resolve(file, position);
      if (this.isQuoted(file, range)) return range;
    } else {
      for (const { quote } of this.quotes.filter((each) => each.file === file)) {
        const range = followQuote(file.text, quote, position);
        if (range) return range;
      }
    }
    throw file.doubt;
  }
}

const MISFITS = {
  disagreeing: 'its offsets disagree with its lines and columns, as after an edit or with other line ends',
  outside: 'it points past the end of a line or of the file',
};

function resolve(file: SeenFile, position: Position): Range {
  // A tool that counts bytes reads a notebook as the JSON that it is.
  if (position.counting.unit !== 'byte' && file.path.endsWith('.ipynb')) throw NOTEBOOK;
  return file.text.resolve(position);
}
