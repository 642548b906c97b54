import { execFileSync } from 'node:child_process'
import { createRequire } from 'node:module'

// Generating needs no schema engine, but the CLI would try to download one unless it is told of some file.
execFileSync(process.execPath, [createRequire(import.meta.url).resolve('prisma/build/index.js'), 'generate'], {
  stdio: 'inherit',
  env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: '1' },
})
