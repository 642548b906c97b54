import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'

/** A file that calls `vi.mock` needs a process of its own. The others share one, and so load the server only once. */
const MOCKING = ['lib/server/db/embedded/durability.db.test.ts']

const project = (name: string, include: string[], exclude: string[], isolate = false) => ({
  resolve: { alias: { '@': fileURLToPath(new URL('.', import.meta.url)) } },
  test: {
    name,
    include,
    exclude,
    isolate,
    setupFiles: 'lib/server/testing/restore-globals.ts',
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
})

export default defineConfig({
  test: {
    maxWorkers: '100%',
    globalSetup: ['scripts/build/worker.mjs', 'scripts/build/empty-database.mjs'],
    projects: [
      // Projects run in the order of their names, and the longest file should not be left until last.
      project('alone', MOCKING, [], true),
      project('unit', ['{lib,components}/**/*.test.{ts,tsx}'], ['**/*.db.test.ts']),
      project('db', ['lib/**/*.db.test.ts'], MOCKING),
    ],
  },
})
