// Builds dist/: npm run build -- [--if-needed] [--no-dashboard]
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { bundleCommand, bundleExports } from './build/bundles.mjs'
import { buildDashboard } from './build/dashboard.mjs'
import packEmptyDatabase from './build/empty-database.mjs'
import { step } from './build/step.mjs'
import bundleWorker from './build/worker.mjs'

process.chdir(join(import.meta.dirname, '..'))
const { values: flags } = parseArgs({
  options: { 'if-needed': { type: 'boolean' }, 'no-dashboard': { type: 'boolean' } },
})
const TOOLS = ['package.json', 'package-lock.json', 'tsconfig.json', 'scripts/build']
/** All of lib/ that the client and the dashboard may import. */
const SHARED = ['lib/contract', 'lib/core', 'lib/client', 'lib/runner/agents']
const force = !flags['if-needed']

await step({
  name: 'database client',
  inputs: ['package-lock.json', 'prisma/schema.prisma'],
  output: 'lib/server/db/prisma',
  run: () => import('./generate.mjs'),
})
await step({ name: 'command', inputs: [...TOOLS, 'lib'], output: 'dist/cli', force, run: bundleCommand })
await step({ name: 'schema checker', inputs: [...TOOLS, 'lib'], output: 'dist/worker', force, run: bundleWorker })
await packEmptyDatabase()
await step({ name: 'client', inputs: [...TOOLS, ...SHARED], output: 'dist/lib', run: bundleExports })
if (!flags['no-dashboard']) {
  const config = ['next.config.mjs', 'postcss.config.mjs', 'instrumentation-client.ts']
  const inputs = [...TOOLS, ...SHARED, ...config, 'app', 'components', 'public']
  await step({ name: 'dashboard', inputs, output: 'dist/dashboard', force, run: buildDashboard })
}
