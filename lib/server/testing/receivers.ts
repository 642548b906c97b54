import { createDecipheriv, createECDH, hkdfSync, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer, text } from 'node:stream/consumers'
import { SMTPServer, type SMTPServerOptions } from 'smtp-server'

export interface Received {
  path: string
  headers: Record<string, string>
  body: Buffer
}

export interface Receiver {
  url: string
  received: Received[]
  /** Replace it to fail, or to never answer. */
  respond(response: ServerResponse): void
  close(): void
}

/** An HTTP server on loopback that keeps what it is sent. */
export async function startReceiver(): Promise<Receiver> {
  const server = createServer(async (request, response) => {
    const headers = request.headers as Record<string, string>
    receiver.received.push({ path: request.url ?? '', headers, body: await buffer(request) })
    receiver.respond(response)
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const receiver: Receiver = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    received: [],
    respond: (response) => response.end('ok'),
    close: () => server.close().closeAllConnections(),
  }
  return receiver
}

export interface MailServer {
  port: number
  mails: { to: string[]; user: unknown; secure: boolean; raw: string }[]
  close(): void
}

/** A real SMTP server on loopback. Signing in is optional, with the password `p@ss word`. */
export async function startMailServer(options: SMTPServerOptions = {}): Promise<MailServer> {
  const mails: MailServer['mails'] = []
  const smtp = new SMTPServer({
    ...options,
    authOptional: true,
    disableReverseLookup: true,
    onAuth: ({ username, password }, _session, done) =>
      password === 'p@ss word' ? done(null, { user: username }) : done(new Error('Wrong password')),
    onData: async (stream, { envelope, user, secure }, done) => {
      mails.push({ to: envelope.rcptTo.map(({ address }) => address), user, secure, raw: await text(stream) })
      done()
    },
  })
  // A sender that gives up resets its connection.
  smtp.on('error', () => {})
  const server = smtp.listen(0, '127.0.0.1')
  await once(server, 'listening')
  return { port: (server.address() as AddressInfo).port, mails, close: () => smtp.close() }
}

export interface PushBrowser {
  keys: { p256dh: string; auth: string }
  decrypt(body: Buffer): string
}

/** A browser's half of Web Push, written from RFC 8291 and sharing no code with the sender. */
export function pushBrowser(): PushBrowser {
  const ecdh = createECDH('prime256v1')
  const [publicKey, auth] = [ecdh.generateKeys(), randomBytes(16)]
  const derive = (secret: Buffer, salt: Buffer, info: Buffer | string, length: number): Buffer =>
    Buffer.from(hkdfSync('sha256', secret, salt, info, length))
  return {
    keys: { p256dh: publicKey.toString('base64url'), auth: auth.toString('base64url') },
    decrypt: (body) => {
      const [salt, senderKey] = [body.subarray(0, 16), body.subarray(21, 86)]
      const info = Buffer.concat([Buffer.from('WebPush: info\0'), publicKey, senderKey])
      const secret = derive(ecdh.computeSecret(senderKey), auth, info, 32)
      const key = derive(secret, salt, 'Content-Encoding: aes128gcm\0', 16)
      const cipher = createDecipheriv('aes-128-gcm', key, derive(secret, salt, 'Content-Encoding: nonce\0', 12))
      cipher.setAuthTag(body.subarray(-16))
      const padded = Buffer.concat([cipher.update(body.subarray(86, -16)), cipher.final()])
      return padded.subarray(0, padded.lastIndexOf(2)).toString()
    },
  }
}
