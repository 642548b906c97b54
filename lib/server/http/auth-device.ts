import type { HttpBindings } from '@hono/node-server'
import { parse, serialize } from 'hono/utils/cookie'
import { DAY_SECONDS } from '../../contract/common.ts'
import type { Context } from '../context.ts'
import { hashSecret } from '../secrets.ts'
import type { Origin } from '../services/people/sign-in.ts'

const PREFIX = 'beckon-device-'

/** The socket's own address. `X-Forwarded-For` is whatever the caller says. */
export const addressOf = (env: unknown): string | undefined =>
  (env as HttpBindings | undefined)?.incoming.socket.remoteAddress

export function originOf({ headers }: Request, address: string | undefined): Origin {
  const cookies = Object.entries(parse(headers.get('cookie') ?? ''))
  return { address, marks: cookies.flatMap(([name, mark]) => (name.startsWith(PREFIX) ? mark : [])) }
}

/** The cookie by which a browser shows that it once had this person's password. It signs nobody in. */
export function deviceCookie(ctx: Context, personId: string, mark: string): string {
  return serialize(PREFIX + hashSecret(personId).slice(0, 8), mark, {
    path: '/api',
    httpOnly: true,
    sameSite: 'Strict',
    secure: ctx.publicUrl.startsWith('https:'),
    maxAge: 400 * DAY_SECONDS,
  })
}
