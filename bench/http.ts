import { Agent, request } from 'node:http'
import { text } from 'node:stream/consumers'
import { API_BASE } from '../lib/contract/operation.ts'

const agent = new Agent({ keepAlive: true })

/** One call over node:http. The load shares its cores with the server, and `fetch` would take far more of them. */
export function call<T>(url: string, secret: string, path: string, body?: unknown): Promise<T> {
  const headers = { authorization: `Bearer ${secret}`, 'content-type': 'application/json' }
  return new Promise((resolve, reject) => {
    const sent = request(url + API_BASE + path, { agent, headers, method: body ? 'POST' : 'GET' }, (response) => {
      text(response).then((reply) => {
        if ((response.statusCode ?? 500) < 300) resolve(JSON.parse(reply))
        else reject(new Error(`${path}: ${reply}`))
      }, reject)
    })
    sent.on('error', reject).end(body ? JSON.stringify(body) : undefined)
  })
}
