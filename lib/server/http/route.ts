import type { BodyOf, Operation, Output, Params, QueryOf } from '../../contract/operation.ts'
import type { Context } from '../context.ts'
import type { AgentActor, PersonActor } from '../services/actor.ts'

type ActorOf<Caller> = Caller extends 'nobody' ? null : Caller extends 'agent' ? AgentActor : PersonActor

/** A call that has been authenticated, checked against `who`, and parsed. */
export interface RouteCall<O extends Operation> {
  ctx: Context
  actor: ActorOf<O['who'][number]>
  params: Params<O>
  query: QueryOf<O>
  body: BodyOf<O>
  request: Request
  /** The network address that it came from, which may be a proxy's. */
  address: string | undefined
}

export interface Route {
  operation: Operation
  handle(call: RouteCall<Operation>): Promise<unknown>
}

/** Binds an operation to its handler, which returns the operation's output or a whole `Response`. */
export function route<O extends Operation>(
  operation: O,
  handle: (call: RouteCall<O>) => Promise<Output<O> | Response>,
): Route {
  return { operation, handle: handle as Route['handle'] }
}

/** The standard quotes the key; most clients do not. */
export const idempotencyKey = (request: Request): string | undefined =>
  request.headers.get('idempotency-key')?.replace(/^"(.*)"$/, '$1') || undefined
