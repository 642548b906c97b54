import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { type IncomingMessage, type RequestListener, request } from 'node:http'
import type { Socket } from 'node:net'
import type { Readable } from 'node:stream'
import { json, text } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import type { PasskeyCode } from '../../contract/passkeys.ts'
import type { Context } from '../context.ts'
import { dumpDatabase } from '../db/backup/dump.ts'
import { openDatabase } from '../db/database.ts'
import { appliedMigrations } from '../db/migrate.ts'
import { createLog } from '../log.ts'
import { resetPasskeys } from '../services/people/passkey-codes.ts'
import { createResetLink } from '../services/people/passwords.ts'
import { type Confirmed, confirmAsOperator } from '../services/people/unconfirmed.ts'
import { StartupError } from '../startup-error.ts'
import { dialHolder } from './directory-lock.ts'
import type { Settings } from './settings.ts'
import { claimLocation, embeddedDirectory, withStorage } from './storage.ts'

// What the host's operator can do whether or not Beckon is running. Only one process can open the embedded
// database, so a running server does it for them, asked through the socket that locks its data directory.

export function operatorListener(ctx: Context): RequestListener {
  return async ({ url = '' }, response) => {
    const { pathname, searchParams } = new URL(url, 'http://operator')
    try {
      if (pathname === '/backup') await pipeline(dumpDatabase(ctx.database, ctx.now()), response)
      else if (pathname === '/reset-link') response.end(await createResetLink(ctx, searchParams.get('email') ?? ''))
      else if (pathname === '/reset-passkeys')
        response.end(JSON.stringify(await resetPasskeys(ctx, searchParams.get('email') ?? '')))
      else if (pathname === '/confirm')
        response.end(JSON.stringify(await confirmAsOperator(ctx, searchParams.getAll('name'))))
      else response.writeHead(404).end('The running Beckon is of another version. Restart it.')
    } catch (error) {
      if (response.destroyed) ctx.log.warn({ err: error }, 'A backup was cut off.')
      else response.writeHead(400).end((error as Error).message)
    }
  }
}

/** Null when this process should open the database itself. */
async function askRunningServer({ databaseUrl, dataDir }: Settings, path: string): Promise<Readable | null> {
  if (databaseUrl) return null
  const socket: Socket | null = await dialHolder(dataDir)
  if (!socket && !existsSync(embeddedDirectory(dataDir)))
    throw new StartupError(`There is no Beckon data in ${dataDir}. Give --data-dir, or set DATABASE_URL.`)
  if (!socket) return null
  const sent = request({ createConnection: () => socket, method: 'POST', path }).end()
  const [reply]: IncomingMessage[] = await once(sent, 'response').catch(() => [])
  if (!reply) throw new StartupError(`The Beckon that held ${dataDir} ended without an answer. Try again.`)
  if (reply.statusCode !== 200) throw new StartupError(await text(reply))
  return reply
}

export async function resetLinkFor(settings: Settings, email: string): Promise<string> {
  const reply = await askRunningServer(settings, `/reset-link?${new URLSearchParams({ email })}`)
  return reply ? text(reply) : withStorage(settings, (ctx) => createResetLink(ctx, email))
}

export async function resetPasskeysFor(settings: Settings, email: string): Promise<PasskeyCode> {
  const reply = await askRunningServer(settings, `/reset-passkeys?${new URLSearchParams({ email })}`)
  return reply ? (json(reply) as Promise<PasskeyCode>) : withStorage(settings, (ctx) => resetPasskeys(ctx, email))
}

export async function confirmFor(settings: Settings, names: string[]): Promise<Confirmed> {
  const reply = await askRunningServer(settings, `/confirm?${new URLSearchParams(names.map((name) => ['name', name]))}`)
  return reply ? (json(reply) as Promise<Confirmed>) : withStorage(settings, (ctx) => confirmAsOperator(ctx, names))
}

/** Hands `keep` a backup of the data as it stands: nothing is migrated first. */
export async function withBackup<T>(settings: Settings, keep: (bytes: Readable) => Promise<T>): Promise<T> {
  const reply = await askRunningServer(settings, '/backup')
  if (reply) return keep(reply)
  const { location, lock } = await claimLocation(settings)
  try {
    const database = await openDatabase(location, createLog(settings.logLevel))
    try {
      if ((await appliedMigrations(database.pool)).length === 0)
        throw new StartupError('There is no Beckon data in this database. Check DATABASE_URL.')
      return await keep(dumpDatabase(database, new Date()))
    } finally {
      await database.close()
    }
  } finally {
    await lock?.release()
  }
}
