// The tickets, trackers, specs and source headers of a spec-driven repository, each read when first asked for.
import fs from 'node:fs';
import path from 'node:path';
import { attempt, compareText, FixError, InputError } from '../../core/index.ts';
import { Snapshot } from '../../platform/files/snapshot.ts';
import { Tree } from '../../platform/files/tree.ts';
import { commitNamed, differingFrom, uncommittedFiles } from '../../platform/git/queries.ts';
import { Header, hasHeader } from './header.ts';
import { type Line, Page } from './page.ts';
import { type Row, Table } from './table.ts';
import { type Status, statusIn, TICKET_PATH, Ticket, taskIdsIn } from './ticket.ts';

export const ROOT_TRACKER = 'tasks/README.md';
export const PORTAL = 'specs/README.md';
export const trackerPath = (scope: string): string => `tasks/${scope}/README.md`;
export const isTracker = (file: string): boolean => /^tasks\/([^/]+\/)?README\.md$/.test(file);
export const isSpec = (file: string): boolean => /^specs\/.*\.spec\.md$/.test(file);
export const bare = (cell: string | undefined): string => cell?.replace(/\]\([^)]*\)|[[`*]/g, '').trim() ?? '';

/** A repository's files, on disk or as a plan would leave them. */
export interface Files {
  paths: readonly string[];
  /** Undefined for a file that is absent or cannot be read. */
  read(file: string): Buffer | undefined;
}

/** The same files with some replaced. Null takes one away. */
export function overlaid(files: Files, changes: ReadonlyMap<string, Buffer | null>): Files {
  return {
    paths: [...new Set([...files.paths, ...changes.keys()])].filter((file) => changes.get(file) !== null),
    read: (file) => (changes.has(file) ? (changes.get(file) ?? undefined) : files.read(file)),
  };
}

export interface Link {
  line: Line;
  written: string;
  /** Relative to the repository's root. */
  target: string;
}

/** A link often has a `../` too few, and still says which spec it means. */
export const fromRoot = (written: string): string => written.replace(/^[./]+/, '');

/** The links to other files. */
export function linksIn(page: Page, lines: readonly Line[] = page.prose): Link[] {
  return lines.flatMap((line) => {
    if (!line.text.includes('](')) return [];
    const matches = [...line.text.replace(/`[^`]*`/g, '').matchAll(/\]\((?![a-z][\w+.-]*:)([^()\s#]+)[^()]*\)/gi)];
    return matches.map((match) => {
      const written = match[1] as string;
      const folder = written.startsWith('/') ? '.' : path.posix.dirname(page.path);
      return { line, written, target: path.posix.join(folder, written.replaceAll('%20', ' ')).replace(/\/$/, '') };
    });
  });
}

interface Tracker {
  table: Table;
  byPath: Map<string, Row>;
  /** Rows that link to no ticket. */
  byId: Map<string, Row>;
}

export class SpecTree {
  readonly files: Files;
  readonly paths: readonly string[];
  readonly tickets: Ticket[];
  readonly byId: Map<string, Ticket[]>;
  readonly byScope: Map<string, Ticket[]>;
  private readonly known: Set<string>;
  private readonly pages = new Map<string, Page | null>();
  private readonly trackers = new Map<string, Tracker | null>();
  private targets?: Map<string, { ticket: Ticket }[]>;

  constructor(files: Files) {
    this.files = files;
    this.paths = files.paths.toSorted(compareText);
    this.known = new Set(this.paths);
    this.tickets = this.pagesWhere((file) => TICKET_PATH.test(file)).map((page) => new Ticket(page));
    this.byId = Map.groupBy(this.tickets, ({ id }) => id);
    this.byScope = Map.groupBy(this.tickets, ({ scope }) => scope);
  }

  has(file: string): boolean {
    return this.known.has(file);
  }

  page(file: string): Page | undefined {
    const read = (): Page | null => {
      const bytes = this.has(file) ? this.files.read(file) : undefined;
      return bytes ? new Page(file, bytes.toString()) : null;
    };
    return this.pages.getOrInsertComputed(file, read) ?? undefined;
  }

  pagesWhere(matches: (file: string) => boolean): Page[] {
    return this.paths.filter(matches).flatMap((file) => this.page(file) ?? []);
  }

  header(file: string): Header | undefined {
    const bytes = hasHeader(file) ? this.files.read(file) : undefined;
    return bytes && new Header(file, bytes);
  }

  private table(file: string, column: string, title?: RegExp): Table | undefined {
    const page = this.page(file);
    return page && Table.find(page, (title && page.section(title)?.lines) ?? page.lines, column);
  }

  get index(): Table | undefined {
    return this.table(ROOT_TRACKER, 'scope', /^Tracker Index/i);
  }

  get portal(): Table | undefined {
    return this.table(PORTAL, 'scope');
  }

  tracker(scope: string): Tracker | undefined {
    const read = (): Tracker | null => {
      const table = this.table(trackerPath(scope), 'task-id', /^Tracker$/i);
      if (!table) return null;
      const tracker: Tracker = { table, byPath: new Map(), byId: new Map() };
      for (const row of table.rows) {
        const link = linksIn(table.page, [row.line]).find(({ target }) => TICKET_PATH.test(target) && this.has(target));
        const [id] = taskIdsIn(table.cell(row, 'task-id')?.text ?? '');
        if (link) tracker.byPath.set(link.target, row);
        else if (id) tracker.byId.set(id, row);
      }
      return tracker;
    };
    return this.trackers.getOrInsertComputed(scope, read) ?? undefined;
  }

  rowOf(ticket: Ticket): Row | undefined {
    const tracker = this.tracker(ticket.scope);
    return tracker?.byPath.get(ticket.path) ?? tracker?.byId.get(ticket.id);
  }

  /** What the ticket's row says in a column. */
  tracked(ticket: Ticket, column: string): string | undefined {
    const table = this.tracker(ticket.scope)?.table;
    const row = this.rowOf(ticket);
    return row && !table?.isRagged(row) ? table?.cell(row, column)?.text : undefined;
  }

  /** The oldest template has no status, and leaves it to the tracker. */
  statusOf(ticket: Ticket): Status | undefined {
    return ticket.status ?? statusIn(this.tracked(ticket, 'status') ?? '');
  }

  /** Of two tickets with one id, a dependency means the one in the same scope. */
  dependenciesOf(ticket: Ticket): Ticket[] {
    return ticket.dependencies.flatMap((id) => {
      const all = this.byId.get(id) ?? [];
      const near = all.filter(({ scope }) => scope === ticket.scope);
      return near.length ? near : all;
    });
  }

  /** The tickets that list a file among their target files. */
  targeting(file: string): Ticket[] {
    this.targets ??= Map.groupBy(
      this.tickets.flatMap((ticket) => ticket.phases.flatMap(({ files }) => files.map((name) => ({ name, ticket })))),
      ({ name }) => name,
    );
    return [...new Set(this.targets.get(file)?.map(({ ticket }) => ticket))];
  }

  /** The specs that a ticket implements, a module's before its scope's. */
  specsOf(ticket: Ticket): string[] {
    const linked = linksIn(ticket.page, ticket.specReferences).map(({ written }) => fromRoot(written));
    const module = bare(ticket.field('module')?.value);
    const implied = [`${module}/${module}`, ticket.scope].map((name) => `specs/${ticket.scope}/${name}.spec.md`);
    const specs = [...new Set([...linked, ...implied])].filter((file) => isSpec(file) && this.has(file));
    return specs.sort((a, b) => b.split('/').length - a.split('/').length);
  }
}

/** The project's own files, each read at most once. */
export function filesOf(root: string): Files {
  const { entries } = new Snapshot(root);
  const tree = new Tree(root);
  const known = new Map<string, Buffer | null>();
  const load = (file: string): Buffer | null => {
    const state = attempt(() => tree.read(entries.get(file) === 'link' ? tree.contain(`${root}/${file}`) : file));
    return state instanceof FixError ? null : (state?.bytes ?? null);
  };
  return { paths: [...entries.keys()], read: (file) => known.getOrInsertComputed(file, () => load(file)) ?? undefined };
}

export function openSpecTree(root: string): SpecTree {
  const tree = fs.existsSync(`${root}/tasks`) ? new SpecTree(filesOf(root)) : undefined;
  if (tree?.tickets.length) return tree;
  throw new InputError(`${root} is not a spec-driven repository: it has no tasks/SCOPE/NAME.task-NN.md`);
}

/** The files that differ from a commit, new ones included. In a plain folder, none is known to. */
export function changedSince(root: string, revision?: string): Set<string> {
  if (revision === undefined) return uncommittedFiles(root);
  const commit = commitNamed(root, revision);
  if (!commit) throw new InputError(`${revision} is not a commit of ${root}`);
  return differingFrom(root, commit);
}
