// Calls of `remedy mcp`, through the SDK's client, while a small plan and a large one wait.
import fs from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { eslintReport, generate, write } from './edits.mjs';
import { BIN, inBench, seconds } from './support.mjs';

const rows = {};
for (const fileCount of [50, 5000]) {
  await inBench(async (bench) => {
    const root = bench.path('repo');
    const files = generate(root, fileCount, 20);
    write(files);
    bench.commit(root);
    fs.writeFileSync(bench.path('eslint.json'), eslintReport(files));
    const [plan] = JSON.parse(bench.remedy(root, 'run', bench.path('eslint.json'), '--json').stdout).plans;

    const client = new Client({ name: 'bench', version: '1' });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp'], cwd: root, env: bench.env }),
    );
    const fixes = [{ path: 'NOTICE', old: '', new: 'A notice\n', message: 'Add a notice' }];
    const calls = { status: {}, list_findings: {}, plan_diff: { plan }, history: {}, propose_fix: { fixes } };
    for (const [name, input] of Object.entries(calls)) {
      const started = performance.now();
      const { isError, content } = await client.callTool({ name, arguments: input });
      if (isError) throw new Error(`${name}: ${content[0].text}`);
      rows[name] = { ...rows[name], [`${20 * fileCount} fixes`]: seconds((performance.now() - started) / 1000) };
    }
    await client.close();
  });
}
console.table(rows);
