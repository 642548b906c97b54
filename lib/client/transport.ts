import { BeckonError } from '../contract/errors.ts'
import { ExactNumber, parseJson, stringifyJson } from '../contract/json.ts'
import { API_BASE, type Input, type Operation, type Output } from '../contract/operation.ts'
import type { Problem } from '../contract/problem.ts'

export interface Connection {
  /** Beckon's address; empty in the dashboard, which calls its own origin with its cookie. */
  url: string
  /** An agent's key or a person's token. */
  secret?: string | undefined
}

export interface CallOptions {
  signal?: AbortSignal | undefined
  headers?: Record<string, string> | undefined
}

export type Caller = <O extends Operation>(operation: O, input: Input<O> & CallOptions) => Promise<Output<O>>

type HttpReply = Pick<Response, 'ok' | 'status' | 'text'> & { headers: Pick<Headers, 'get'> }

/** The little of `fetch` that a call needs. The hook brings its own, since loading `fetch` is slow. */
export type Transport<R extends HttpReply = HttpReply> = (
  url: string,
  request: CallOptions & { method: string; body: string | undefined },
) => Promise<R>

const byFetch: Transport<Response> = (url, { signal, ...request }) => fetch(new Request(url, request), { signal })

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
async function sendBy<O extends Operation, R extends HttpReply>(
  transport: Transport<R>,
  { url, secret }: Connection,
  operation: O,
  input: Input<O> & CallOptions,
): Promise<R> {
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
    throw new BeckonError(problem.code, problem.detail, problem.errors)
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

/** For a reply that is a stream. */
export const send = <O extends Operation>(
  connection: Connection,
  operation: O,
  input: Input<O> & CallOptions,
): Promise<Response> => sendBy(byFetch, connection, operation, input)

/** Calls any JSON operation of the contract, typed from its definition. */
export function createCaller(connection: Connection, transport: Transport = byFetch): Caller {
  return async (operation, input) =>
    (await sendBy(transport, connection, operation, input))
      .text()
      .then(parseJson)
      .catch(unreachable(connection.url, input.signal))
}
