import { expect, test } from 'vitest';
import { Harness } from '../faults/harness.ts';
import { ownHome } from '../support/repo.ts';

// `npm run kills` asks for 1,000.
const KILLS = Number(process.env.KILLS ?? 8);
const SEED = Number(process.env.SEED ?? 1);
const LANES = KILLS >= 100 ? 2 : 1;

test(`${KILLS} kills leave no damaged file, lost decision, stuck campaign or orphan`, {
  timeout: 180_000 + KILLS * 30_000,
}, async () => {
  const lanes = Array.from({ length: LANES }, (_, lane) => new Harness(ownHome(), SEED + lane, KILLS / LANES).run());
  const tallies = await Promise.all(lanes);

  expect(tallies.reduce((sum, { kills }) => sum + kills, 0)).toBeGreaterThanOrEqual(KILLS);
  const waits = tallies.flatMap(({ resumeMs }) => resumeMs).sort((a, b) => a - b);
  for (const { resumeMs: _resumeMs, ...tally } of tallies) console.log(JSON.stringify(tally));
  console.log(`Work resumed after ${waits[waits.length >> 1]} ms at the median and ${waits.at(-1)} ms at most`);
});
