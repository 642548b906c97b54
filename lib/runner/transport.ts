import { Agent, request as plainRequest } from 'node:http'
import { proveIdentity } from '../client/routes.ts'
import { operationPath, type Transport } from '../client/transport.ts'
import { attempt } from './facts/real-path.ts'
import type { Link } from './projects.ts'

type Known = Pick<Link, 'url' | 'agent_id' | 'key'>

const UNPROVEN =
  'what answers there does not know this agent, so it was told nothing. Another program holds the port, or the key was revoked: run "beckon connect" again'

/** Loading `fetch` is slow. */
export const byNodeHttp =
  (agent: Agent | false = false): Transport =>
  (url, { body, ...options }) =>
    new Promise((resolve, reject) => {
      const request = /^https:/i.test(url) ? process.getBuiltinModule('node:https').request : plainRequest
      const sent = request(url, { ...options, agent }, (reply) => {
        const chunks: Buffer[] = []
        const status = reply.statusCode ?? 0
        const headers = { get: (name: string) => String(reply.headers[name] ?? '') }
        reply.on('data', (chunk) => chunks.push(chunk)).on('error', reject)
        reply.on('end', () =>
          resolve({ ok: status < 300, status, headers, text: async () => Buffer.concat(chunks).toString() }),
        )
      })
      sent.on('error', reject).end(body)
    })

/** Throws unless the server shows that it holds the hash of the agent's key, which only its own Beckon does. */
export async function requireProof(
  { url, agent_id, key }: Known,
  send: Transport,
  signal?: AbortSignal,
): Promise<void> {
  const { createHmac, hash, randomUUID } = process.getBuiltinModule('node:crypto')
  const nonce = randomUUID()
  const reply = await send(url + operationPath(proveIdentity, { query: { agent_id, nonce } }), {
    method: 'GET',
    signal,
  })
  const text = await reply.text()
  if (reply.status >= 500) throw new Error(`it answered ${reply.status}`)
  const expected = createHmac('sha256', hash('sha256', key)).update(nonce).digest('hex')
  if (attempt(() => JSON.parse(text).proof) !== expected) throw new Error(UNPROVEN)
}

/** Any program can take a free port. So each call follows a proof on the same connection; over https, TLS is one. */
export function provenTransport(link: Known): Transport {
  if (/^https:/i.test(link.url)) return byNodeHttp()
  return async (url, request) => {
    const agent = new Agent({ keepAlive: true, maxSockets: 1 })
    try {
      await requireProof(link, byNodeHttp(agent), request.signal)
      return await byNodeHttp(agent)(url, request)
    } finally {
      agent.destroy()
    }
  }
}
