import { rmSync } from 'node:fs'
import { mkdtemp } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Command } from 'commander'
import { DAY_SECONDS } from '../../contract/common.ts'
import { reportError } from '../../server/host/cli-error.ts'
import { stopOnSignal } from '../stop-signal.ts'
import { oneLine } from '../table.ts'

async function demo({ port }: { port: string }): Promise<void> {
  const { readSettings } = await import('../../server/startup/settings.ts')
  const { startServer } = await import('../../server/startup/start.ts')
  const { createFirstAdmin } = await import('../../server/services/people/first-admin.ts')
  const { ADMIN, SECOND, newPassword, setStage } = await import('../demo/stage.ts')
  const { HISTORY_DAYS, playHistory } = await import('../demo/history.ts')
  const { SCENES } = await import('../demo/scenes.ts')

  const dataDir = await mkdtemp(join(tmpdir(), 'beckon-demo-'))
  process.on('exit', () => rmSync(dataDir, { recursive: true, force: true }))
  // Not the real environment, whose DATABASE_URL may name data that matters.
  const { url, ctx, close } = await startServer(
    readSettings({ port, dataDir }, { NODE_ENV: 'production', BECKON_BACKUP_MINUTES: '0' }),
    () => console.log('Making a throw-away database. This takes some seconds.'),
  )
  stopOnSignal(close)

  // The server's clock is set back while the team is made and its past is played.
  const clock = { time: Date.now() - HISTORY_DAYS * DAY_SECONDS * 1000 }
  const { now } = ctx
  ctx.now = () => new Date(clock.time)
  const password = newPassword()
  const { token } = await createFirstAdmin(ctx, { ...ADMIN, password })
  const stage = await setStage(url, token, password, (line) => console.log(oneLine(line)))
  await playHistory(url, stage.admin, clock).catch((error: unknown) => {
    if (!ctx.stopping.aborted) throw error
  })
  if (ctx.stopping.aborted) return
  ctx.now = now
  console.log(`The demo is listening on ${url}
Sign in as ${ADMIN.email} with the password ${password}
For the second approval of the refund, use ${SECOND.email} with the same password in a private window.
The agents say here how they go on. They run no commands, and Ctrl+C deletes the data.\n`)
  await Promise.all(
    SCENES.map((scene) => scene(stage).catch((error: unknown) => ctx.stopping.aborted || reportError(error))),
  )
  console.log('Every agent has finished. See Grants, Receipts, Audit and Insights for what they left behind.')
}

export function addDemo(program: Command): void {
  program
    .command('demo')
    .description('Serve throw-away data, with scripted agents that ask and go on with your answers')
    .option('--port <port>', 'the port to listen on; 0 takes a free one', '4681')
    .action(demo)
}
