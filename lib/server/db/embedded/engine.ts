import { statfsSync } from 'node:fs'
import type { PGlite } from '@electric-sql/pglite'
import type { Logger } from 'pino'
import { DISK_FULL } from '../database-errors.ts'
import { type Backend, startBackend } from './start.ts'

const MIB = 2 ** 20
/** Two files of Postgres's log, which is the most that it asks for at once. */
const PLENTY = 32 * MIB
/** A start holds up the process for a second or so. */
const RESTART_PAUSE_MS = 3000
/** Postgres's own code for a server that has crashed. */
const CRASHED = '57P02'

const failure = (code: string, message: string): Error => Object.assign(new Error(message), { code })

/** Does for the embedded Postgres what a server's postmaster would: starts it again after it has died. */
export class Engine {
  readonly #directory: string
  readonly #log: Logger
  #backend: Backend | null = null
  #starting: Promise<void> | null = null
  #nextStartAt = 0
  #ranOutOfRoom = false
  /** While the disk counts as full, the bytes that were free once the failed write had been cleared away. */
  #freeWhenFull: number | null = null

  constructor(directory: string, log: Logger) {
    this.#directory = directory
    this.#log = log
  }

  async start(): Promise<void> {
    this.#backend = await startBackend(this.#directory, () => {
      this.#ranOutOfRoom = true
    })
  }

  /** Throws from when a write finds the disk full until room has been made. */
  requireRoom(): void {
    if (this.#freeWhenFull === null) return
    if (this.#freeBytes() < Math.min(PLENTY, this.#freeWhenFull + MIB)) throw this.#whyDown()
    this.#freeWhenFull = null
    this.#log.info('The disk has room again.')
  }

  /** The running Postgres, for a new connection. */
  async connect(): Promise<PGlite> {
    if (!this.#backend) {
      this.requireRoom()
      if (performance.now() >= this.#nextStartAt) this.#starting ??= this.#restart()
      await this.#starting
    }
    if (!this.#backend) throw this.#whyDown()
    return this.#backend.pglite
  }

  /** Runs `work` on a connection's Postgres. An error in SQL is a reply, so whatever it throws is a death. */
  async run(pglite: PGlite, work: () => Promise<unknown>): Promise<void> {
    const backend = this.#backend
    if (backend?.pglite !== pglite) throw this.#whyDown()
    try {
      await work()
      this.#noticeFullDisk()
    } catch (error) {
      if (this.#backend !== backend) throw this.#whyDown()
      this.#backend = null
      backend.abandon()
      this.#log.error({ err: error, reason: backend.lastError() }, 'The embedded database stopped.')
      this.#noticeFullDisk()
      throw this.#whyDown()
    }
  }

  async close(): Promise<void> {
    this.#nextStartAt = Infinity
    await this.#starting
    const backend = this.#backend
    this.#backend = null
    await backend?.pglite.close()
  }

  async #restart(): Promise<void> {
    try {
      await this.start()
      this.#log.info('The embedded database is running again.')
    } catch (error) {
      this.#log.error({ err: error }, 'The embedded database does not start.')
      this.#noticeFullDisk()
    }
    this.#nextStartAt = Math.max(this.#nextStartAt, performance.now() + RESTART_PAUSE_MS)
    this.#starting = null
  }

  #noticeFullDisk(): void {
    if (!this.#ranOutOfRoom) return
    this.#ranOutOfRoom = false
    if (this.#freeWhenFull === null)
      this.#log.error({ directory: this.#directory }, 'The disk is full. Beckon goes on by itself when it has room.')
    this.#freeWhenFull = this.#freeBytes()
  }

  #freeBytes(): number {
    const { bavail, bsize } = statfsSync(this.#directory)
    return bavail * bsize
  }

  #whyDown(): Error {
    return this.#freeWhenFull === null
      ? failure(CRASHED, 'The embedded database is not running.')
      : failure(DISK_FULL, 'The disk of the embedded database is full.')
  }
}
