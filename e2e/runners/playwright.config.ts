import { defineConfig } from '@playwright/test'

// Apart from the other specs, because it needs the real coding agents, and their sandboxes.
export default defineConfig({
  testMatch: '*.check.ts',
  outputDir: '../../test-results/runners',
  forbidOnly: Boolean(process.env.CI),
  retries: process.env.CI ? 1 : 0,
  workers: 2,
  reporter: 'list',
  timeout: 300_000,
  expect: { timeout: 30_000 },
})
