import { Duplex } from 'node:stream'
import type { PGlite } from '@electric-sql/pglite'
import type { Engine } from './engine.ts'

const TERMINATE = 0x58

/** Looks like a socket to `pg`, and hands whole protocol messages to PGlite. No port is ever opened. */
export class EmbeddedSocket extends Duplex {
  readonly #engine: Engine
  #pglite: PGlite | undefined
  #unread: Buffer = Buffer.alloc(0)
  #greeted = false

  constructor(engine: Engine) {
    super()
    this.#engine = engine
  }

  connect(): void {
    const connected = (pglite: PGlite): void => {
      this.#pglite = pglite
      this.emit('connect')
    }
    setImmediate(() => this.#engine.connect().then(connected, (error) => this.destroy(error)))
  }
  setNoDelay(): void {}
  setKeepAlive(): void {}
  ref(): void {}
  unref(): void {}
  override _read(): void {}

  override _writev(chunks: { chunk: Buffer }[], done: (error?: Error | null) => void): void {
    this.#unread = Buffer.concat([this.#unread, ...chunks.map(({ chunk }) => chunk)])
    this.#use((pglite) => this.#execute(pglite)).then(() => done(), done)
  }

  override _destroy(error: Error | null, done: (error?: Error | null) => void): void {
    // The next connection gets the same backend, and must not inherit an open transaction. A dead one has none.
    const finish = (): void => done(error)
    this.#use(async (pglite) => pglite.isInTransaction() && pglite.exec('ROLLBACK')).then(finish, finish)
  }

  async #use(work: (pglite: PGlite) => Promise<unknown>): Promise<void> {
    const pglite = this.#pglite
    if (pglite) await this.#engine.run(pglite, () => work(pglite))
  }

  #takeMessage(): Buffer | null {
    const typeBytes = this.#greeted ? 1 : 0
    if (this.#unread.length < typeBytes + 4) return null
    const size = typeBytes + this.#unread.readInt32BE(typeBytes)
    if (this.#unread.length < size) return null
    const message = this.#unread.subarray(0, size)
    this.#unread = this.#unread.subarray(size)
    return message
  }

  async #execute(pglite: PGlite): Promise<void> {
    const replies: Buffer[] = []
    const onRawData = (data: Uint8Array): void => void replies.push(Buffer.from(data))
    for (let message = this.#takeMessage(); message; message = this.#takeMessage()) {
      if (this.#greeted && message[0] === TERMINATE) return void this.push(null)
      this.#greeted = true
      const whole = message
      await pglite.runExclusive(() => pglite.execProtocolRawStream(whole, { onRawData }))
    }
    // Replying on a later turn lets timers and sockets run between queries.
    if (replies.length > 0) setImmediate(() => this.push(Buffer.concat(replies)))
  }
}
