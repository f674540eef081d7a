import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { expect, test } from 'vitest';
import { WORKFLOW_BUNDLE } from '../../src/platform/process/installation.ts';
import * as workflows from '../../workflows/index.ts';

Runtime.install({ logger: new DefaultLogger('ERROR'), telemetryOptions: { logging: { filter: 'off' } } });

const FOLDER = path.join(import.meta.dirname, '../fixtures/histories');
const recorded = fs
  .readdirSync(FOLDER, { recursive: true })
  .filter((file) => file.endsWith('.gz'))
  .map((file) => ({ file, text: gunzipSync(fs.readFileSync(path.join(FOLDER, file))).toString() }));

async function faultsIn(histories) {
  const options = { workflowBundle: { codePath: WORKFLOW_BUNDLE } };
  const faults = [];
  for await (const { workflowId, error } of Worker.runReplayHistories(options, histories))
    if (error) faults.push(`${workflowId}: ${error.name}: ${error.message}`);
  return faults;
}

// A failure here means that a change would break running campaigns. docs/maintaining.md says what to do.
test("today's workflows replay every recorded history", async () => {
  const covered = new Set(recorded.map(({ file }) => path.basename(file).split('-')[0]));
  expect([...covered].sort()).toEqual(Object.keys(workflows).sort());
  expect(await faultsIn(recorded.map(({ text }) => JSON.parse(text)))).toEqual([]);
});

test('a history with another step does not replay', async () => {
  const { text } = recorded.find((each) => each.text.includes('"swapFiles"'));
  const changed = JSON.parse(text.replace('"swapFiles"', '"runGates"'));
  expect(await faultsIn([changed])).toEqual([expect.stringContaining('DeterminismViolationError')]);
});
