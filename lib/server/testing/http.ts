import { type Caller, createCaller } from '../../client/transport.ts'
import { API_BASE } from '../../contract/operation.ts'

export interface Reply {
  status: number
  headers: Headers
  // biome-ignore lint/suspicious/noExplicitAny: tests reach into replies freely
  body: any
}

/** One caller's way into a running Beckon: typed through `call`, or raw, where no status throws. */
export interface TestClient {
  secret: string | undefined
  call: Caller
  send(method: string, path: string, body?: unknown, headers?: Record<string, string>): Promise<Reply>
  get(path: string): Promise<Reply>
  post(path: string, body?: unknown, headers?: Record<string, string>): Promise<Reply>
  patch(path: string, body: unknown): Promise<Reply>
}

/** Paths are below `/api/v1`. A body that is a string is sent as it is. */
export function testClient(url: string, secret?: string): TestClient {
  const send: TestClient['send'] = async (method, path, body, headers) => {
    const response = await fetch(url + API_BASE + path, {
      method,
      headers: {
        'content-type': 'application/json',
        ...(secret ? { authorization: `Bearer ${secret}` } : {}),
        ...headers,
      },
      body: typeof body === 'string' || body === undefined ? body : JSON.stringify(body),
    })
    const json = /^application\/(problem\+)?json\b/.test(response.headers.get('content-type') ?? '')
    return {
      status: response.status,
      headers: response.headers,
      body: await (json ? response.json() : response.text()),
    }
  }
  return {
    secret,
    call: createCaller({ url, secret }),
    send,
    get: (path) => send('GET', path),
    post: (path, body, headers) => send('POST', path, body, headers),
    patch: (path, body) => send('PATCH', path, body),
  }
}
