import { once } from 'node:events'
import { type IncomingMessage, request } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { CliError } from '../../server/host/cli-error.ts'
import { beckonHome } from '../../server/host/home.ts'
import { type DirectoryLock, dialHolder, lockDirectory } from '../../server/startup/directory-lock.ts'

/** What the background server says of itself, to those who can open Beckon's home. */
export interface Running {
  pid: number
  url: string
  publicUrl: string
  version: string
  /** When asked for, and while it has no admin. */
  setupLink?: string | null
}

const LOCK_WAIT_MS = 60_000

const runFolder = (): string => join(beckonHome(), 'run')

/** Null when another process is the background server. */
export const claimBackground = (): Promise<DirectoryLock | null> => lockDirectory(runFolder())

export async function isBackgroundAlive(): Promise<boolean> {
  return Boolean((await dialHolder(runFolder()))?.destroy())
}

/** Null when there is none. One that is starting answers once it serves. */
export async function askBackground(path: '/' | '/setup' = '/'): Promise<Running | null> {
  const socket = await dialHolder(runFolder())
  if (!socket) return null
  const sent = request({ createConnection: () => socket, path, signal: AbortSignal.timeout(LOCK_WAIT_MS) }).end()
  const [reply]: IncomingMessage[] = await once(sent, 'response').catch((error: Error) => {
    if (error.name === 'AbortError') throw new CliError('The Beckon in the background does not answer.')
    return []
  })
  return reply ? (json(reply) as Promise<Running>) : null
}

/** Runs `work` while no other process changes the connections or the runners' settings. */
export async function exclusively<T>(work: () => Promise<T>): Promise<T> {
  for (const end = Date.now() + LOCK_WAIT_MS; Date.now() < end; await sleep(50)) {
    const lock = await lockDirectory(join(beckonHome(), 'connecting'))
    if (lock) return work().finally(lock.release)
  }
  throw new CliError('Another "beckon connect" has not finished. Try again when it has.')
}
