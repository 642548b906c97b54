import { build } from 'esbuild'

/** The thread that checks schemas. A thread cannot load TypeScript, so vitest runs this first as well. */
export default async function bundleWorker() {
  const options = { bundle: true, platform: 'node', target: 'node20.19', logLevel: 'warning' }
  await build({ ...options, entryPoints: ['lib/server/services/check-worker.ts'], outfile: 'dist/worker/check.cjs' })
}
