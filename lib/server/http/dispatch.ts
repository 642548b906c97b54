import { z } from 'zod'
import { BeckonError, parseInput } from '../../contract/errors.ts'
import type { Caller, Operation } from '../../contract/operation.ts'
import { requireStorable } from '../../core/storable.ts'
import type { Context } from '../context.ts'
import { isDatabaseDown } from '../db/database-errors.ts'
import type { Actor } from '../services/actor.ts'
import { type PresumedAgent, presumeAgent, presumedBy } from '../services/authenticate.ts'
import { readJson } from './body.ts'
import { bearerOf, identify } from './credentials.ts'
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

async function run(
  ctx: Context,
  { operation, handle }: Route,
  request: Request,
  parts: Parts,
  body: Promise<unknown> | null,
  actor: Actor | PresumedAgent | null,
): Promise<unknown> {
  const params = requireStorable(parts.params)
  const query = readQuery(operation, params, parts.query)
  const output = await handle({
    ctx,
    actor,
    request,
    address: parts.address,
    params,
    query,
    body: body ? parseInput(operation.body ?? NO_FIELDS, await body) : undefined,
  } as RouteCall<Operation>)
  return markCursor(output, operation, params, query)
}

/** Authenticates, checks who may call, parses, and runs one route. It gives the route's output, or a whole `Response`. */
export async function dispatch(ctx: Context, route: Route, request: Request, parts: Parts): Promise<unknown> {
  const body = route.operation.method === 'GET' ? null : readJson(request)
  // The body comes first, so that one which is held back cannot outlast its key. Its faults are told last.
  await body?.catch(() => {})
  const secret = route.presumes && bearerOf(request)
  const presumed = secret && presumeAgent(secret)
  if (presumed)
    return run(ctx, route, request, parts, body, presumed).catch(async (error: unknown) => {
      // It may have failed before the key was confirmed, and a revoked key is told nothing but that.
      if (!isDatabaseDown(error)) await identify(ctx, request)
      throw error
    })
  const actor = await identify(ctx, request)
  requireCaller(route.operation.who, actor)
  return run(ctx, route, request, parts, body, secret && actor ? presumedBy(secret, actor.id) : actor)
}
