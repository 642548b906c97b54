import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'

const resolve = { alias: { '@': fileURLToPath(new URL('.', import.meta.url)) } }

export default defineConfig({
  test: {
    maxWorkers: '100%',
    globalSetup: 'scripts/build/worker.mjs',
    projects: [
      {
        resolve,
        test: {
          name: 'unit',
          include: ['{lib,components}/**/*.test.{ts,tsx}'],
          exclude: ['**/*.db.test.ts'],
          testTimeout: 60_000,
        },
      },
      { resolve, test: { name: 'db', include: ['lib/**/*.db.test.ts'], testTimeout: 60_000, hookTimeout: 120_000 } },
    ],
  },
})
