// Verifies the claim that a campaign's landed fixes have resolved their findings.
import { type Coverage, counted, FixError, some } from '../../core/index.ts';
import { pathMatcher } from '../../plans/matching.ts';
import type { Answer, Hit } from './catalogue.ts';
import type { Frozen } from './frozen.ts';
import type { Inquiry } from './inquiry.ts';
import { Relatives } from './relatives.ts';
import { type Rewrite, Traces, trimmedLines } from './rewrite.ts';

export interface Resolution {
  owner: string;
  /** How many findings were fixed. */
  count: number;
  paths: string[];
  rewrites: readonly Rewrite[];
  /** The files in which a person took fixes back, so that old text there is no omission. */
  undone: ReadonlySet<string>;
  /** The files that the campaign has findings in. */
  reported: ReadonlySet<string>;
  /** What its producers say that they skipped. */
  coverage: readonly Coverage[];
  detector: Answer;
}

function stillInPlace(frozen: Frozen, rewrites: readonly Rewrite[], { paths, undone }: Resolution): Answer {
  const hits: Hit[] = [];
  const except: string[] = [];
  const isEdited = ({ path, after }: Rewrite) => frozen.digest(path) !== after || frozen.read(path) instanceof FixError;
  const edited = rewrites.filter(isEdited);
  for (const rewrite of edited) {
    const { path, before } = rewrite;
    const traces = new Traces([rewrite]);
    const lines = trimmedLines(frozen.text(path));
    const isUnread = frozen.read(path) instanceof FixError;
    const old = traces.oldLineIn(lines);
    if (undone.has(path)) except.push(path);
    else if (old) hits.push({ path, line: old.line, message: 'A line that was fixed is back' });
    else if (!isUnread && frozen.digest(path) === before)
      hits.push({ path, message: 'It is as it was before its fixes' });
    else if (isUnread || !traces.areAllIn(lines)) except.push(path);
  }
  const open = except.length ? `; the fixed lines of ${some(except, 3)} cannot be found` : '';
  const basis = `read ${counted(rewrites.length, 'changed file')} back; ${edited.length || 'none'} changed since${open}`;
  return { mechanism: 'reverted', hits, except, where: hits.length || except.length ? undefined : paths, basis };
}

function skipped(coverage: readonly Coverage[], isInScope: (file: string) => boolean): Answer[] {
  const incomplete = coverage.filter(({ status }) => status === 'partial' || status === 'not-analyzed');
  const gaps = incomplete.filter(({ scope }) => scope === '.' || isInScope(scope));
  if (!gaps.length) return [];
  const basis = some(
    gaps.map(
      ({ analyzer, scope, reason }) => `${analyzer} skipped ${scope}${reason ? ` (${reason.split('\n')[0]})` : ''}`,
    ),
    3,
  );
  const whole = [...new Set(gaps.filter(({ scope }) => scope === '.').map(({ analyzer }) => analyzer))];
  const except = [...new Set(gaps.map(({ scope }) => scope))].filter((scope) => scope !== '.');
  const only = whole.length ? `in what ${some(whole)} did analyse` : undefined;
  return [{ mechanism: 'unsearched', where: [...new Set(gaps.map(({ scope }) => scope))], except, only, basis }];
}

type Made = Pick<Resolution, 'owner' | 'count' | 'paths'>;

/** Landing fixes claims that their findings are gone. */
function claimOf({ owner, count, paths }: Made): Omit<Inquiry, 'answers'> {
  const subject = counted(count, 'fixed finding');
  const asserts = count === 1 ? 'The fixed finding is resolved' : `The ${subject} are resolved`;
  return { kind: 'finding-resolved', subject, owner, paths, asserts };
}

/** Fixes that were merged elsewhere cannot be verified in a checkout that lacks them. */
export function unpulledInquiry(made: Made, behind: string[]): Inquiry {
  const basis = 'the fixes were merged on another branch; pull them, and run `remedy verify`';
  return { ...claimOf(made), isVoid: true, answers: [{ mechanism: 'unsearched', except: behind, basis }] };
}

export function resolutionInquiry(frozen: Frozen, resolution: Resolution): Inquiry {
  const { paths, rewrites, undone, reported, coverage, detector } = resolution;
  const isInScope = pathMatcher(paths);
  const changed = new Set(rewrites.map(({ path }) => path));
  const edits = rewrites.filter(({ before, after }) => before && after).filter(({ path }) => !undone.has(path));
  const relatives = new Relatives(frozen, edits, (file) => changed.has(file) || reported.has(file));
  return {
    ...claimOf(resolution),
    answers: [
      detector,
      stillInPlace(
        frozen,
        rewrites.filter(({ path }) => isInScope(path)),
        resolution,
      ),
      ...relatives.copies(isInScope),
      ...relatives.buildOutput(),
      ...relatives.templates(),
      ...skipped(coverage, isInScope),
    ],
  };
}
