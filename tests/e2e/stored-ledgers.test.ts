// What a release stored must open in every later one. RECORD_LEDGER=FILE saves what this one stores.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { approve, diff, history, list, reject, stop, undo, wait } from '../../src/index.ts';
import { Database } from '../../src/platform/ledger/database.ts';
import { ownHome, Repo, until } from '../support/repo.ts';
import { eslintReport } from '../support/reports.ts';

const FOLDER = path.join(import.meta.dirname, '../fixtures/ledgers');
const WORDS = ['landed', 'rejected', 'written', 'waiting'];
const textWith = (...fixed) => WORDS.map((word) => `${fixed.includes(word) ? word.toUpperCase() : word}\n`).join('');
const GATE = 'test ! -e ../hold || { touch ../held; sleep 600; }';

/** The ledger as SQL, with `<folder>` for the one that holds the repository and `<home>` for Remedy's. */
function dump({ home, outside }) {
  const database = new Database(path.join(home, 'ledger.db'));
  const rowsOf = (table) => {
    const columns = database.all(`PRAGMA table_info(${table})`).map(({ name }) => `quote("${name}")`);
    const rows = database.all(`SELECT ${columns.join(" || ', ' || ")} AS row FROM ${table}`);
    return rows.map(({ row }) => `INSERT INTO ${table} VALUES (${row});`);
  };
  const lines = database
    .all('SELECT type, name, sql FROM sqlite_schema WHERE sql IS NOT NULL')
    .flatMap(({ type, name, sql }) => [`${sql};`, ...(type === 'table' ? rowsOf(name) : [])]);
  lines.push(`PRAGMA user_version = ${database.one('PRAGMA user_version').user_version};\n`);
  return lines.join('\n').replaceAll(outside, '<folder>').replaceAll(home, '<home>');
}

test.runIf(process.env.RECORD_LEDGER)('records a ledger whose engine was stopped in a gate', async () => {
  const repo = new Repo({ 'a.txt': textWith() }, { home: ownHome() });
  const fixes = WORDS.map((word) => ['a.txt', word, word.toUpperCase(), { rule: word }]);
  await repo.plan(eslintReport(repo, fixes), '--gate', GATE);
  const { plans } = await reject(repo.project, { rules: ['rejected'], reason: 'out-of-scope' });
  const rest = await approve(repo.project, plans[0], { rules: ['landed'] });
  repo.write({ '../hold': '' });
  const { child } = repo.start(['approve', rest.plans[0], '--rule', 'written']);
  await until(() => fs.existsSync(repo.path('../held')));
  child.kill('SIGKILL');
  await stop(repo.project);
  expect(repo.read('a.txt')).toBe(textWith('landed', 'written'));
  fs.writeFileSync(process.env.RECORD_LEDGER, dump(repo));
});

test.each(fs.readdirSync(FOLDER))('%s opens whole: its journal, plan, decisions and history', async (file) => {
  const repo = new Repo({ 'a.txt': textWith('landed', 'written') }, { home: ownHome() });
  const database = new Database(path.join(repo.home, 'ledger.db'));
  const sql = fs.readFileSync(path.join(FOLDER, file), 'utf8');
  database.exec(
    `PRAGMA journal_mode = WAL; ${sql.replaceAll('<folder>', repo.outside).replaceAll('<home>', repo.home)}`,
  );
  database.close();
  const { project } = repo;

  const { plans, campaign } = await wait(project);
  expect(repo.read('a.txt')).toBe(textWith('landed'));
  expect(list(project).map(({ outcome }) => outcome)).toEqual(['applied', 'rejected', 'ready', 'ready']);
  expect(diff(project, plans[0])).toContain('+WAITING');
  expect((await history(project)).map(({ type }) => type)).toEqual(
    expect.arrayContaining(['found', 'rejected', 'approved', 'applied', 'rolled-back']),
  );
  expect((await approve(project, plans[0])).result).toBe('landed');
  expect(repo.read('a.txt')).toBe(textWith('landed', 'written', 'waiting'));
  await undo(project, { campaign });
  expect(repo.read('a.txt')).toBe(textWith());
});
