import { createHash, generateKeyPairSync, randomBytes, sign } from 'node:crypto'
import { isoCBOR } from '@simplewebauthn/server/helpers'
import type { SignInMethod } from '../../contract/accounts.ts'
import { API_BASE } from '../../contract/operation.ts'
import { type Assertion, PASSKEY_HEADER } from '../../contract/passkeys.ts'
import type { Context } from '../context.ts'
import { createApi } from '../http/api.ts'
import { startSignIn } from '../services/people/sign-in.ts'
import { transact } from '../services/transaction.ts'
import type { Reply } from './http.ts'

const sha256 = (data: string | Buffer): Buffer => createHash('sha256').update(data).digest()
const text = (bytes: Uint8Array): string => Buffer.from(bytes).toString('base64url')
const FLAGS = { present: 1, verified: 4, attested: 64 }

/** One passkey, for tests with no browser. The browser tests use Chromium's own. */
export class Authenticator {
  readonly #keys = generateKeyPairSync('ed25519')
  readonly #id = randomBytes(16)
  verifiesUser = true

  #start(type: string, challenge: string, origin: string, flags = 0): { client: Buffer; data: Buffer } {
    const all = flags | FLAGS.present | (this.verifiesUser ? FLAGS.verified : 0)
    return {
      client: Buffer.from(JSON.stringify({ type, challenge, origin })),
      data: Buffer.concat([sha256(new URL(origin).hostname), Buffer.from([all, 0, 0, 0, 0])]),
    }
  }

  #credential<T>(response: T): Omit<Assertion, 'response'> & { response: T } {
    return { id: text(this.#id), rawId: text(this.#id), type: 'public-key', response }
  }

  create({ challenge }: { challenge: string }, origin: string): object {
    const { client, data } = this.#start('webauthn.create', challenge, origin, FLAGS.attested)
    const x = new Uint8Array(Buffer.from(this.#keys.publicKey.export({ format: 'jwk' }).x ?? '', 'base64url'))
    const key = isoCBOR.encode(
      new Map<number, number | Uint8Array>([
        [1, 1],
        [3, -8],
        [-1, 6],
        [-2, x],
      ]),
    )
    const authData = new Uint8Array(Buffer.concat([data, Buffer.alloc(16), Buffer.from([0, 16]), this.#id, key]))
    const attestation = new Map<string, string | Uint8Array | Map<string, string>>([
      ['fmt', 'none'],
      ['attStmt', new Map()],
      ['authData', authData],
    ])
    return this.#credential({ clientDataJSON: text(client), attestationObject: text(isoCBOR.encode(attestation)) })
  }

  get({ challenge }: { challenge: string }, origin: string): Assertion {
    const { client, data } = this.#start('webauthn.get', challenge, origin)
    const signature = sign(null, Buffer.concat([data, sha256(client)]), this.#keys.privateKey)
    return this.#credential({ clientDataJSON: text(client), authenticatorData: text(data), signature: text(signature) })
  }
}

/** A page of the dashboard at `origin`, with a cookie and a passkey. */
export class TestBrowser {
  readonly #api: ReturnType<typeof createApi>
  readonly #ctx: Context
  readonly origin: string
  cookie = ''
  key = new Authenticator()

  constructor(ctx: Context, origin = 'http://localhost:4680') {
    this.#ctx = ctx
    this.#api = createApi(ctx)
    this.origin = origin
  }

  async signIn({ id }: { id: string }, method: SignInMethod = 'password'): Promise<this> {
    const person = await this.#ctx.db.person.findUniqueOrThrow({ where: { id } })
    const { cookie } = await transact(this.#ctx, (tx) => startSignIn(tx, person, method))
    this.cookie = cookie.split(';')[0] ?? ''
    return this
  }

  async send(method: string, path: string, body?: unknown, passkey?: string): Promise<Reply> {
    const { origin, cookie } = this
    const headers = { origin, cookie, host: new URL(origin).host, ...(passkey && { [PASSKEY_HEADER]: passkey }) }
    const response = await this.#api.request(API_BASE + path, { method, headers, body: JSON.stringify(body) })
    return { status: response.status, headers: response.headers, body: await response.json() }
  }

  /** The header that answers this call's challenge. It throws if there is none. */
  async answer(method: string, path: string, body?: unknown, signing = 'high'): Promise<string> {
    const asked = await this.send(method, path, body, signing)
    if (!asked.body.passkey) throw new Error(`No touch was asked for: ${JSON.stringify(asked.body)}`)
    return JSON.stringify(this.key.get(asked.body.passkey.options, this.origin))
  }

  async touch(method: string, path: string, body?: unknown, signing?: string): Promise<Reply> {
    return this.send(method, path, body, await this.answer(method, path, body, signing))
  }

  /** The first reply that fails, or the passkey. */
  async addPasskey(code?: string): Promise<Reply> {
    const begun = await this.send('POST', '/passkeys/options', { code })
    if (begun.status !== 200) return begun
    return this.send('POST', '/passkeys', { name: 'Key', credential: this.key.create(begun.body, this.origin) })
  }

  async signInWithPasskey(): Promise<Reply> {
    const options = (await this.send('POST', '/passkeys/sign-in/options')).body
    const reply = await this.send('POST', '/passkeys/sign-in', { credential: this.key.get(options, this.origin) })
    this.cookie = reply.headers.get('set-cookie')?.split(';')[0] ?? ''
    return reply
  }
}
