import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    exclude: ['tests/fixtures/**'],
    globalSetup: 'tests/support/shared-engine.ts',
    // Tests assert results, never speed: these only end one that hangs.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: 3,
    // Node runs the source itself, by stripping its types.
    server: { deps: { external: [/\/src\//] } },
  },
});
