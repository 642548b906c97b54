import { randomBytes } from 'node:crypto'
import { rmSync } from 'node:fs'
import { mkdtemp } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { DAY_SECONDS, MINUTE_MS } from '../../contract/common.ts'
import { reportError } from '../../server/host/cli-error.ts'
import { createFirstAdmin } from '../../server/services/people/first-admin.ts'
import { readSettings } from '../../server/startup/settings.ts'
import { startServer } from '../../server/startup/start.ts'
import { stopOnSignal } from '../stop-signal.ts'
import { HISTORY_DAYS, playHistory } from './history.ts'
import { SCENES } from './scenes.ts'
import { SESSIONS } from './sessions.ts'
import { ADMIN, SECOND, setStage } from './stage.ts'

const SESSIONS_APART_MS = 3 * MINUTE_MS

export async function demo({ port }: { port: string }): Promise<void> {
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
  const password = randomBytes(8).toString('hex')
  const { token } = await createFirstAdmin(ctx, { ...ADMIN, password })
  const stage = await setStage(url, token, password)
  const underWay: (() => Promise<void>)[] = []
  async function playPast(): Promise<void> {
    await playHistory(url, stage.admin, clock)
    for (const [index, begin] of SESSIONS.entries()) {
      clock.time = Date.now() - (SESSIONS.length - index) * SESSIONS_APART_MS
      underWay.push(await begin(stage))
    }
  }
  await playPast().catch((error: unknown) => {
    if (!ctx.stopping.aborted) throw error
  })
  if (ctx.stopping.aborted) return
  ctx.now = now
  console.log(`The demo is listening on ${ctx.publicUrl}
Sign in as ${ADMIN.email} with the password ${password}
For the second approval of the refund, use ${SECOND.email} with the same password in a private window.
The agents say here how they go on. They run no commands, and Ctrl+C deletes the data.\n`)
  const work = [...underWay.map((goOn) => goOn()), ...SCENES.map((scene) => scene(stage))]
  await Promise.all(work.map((each) => each.catch((error: unknown) => ctx.stopping.aborted || reportError(error))))
}
