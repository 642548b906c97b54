import { rmSync } from 'node:fs'
import manifest from '../../../package.json' with { type: 'json' }
import { readSaved, startingFile } from '../../runner/local/saved.ts'
import { stopOnSignal } from '../stop-signal.ts'
import { askBackground, claimBackground, type Running } from './lock.ts'

/** `beckon serve`, but only ever one of it, which `up`, `down` and `status` can find. */
export async function serveInBackground(): Promise<void> {
  const lock = await claimBackground()
  if (lock && !readSaved()?.stopped) {
    const { readSettings } = await import('../../server/startup/settings.ts')
    const { startServer } = await import('../../server/startup/start.ts')
    const { createSetupLink } = await import('../../server/services/people/first-admin.ts')
    const { url, ctx, close } = await startServer(readSettings())
    stopOnSignal(close)
    const running: Running = { pid: process.pid, url, publicUrl: ctx.publicUrl, version: manifest.version }
    lock.answerWith(async (request, response) => {
      const setupLink = request.url === '/setup' ? await createSetupLink(ctx).catch(() => null) : undefined
      response.setHeader('connection', 'close').end(JSON.stringify({ ...running, setupLink }))
    })
    console.log(`Beckon is listening on ${url}`)
  } else await (lock ? lock.release() : askBackground())
  rmSync(startingFile(), { force: true })
}
