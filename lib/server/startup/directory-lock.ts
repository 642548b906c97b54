import { createHash, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { chmod, mkdir, mkdtemp, readdir, realpath, rm, symlink } from 'node:fs/promises'
import { createServer, type RequestListener } from 'node:http'
import { connect, type Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { holdRequests } from './listen.ts'

// The lock is a listening socket. The system closes it however its process ends, so there is no stale lock to wait
// out and no process id to mistake. It is also the way for the directory's owner to reach the process that holds it.

export interface DirectoryLock {
  /** Answers HTTP from those who can open the directory. Until then they wait. */
  answerWith(listener: RequestListener): void
  release(): Promise<void>
}

/** A socket's whole path must fit in 104 bytes. */
const MAX_FOLDER_BYTES = 85
const ATTEMPTS = 5

const socketFolder = (directory: string): string => join(directory, 'lock')

async function withShortPath<T>(folder: string, use: (path: string) => Promise<T>): Promise<T> {
  if (Buffer.byteLength(folder) <= MAX_FOLDER_BYTES) return use(folder)
  const temporary = await mkdtemp(join(tmpdir(), 'beckon-'))
  await symlink(folder, join(temporary, 'l'))
  return use(join(temporary, 'l')).finally(() => rm(temporary, { recursive: true }))
}

/** Null when nobody listens there any more. */
async function dial(path: string): Promise<Socket | null> {
  const socket = connect(path)
  try {
    await once(socket, 'connect')
    return socket
  } catch (error) {
    if (['ECONNREFUSED', 'ECONNRESET', 'ENOENT'].includes((error as NodeJS.ErrnoException).code ?? '')) return null
    throw error
  }
}

async function dialOthers(folder: string, ownName?: string): Promise<Socket | null> {
  for (const name of await readdir(folder)) {
    const socket = name === ownName ? null : await dial(join(folder, name))
    if (socket) return socket
  }
  return null
}

async function listenAt(path: string): Promise<DirectoryLock> {
  const server = createServer({ requestTimeout: 0 }).listen(path)
  const answerWith = holdRequests(server)
  await once(server, 'listening')
  return { answerWith, release: async () => server.close().closeAllConnections() }
}

/** Each contender listens under a name of its own and only then looks for others, so two can never both win. */
async function contend(folder: string): Promise<DirectoryLock | null> {
  const name = `${randomBytes(6).toString('hex')}.sock`
  const lock = await listenAt(join(folder, name))
  const rival = await dialOthers(folder, name)
  if (rival) {
    rival.destroy()
    await lock.release()
    return null
  }
  for (const dead of await readdir(folder)) if (dead !== name) await removeIfDead(join(folder, dead))
  return lock
}

async function removeIfDead(path: string): Promise<void> {
  const socket = await dial(path)
  if (socket) socket.destroy()
  else await rm(path, { force: true })
}

/** Windows has named pipes in place of socket files, and lets only one process make a given name. */
async function pipeName(directory: string): Promise<string> {
  const digest = createHash('sha256').update(await realpath(directory))
  return `\\\\.\\pipe\\beckon-${digest.digest('hex')}`
}

/** Makes the directory if need be, for its owner alone. Null when another process holds it. */
export async function lockDirectory(directory: string): Promise<DirectoryLock | null> {
  const folder = socketFolder(directory)
  await mkdir(folder, { recursive: true, mode: 0o700 })
  await chmod(folder, 0o700)
  if (process.platform === 'win32') return listenAt(await pipeName(directory)).catch(() => null)
  for (let attempt = 1; ; attempt += 1) {
    const lock = await withShortPath(folder, contend)
    if (lock || attempt === ATTEMPTS) return lock
    // Two that start together may both step back.
    await sleep(Math.random() * 50)
  }
}

/** A connection to the process that holds the directory, or null when none does. */
export async function dialHolder(directory: string): Promise<Socket | null> {
  try {
    if (process.platform === 'win32') return await dial(await pipeName(directory))
    return await withShortPath(socketFolder(directory), (folder) => dialOthers(folder))
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return null
    throw error
  }
}
