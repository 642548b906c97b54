import { z } from 'zod'
import { BeckonError, parseInput } from '../../contract/errors.ts'
import type { Caller, Operation } from '../../contract/operation.ts'
import { requireStorable } from '../../core/storable.ts'
import type { Context } from '../context.ts'
import type { Actor } from '../services/actor.ts'
import { readJson } from './body.ts'
import { identify } from './credentials.ts'
import { markCursor, readQuery } from './query.ts'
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

type Parts = { params: Record<string, string>; query: Record<string, string[]> } & Pick<RouteCall<Operation>, 'address'>

/** Authenticates, checks who may call, parses, and runs one route. It gives the route's output, or a whole `Response`. */
export async function dispatch(ctx: Context, route: Route, request: Request, parts: Parts): Promise<unknown> {
  const { operation } = route
  const json = operation.method === 'GET' ? null : readJson(request)
  // The body comes first, so that one which is held back cannot outlast its key. Its faults are told last.
  await json?.catch(() => {})
  const actor = await identify(ctx, request)
  requireCaller(operation.who, actor)
  const params = requireStorable(parts.params)
  const query = readQuery(operation, params, parts.query)
  const body = json ? parseInput(operation.body ?? NO_FIELDS, await json) : undefined
  const call = { ctx, actor, request, address: parts.address, params, query, body } as RouteCall<Operation>
  return markCursor(await route.handle(call), operation, params, query)
}
