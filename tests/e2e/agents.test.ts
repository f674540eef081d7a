import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { describe, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { AgentHandoffV1Schema } from '../../src/core/model/handoff.ts';
import { handoff, handoffIndex } from '../../src/index.ts';
import { BIN, Repo } from '../support/repo.ts';

const name = (length) => z.string().min(1).max(length);

/** A consumer from before caveats. It shares no code with the product's schema. */
const Legacy = z.strictObject({
  type: z.literal('agent-handoff'),
  schemaVersion: z.literal(1).optional(),
  source: name(512),
  target: z.strictObject({
    type: z.enum(['package', 'area', 'module', 'document']),
    id: name(256),
    path: name(512).optional(),
  }),
  startHere: name(512),
  readBeforeEditing: z.array(name(512)).max(64),
  editRoots: z.array(name(512)).max(32),
  checks: z.array(name(256)).max(32),
  notes: z.array(name(1024)).max(16),
  humanDoc: name(512).nullable().optional(),
  related: z
    .array(
      z.strictObject({
        id: name(256),
        path: name(512),
        direction: z.enum(['imports', 'imported-by']),
        strength: z.int().min(1),
        evidence: z.array(name(512)).max(8),
      }),
    )
    .max(16)
    .optional(),
});

const FILES = {
  'AGENTS.md': '# Rules\n',
  'README.md': '# Shop\n',
  'pnpm-lock.yaml': '',
  'package.json': '{"scripts": {"lint": "eslint .", "test": "pnpm -r test"}}',
  'remedy.config.json': '{"gates": ["! grep -rn BROKEN app"], "protected": ["cart/vendored.ts"]}',
  'cart/package.json': '{"name": "@shop/cart", "scripts": {"test": "vitest", "dev": "vite"}}',
  'cart/AGENTS.md': '# Cart rules\n',
  'cart/README.md': '[design](design.md)\n',
  'cart/total.ts': "import { round } from '../money/round.js';\nexport const total = round(1);\n",
  'cart/vendored.ts': '',
  'money/round.ts': 'export const round = Math.round;\n',
  'app/main.ts': "import { total } from '@shop/cart';\nconsole.log(total);\n",
  'docs/checkout.md': 'See `cart/total.ts`.\n',
  'docs/archive/old.md': 'See `cart/total.ts`.\n',
};

describe('handoffs', () => {
  test('are computed from the repository, in the legacy fields alone', async () => {
    const repo = new Repo(FILES);
    expect(Legacy.parse((await repo.remedy('handoff', 'cart')).json)).toMatchObject({
      target: { type: 'package', id: '@shop/cart', path: 'cart' },
      startHere: 'cart/AGENTS.md',
      readBeforeEditing: ['cart/AGENTS.md', 'AGENTS.md', 'cart/README.md', 'README.md', 'docs/checkout.md'],
      editRoots: ['cart'],
      checks: ['! grep -rn BROKEN app', 'pnpm run lint', "cd 'cart' && pnpm run test", 'remedy audit'],
      related: [
        { path: 'app', direction: 'imported-by', evidence: ['app/main.ts'] },
        { path: 'money', direction: 'imports', evidence: ['cart/total.ts'] },
      ],
      notes: ['Do not edit: The settings protect cart/vendored.ts.'],
    });
    const { handoffs } = handoffIndex(repo.project);
    expect(Object.values(handoffs).map((each) => Legacy.parse(each).target.path)).toEqual([
      '.',
      'app',
      'cart',
      'docs',
      'money',
    ]);
    expect(handoff(repo.project, 'cart/vendored.ts').editRoots).toEqual([]);
    expect(() => handoff(repo.project, 'nowhere')).toThrow('not a file or folder');
    expect(() => handoff(repo.project, '..')).toThrow('outside the repository');
  });

  test('the new reader takes old handoffs and caveats; the old one would refuse caveats', () => {
    const repo = new Repo(FILES);
    const { schemaVersion: _, ...old } = Legacy.parse(handoff(repo.project, 'cart'));
    expect(AgentHandoffV1Schema.parse(old)).toEqual({ ...old, schemaVersion: 1 });
    const { cart, money } = handoffIndex(repo.project, { caveats: true }).handoffs;
    expect(AgentHandoffV1Schema.parse(JSON.parse(JSON.stringify(cart)))).toEqual(cart);
    expect(Legacy.safeParse(cart).success).toBe(false);
    expect(cart.caveats.pendingFindings).toEqual([{ id: expect.any(String), status: 'conflict', routing: 'proposed' }]);
    expect(cart.caveats.analyzed[0].revision).toBe(repo.git('rev-parse', 'HEAD').trim());
    expect(money.caveats).toMatchObject({ pendingFindings: [], coverage: [{ status: 'not-analyzed' }, {}] });
  });

  test('overflow is stated', () => {
    const page = (n) => [`docs/${n}.md`, `\`docs/a.ts\` [x](gone${n}.md) [y](/route)\n`];
    const repo = new Repo({ 'docs/a.ts': '', ...Object.fromEntries(Array.from({ length: 70 }, (_, n) => page(n))) });
    const { notes, caveats } = AgentHandoffV1Schema.parse(handoff(repo.project, 'docs', { caveats: true }));
    expect(notes[0]).toContain('readBeforeEditing lists 64 of 70');
    expect(caveats.coverage.slice(0, 2).map(({ reason }) => reason)).toEqual([
      'coverage leaves out 42 more entries',
      'pendingFindings leaves out 38 more findings',
    ]);
  });
});

async function connect(repo, capabilities = {}) {
  const client = new Client({ name: 'test', version: '1' }, { capabilities });
  const server = {
    command: process.execPath,
    args: [BIN, 'mcp'],
    cwd: repo.path('app'),
    env: repo.env,
    stderr: 'ignore',
  };
  await client.connect(new StdioClientTransport(server));
  onTestFinished(() => client.close());
  const call = async (tool, input = {}) => {
    const { isError, content } = await client.callTool({ name: tool, arguments: input });
    if (isError) throw new Error(content[0].text);
    return JSON.parse(content[0].text);
  };
  return { client, call };
}

describe('remedy mcp', () => {
  test('an agent proposes and reads; only a person decides', async () => {
    const sweep = { every: '1d', changedSince: 'main', paths: ['docs'] };
    const settings = JSON.stringify({ ...JSON.parse(FILES['remedy.config.json']), ...sweep });
    const repo = new Repo({ ...FILES, 'remedy.config.json': settings });
    const { client, call } = await connect(repo);
    expect((await client.listTools()).tools.map((tool) => tool.name)).toEqual([
      ...['list_findings', 'propose_fix', 'plan_diff', 'status', 'history', 'why_vetoed', 'audit_docs', 'handoff'],
    ]);
    await expect(call('status')).rejects.toThrow('no campaign yet');
    await expect(call('list_findings', { outcome: 'ready' })).rejects.toThrow('outcome');

    const before = repo.snapshot();
    const fixes = [
      { path: 'app/main.ts', old: 'log(total)', new: 'log(BROKEN)' },
      { path: 'money/round.ts', old: 'Math.round', new: 'Math.floor' },
      { path: 'remedy.config.json', old: 'BROKEN', new: 'NOTHING' },
    ];
    expect((await call('propose_fix', { fixes })).plans).toEqual([]);
    const { plans, findings } = await call('propose_fix', { fixes, independent: true });
    expect(findings.map(({ outcome }) => outcome)).toEqual(['ready', 'ready', 'refused']);
    expect((await call('plan_diff', { plan: plans[0] })).diff).toContain('+export const round = Math.floor;');
    expect(await call('status')).toMatchObject({ state: 'waiting', plans });
    expect(repo.snapshot()).toEqual(before);

    await repo.remedy('approve', plans[0]);
    expect(await call('list_findings', { limit: 2 })).toMatchObject({
      findings: [{ outcome: 'vetoed' }, { outcome: 'applied' }],
      total: 3,
      nextOffset: 2,
    });
    const veto = await call('why_vetoed', { id: findings[0].findingId });
    expect(veto).toMatchObject({ vetoed: true, reason: expect.stringContaining('app/main.ts:2:console.log(BROKEN)') });
    expect((await call('history', { id: findings[1].findingId })).events.map(({ type }) => type)).toContain('approved');
    expect((await call('audit_docs')).findings).toMatchObject([{ message: 'cart/design.md does not exist' }]);
  });

  test('caveats reach only a client that asks or declares support', async () => {
    const repo = new Repo(FILES);
    const [old, modern] = await Promise.all([
      connect(repo),
      connect(repo, { experimental: { 'remedy/handoff-caveats': {} } }),
    ]);
    const { handoffs } = await old.call('handoff');
    for (const each of [await old.call('handoff', { path: 'cart' }), ...Object.values(handoffs)]) Legacy.parse(each);
    expect((await old.call('handoff', { path: 'cart', caveats: true })).caveats.pendingFindings).toHaveLength(1);
    expect((await modern.call('handoff')).handoffs.cart.caveats.pendingFindings).toHaveLength(1);
  });
});
