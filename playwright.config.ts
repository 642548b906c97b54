import { defineConfig } from '@playwright/test'
import { JOURNEYS } from './e2e/journeys.ts'

const journeys = new RegExp(JOURNEYS.join('|'))

// The specs drive the production build in dist/, which `npm test` makes first. Each worker has its own Beckon.
export default defineConfig({
  testDir: 'e2e',
  testMatch: '**/*.spec.ts',
  projects: [
    { name: 'journeys', grep: journeys },
    { name: 'slow', grepInvert: journeys },
  ],
  forbidOnly: Boolean(process.env.CI),
  // On a shared runner a stall can outlast a wait. A test that needed its second try is reported as flaky.
  retries: process.env.CI ? 1 : 0,
  workers: 2,
  reporter: 'list',
  // Generous, since they only bound a failure: no test waits for a time to pass.
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: { viewport: { width: 1280, height: 720 }, screenshot: 'only-on-failure' },
})
