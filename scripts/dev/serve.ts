// What `npm run dev` starts again after each edit of a file that it imports.
import bundleWorker from '../build/worker.mjs'

await bundleWorker()
await import('../../lib/cli/main.ts')
