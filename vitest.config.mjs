import { defineConfig } from 'vitest/config';

const tier = (name) => ({ extends: true, test: { name, include: [`tests/${name}/*.test.ts`] } });

export default defineConfig({
  test: {
    projects: ['unit', 'workflow', 'e2e'].map(tier),
    globalSetup: 'tests/support/shared-engine.ts',
    // Tests assert results, never speed: these only end one that hangs.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: 3,
    // Node runs the source itself, by stripping its types.
    server: { deps: { external: [/\/src\//] } },
  },
});
