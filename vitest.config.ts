import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  test: {
    // Most tests wait on a process of their own, so no core is kept spare.
    maxWorkers: '100%',
    include: [mode === 'long' ? 'test/long/**/*.test.ts' : 'test/**/*.test.ts'],
    exclude: mode === 'long' ? [] : ['test/long/**'],
    setupFiles: ['test/support/isolate.ts'],
    // The default of one second is less than a busy machine needs. A condition that holds costs no wait.
    expect: { poll: { timeout: 30_000 } },
    testTimeout: mode === 'long' ? 600_000 : 60_000,
    hookTimeout: mode === 'long' ? 600_000 : 60_000,
  },
}));
