import { z } from 'zod'
import { BeckonError, parseInput } from '../contract/errors.ts'
import type { Caller, Operation } from '../contract/operation.ts'
import type { Context } from '../platform/context.ts'
import { requireStorable } from '../rules/storable.ts'
import type { Actor } from '../services/actor.ts'
import { readJson } from './body.ts'
import { identify } from './credentials.ts'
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

/** Authenticates, checks who may call, parses, and runs one route. It gives the route's output, or a whole `Response`. */
export async function dispatch(
  ctx: Context,
  { operation, handle }: Route,
  request: Request,
  parts: { params: Record<string, string>; query: Record<string, string> },
): Promise<unknown> {
  const actor = await identify(ctx, request)
  requireCaller(operation.who, actor)
  // `?status=` with nothing after it means no filter.
  const given = Object.fromEntries(Object.entries(parts.query).filter(([, value]) => value !== ''))
  return handle({
    ctx,
    actor,
    request,
    params: requireStorable(parts.params),
    query: operation.query && parseInput(operation.query, requireStorable(given)),
    body: operation.method === 'GET' ? undefined : parseInput(operation.body ?? NO_FIELDS, await readJson(request)),
  } as RouteCall<Operation>)
}
