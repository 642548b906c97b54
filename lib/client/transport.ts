import { BeckonError } from '../contract/errors.ts'
import { ExactNumber, parseJson, stringifyJson } from '../contract/json.ts'
import { API_BASE, type Input, type Operation, type Output } from '../contract/operation.ts'
import type { Problem } from '../contract/problem.ts'

export interface Connection {
  /** Beckon's address; empty in the dashboard, which calls its own origin with its cookie. */
  url: string
  /** An agent's key or a person's token. */
  secret?: string | undefined
  transport?: Transport
}

export interface CallOptions {
  signal?: AbortSignal | undefined
  headers?: Record<string, string> | undefined
}

export type Caller = <O extends Operation>(operation: O, input: Input<O> & CallOptions) => Promise<Output<O>>

export type HttpReply = Pick<Response, 'ok' | 'status' | 'text'> & { headers: Pick<Headers, 'get'>; body?: unknown }

/** The little of `fetch` that a call needs. The hook brings its own, since loading `fetch` is slow. */
export type Transport = (url: string, request: CallOptions & { method: string; body?: string }) => Promise<HttpReply>

const byFetch: Transport = (url, { signal, ...request }) => fetch(new Request(url, request), { signal })

interface Parts extends CallOptions {
  params?: Record<string, string>
  query?: Record<string, unknown>
  body?: unknown
}

/** The path and query of one call. */
export function operationPath<O extends Operation>(operation: O, input: Input<O>): string {
  const { params = {}, query = {} } = input as Parts
  const path = operation.path.replace(/:(\w+)/g, (_, name: string) => encodeURIComponent(params[name] ?? ''))
  const search = new URLSearchParams()
  for (const [name, value] of Object.entries(query)) if (value !== undefined) search.set(name, String(value))
  return `${API_BASE}${path}${search.size > 0 ? `?${search}` : ''}`
}

const bigIntsAsNumbers = (_key: string, value: unknown): unknown =>
  typeof value === 'bigint' ? new ExactNumber(String(value)).toJSON() : value

/** Sends one call, with no retry. Any reply but a success is thrown as a `BeckonError`. */
export async function send<O extends Operation>(
  { url, secret, transport = byFetch }: Connection,
  operation: O,
  input: Input<O> & CallOptions,
): Promise<HttpReply> {
  const { body, signal, headers } = input as Parts
  const response = await transport(url.replace(/\/+$/, '') + operationPath(operation, input), {
    method: operation.method,
    headers: {
      ...(secret ? { authorization: `Bearer ${secret}` } : {}),
      ...(body === undefined ? {} : { 'content-type': 'application/json' }),
      ...headers,
    },
    body: body === undefined ? undefined : stringifyJson(body, bigIntsAsNumbers),
    signal,
  }).catch(unreachable(url, signal))
  if (response.ok) return response
  if (response.headers.get('content-type')?.includes('problem+json')) {
    const problem: Problem = await response.text().then(JSON.parse).catch(unreachable(url, signal))
    throw new BeckonError(problem.code, problem.detail, problem.errors, { passkey: problem.passkey })
  }
  const code = response.status >= 500 ? 'unavailable' : 'unreadable'
  throw new BeckonError(
    code,
    `${url || 'The server'} answered ${response.status}, and not as Beckon does. Check the address.`,
  )
}

function unreachable(url: string, signal: AbortSignal | undefined): (cause: unknown) => never {
  return (cause) => {
    signal?.throwIfAborted()
    throw new BeckonError('unavailable', `Beckon cannot be reached${url ? ` at ${url}` : ''}.`, [], { cause })
  }
}

/** Runs `call` with a signal that aborts when `own` does, or after `ms`. Being late counts as being unreachable. */
export async function within<T>(
  ms: number,
  problem: string,
  own: AbortSignal | undefined,
  call: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const late = new AbortController()
  const timer = setTimeout(() => late.abort(new Error('no answer in time')), ms)
  try {
    return await call(own ? AbortSignal.any([own, late.signal]) : late.signal)
  } catch (cause) {
    own?.throwIfAborted()
    throw late.signal.aborted ? new BeckonError('unavailable', problem, [], { cause }) : cause
  } finally {
    clearTimeout(timer)
  }
}

/** Calls any JSON operation of the contract, typed from its definition. */
export function createCaller(connection: Connection): Caller {
  return async (operation, input) =>
    (await send(connection, operation, input)).text().then(parseJson).catch(unreachable(connection.url, input.signal))
}
