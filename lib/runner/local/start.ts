import { closeSync, openSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import type { Connection, Transport } from '../../client/transport.ts'
import { beckonHome } from '../../server/host/home.ts'
import { attempt } from '../facts/real-path.ts'
import { ownCommand } from '../own-command.ts'
import { byNodeHttp } from '../transport.ts'
import { logFile, type Saved, savedAt, startingFile } from './saved.ts'

/** Inside the minute that a runner gives its hook beyond the wait for a person. */
const WAKE_MS = 40_000
/** After a restart of the machine, the id in the file may be another program's. */
const STALE_MS = 120_000
const CLAIM_MS = 5000
const MAX_LOG_BYTES = 5_000_000

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms))

function isStarting(): boolean {
  const read = (): boolean => {
    const { mtimeMs } = statSync(startingFile())
    const [age, pid] = [Date.now() - mtimeMs, Number(readFileSync(startingFile(), 'utf8'))]
    if (age > process.getBuiltinModule('node:os').uptime() * 1000) return false
    return pid ? age < STALE_MS && process.kill(pid, 0) : age < CLAIM_MS
  }
  return attempt(read) ?? false
}

/** Starts the server, unless another process is about to. Should two ever do so, the server's own lock ends one. */
function spawnOnce({ env }: Saved): void {
  const claim = (): number | null => attempt(() => openSync(startingFile(), 'wx', 0o600))
  let claimed = claim()
  if (claimed === null && !isStarting()) {
    rmSync(startingFile(), { force: true })
    claimed = claim()
  }
  if (claimed === null) return
  if ((statSync(logFile(), { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES)
    renameSync(logFile(), `${logFile()}.1`)
  const log = openSync(logFile(), 'a', 0o600)
  const child = process.getBuiltinModule('node:child_process').spawn(process.execPath, [ownCommand(), 'background'], {
    cwd: beckonHome(),
    env: { ...env, BECKON_HOME: beckonHome() } as never,
    stdio: ['ignore', log, log],
    detached: true,
    windowsHide: true,
  })
  child.on('error', () => {}).unref()
  writeFileSync(claimed, String(child.pid ?? ''))
  for (const each of [claimed, log]) closeSync(each)
}

async function untilStarted(ms: number): Promise<void> {
  for (const end = Date.now() + ms; isStarting(); await sleep(50))
    if (Date.now() > end) throw new Error(`Beckon is still starting. Try again, or see ${logFile()}.`)
  // A server that came up has taken the file away.
  if (!statSync(startingFile(), { throwIfNoEntry: false })) return
  const said = attempt(() => readFileSync(logFile(), 'utf8').trimEnd().split('\n').at(-1))
  throw new Error(`Beckon did not start. ${/^beckon: (.*)/.exec(said ?? '')?.[1] ?? `See ${logFile()}.`}`)
}

/** Starts the saved Beckon with nothing of this process's environment or folder, and waits until it serves. */
export function startSaved(saved: Saved, ms: number): Promise<void> {
  spawnOnce(saved)
  return untilStarted(ms)
}

/** After a call to `url` failed with `cause`: whether the local Beckon has now been started, so that a retry may work. */
export async function wake(url: string, cause: unknown): Promise<boolean> {
  const saved = savedAt(url)
  if (!saved) return false
  if (saved.stopped) throw new Error('Beckon was stopped with "beckon down". The user can start it with "beckon up".')
  if (/^(?:ECONNREFUSED|ECONNRESET|EPIPE)$/.test(Object(cause).code)) await startSaved(saved, WAKE_MS)
  else if (isStarting()) await untilStarted(WAKE_MS)
  else return false
  return true
}

/** The same connection, whose calls start the local Beckon when they find it stopped. */
export function waking({ transport: send = byNodeHttp(), ...connection }: Connection): Connection {
  const transport: Transport = (url, request) =>
    send(url, request).catch(async (cause) =>
      cause.code === 'ECONNREFUSED' && (await wake(connection.url, cause)) ? send(url, request) : Promise.reject(cause),
    )
  return { ...connection, transport }
}
