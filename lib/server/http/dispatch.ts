import type { Context as HonoContext } from 'hono'
import { z } from 'zod'
import { BeckonError, parseInput } from '../../contract/errors.ts'
import type { Caller, Operation } from '../../contract/operation.ts'
import { PASSKEY_HEADER } from '../../contract/passkeys.ts'
import { requireStorable } from '../../core/storable.ts'
import type { Context } from '../context.ts'
import type { Actor } from '../services/actor.ts'
import { addressOf } from './auth-device.ts'
import { readJson } from './body.ts'
import { identify } from './credentials.ts'
import { handleWithPasskey } from './passkey.ts'
import { requireForPhones } from './phones.ts'
import { markCursor, readQuery } from './query.ts'
import { jsonReply } from './reply.ts'
import type { Route, RouteCall } from './route.ts'

const NO_FIELDS = z.strictObject({})

const CALLER_WORDS: Record<Caller, string> = {
  nobody: 'anyone',
  agent: 'an agent',
  admin: 'an admin',
  member: 'a member',
  auditor: 'an auditor',
}

function requireCaller(who: readonly Caller[], actor: Actor | null): void {
  const caller = actor === null ? 'nobody' : actor.type === 'agent' ? 'agent' : actor.role
  if (who.includes(caller)) return
  if (caller === 'nobody') throw new BeckonError('unauthenticated', 'Sign in, or send "Authorization: Bearer KEY".')
  const allowed = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(who.map((each) => CALLER_WORDS[each]))
  throw new BeckonError('forbidden', `This is for ${allowed}, and you called as ${CALLER_WORDS[caller]}.`)
}

/** Authenticates, checks who may call, parses, runs one route, and replies. */
export async function dispatch(ctx: Context, route: Route, { req, env }: HonoContext): Promise<Response> {
  const request = req.raw
  // Read now: a socket that has closed has no address.
  const address = addressOf(env)
  const { operation } = route
  const json = operation.method === 'GET' ? null : readJson(request)
  // Read the body before checking the key, which may be revoked during a slow upload. Errors in it are reported last.
  await json?.catch(() => {})
  const actor = await identify(ctx, request)
  requireCaller(operation.who, actor)
  if (actor?.type === 'person' && actor.via === 'phone') requireForPhones(operation, await json)
  const params = requireStorable(req.param())
  const query = readQuery(operation, params, req.queries())
  const body = json ? parseInput(operation.body ?? NO_FIELDS, await json) : undefined
  const call = { ctx, actor, request, address, params, query, body } as RouteCall<Operation>
  const passkey = json && request.headers.get(PASSKEY_HEADER)
  const output = await (passkey ? handleWithPasskey(route, call, passkey) : route.handle(call))
  if (output instanceof Response) return output
  return jsonReply(markCursor(output, operation, params, query), operation.status ?? 200, env)
}
