// With RECORD_HISTORIES=FOLDER, a test run leaves there the fewest histories that show everything its workflows did.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { Client, Connection } from '@temporalio/client';
import { historyToJSON } from '@temporalio/common/proto-utils';
import { START_OPTIONS } from '../../src/core/model/temporal.ts';
import { startDevServer } from '../../src/engine/dev-server.ts';
import { findServerBinary } from '../../src/engine/server-binary.ts';

const LARGEST_HISTORY_BYTES = 200_000;

async function historiesIn(home) {
  await using server = await startDevServer(findServerBinary(process.env), home);
  await server.listening;
  const connection = await Connection.connect({ address: server.address });
  try {
    const { workflow } = new Client({ connection });
    const histories = [];
    for await (const { workflowId, runId, type, memo } of workflow.list()) {
      // The upgrade test leaves runs of an earlier version, which are never replayed.
      if (memo?.remedyWorkflows !== START_OPTIONS.memo.remedyWorkflows) continue;
      // Some tests start workflows by hand, under other names.
      if (!new RegExp(`^${type}/\\w`).test(workflowId)) continue;
      const handle = workflow.getHandle(workflowId, runId);
      if ((await handle.describe()).historySize <= LARGEST_HISTORY_BYTES)
        histories.push({ workflowId, history: await handle.fetchHistory() });
    }
    return histories;
  } finally {
    await connection.close();
  }
}

/** Each pair of steps that follow each other. */
function turnsOf({ history: { events } }) {
  const { name } = events[0].workflowExecutionStartedEventAttributes.workflowType;
  const steps = events
    .map((event) => event.activityTaskScheduledEventAttributes?.activityType.name ?? event.attributes)
    .filter((step) => !/^(workflowTask|activityTask(Started|Completed)|upsert)/.test(step));
  return { name, turns: new Set(steps.map((step, index) => `${name} ${steps[index - 1]} ${step}`)) };
}

/** Without what tells of the machine that made it. */
const anonymous = (history) =>
  JSON.stringify(JSON.parse(historyToJSON(history)), (key, value) => {
    if (key === 'stackTrace' || /identity$/i.test(key)) return undefined;
    return typeof value === 'string' ? value.replaceAll(`@${os.hostname()}`, '@host') : value;
  });

export async function recordHistories(testFolder, target) {
  const homes = fs.readdirSync(testFolder).map((name) => path.join(testFolder, name));
  const all = [];
  for (const home of homes.filter((each) => fs.existsSync(path.join(each, 'temporal.db'))))
    for (const each of await historiesIn(home)) all.push({ ...each, ...turnsOf(each) });

  fs.mkdirSync(target, { recursive: true });
  for (let count = 1; ; count++) {
    const [{ name, turns, workflowId, history }] = all.sort((a, b) => b.turns.size - a.turns.size);
    if (!turns.size) return;
    const text = `{"workflowId":${JSON.stringify(workflowId)},"history":${anonymous(history)}}`;
    fs.writeFileSync(path.join(target, `${name}-${count}.json.gz`), gzipSync(text, { level: 9 }));
    for (const turn of [...turns]) for (const other of all) other.turns.delete(turn);
  }
}
