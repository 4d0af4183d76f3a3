import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  test: {
    // Most tests wait on a process of their own, so no core is kept spare.
    maxWorkers: '100%',
    include: [mode === 'long' ? 'test/long/**/*.test.ts' : 'test/**/*.test.ts'],
    exclude: mode === 'long' ? [] : ['test/long/**'],
    setupFiles: ['test/support/isolate.ts'],
    testTimeout: mode === 'long' ? 600_000 : 60_000,
    hookTimeout: mode === 'long' ? 600_000 : 60_000,
  },
}));
