import { defineConfig } from '@playwright/test'

// Apart from the other specs, because it needs the npm registry and builds the whole project again.
export default defineConfig({
  testMatch: '*.check.ts',
  outputDir: '../../test-results/package',
  reporter: 'list',
  timeout: 1_200_000,
  expect: { timeout: 20_000 },
})
