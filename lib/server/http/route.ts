import type { z } from 'zod'
import type { Operation, Output, Params } from '../../contract/operation.ts'
import type { Context } from '../context.ts'
import type { AgentActor, PersonActor } from '../services/actor.ts'
import type { PresumedAgent } from '../services/authenticate.ts'

type ActorOf<Caller> = Caller extends 'nobody' ? null : Caller extends 'agent' ? AgentActor : PersonActor

/** A call that has been authenticated, checked against `who`, and parsed. */
export interface RouteCall<O extends Operation, Actor = ActorOf<O['who'][number]>> {
  ctx: Context
  actor: Actor
  params: Params<O>
  query: z.output<NonNullable<O['query']>>
  body: z.output<NonNullable<O['body']>>
  request: Request
  /** The network address that it came from, which may be a proxy's. */
  address: string | undefined
}

export interface Route {
  operation: Operation
  presumes?: boolean
  handle(call: RouteCall<Operation>): Promise<unknown>
}

/** Binds an operation to its handler, which returns the operation's output or a whole `Response`. */
export function route<O extends Operation>(
  operation: O,
  handle: (call: RouteCall<O>) => Promise<Output<O> | Response>,
): Route {
  return { operation, handle: handle as Route['handle'] }
}

/** A route for agents whose handler checks the key itself, with `confirmAgent`. */
export function presumingRoute<O extends Operation & { who: readonly 'agent'[] }>(
  operation: O,
  handle: (call: RouteCall<O, AgentActor | PresumedAgent>) => Promise<Output<O>>,
): Route {
  return { operation, presumes: true, handle: handle as Route['handle'] }
}
