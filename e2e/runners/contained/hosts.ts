import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer, type RequestListener } from 'node:http'
import type { AddressInfo } from 'node:net'
import { dirname, join } from 'node:path'

// Other hosts are stood in for by addresses of this machine that programs do not take for their own loopback.

export interface Host {
  url: string
  requests: string[]
  close(): void
}

export function writeFiles(folder: string, files: Record<string, string | object>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content))
  }
}

export async function startHost(address: string, answer: RequestListener = (_, reply) => reply.end()): Promise<Host> {
  const requests: string[] = []
  const server = createServer(answer).on('request', ({ url = '' }) => requests.push(url))
  await once(server.listen(0, address), 'listening')
  const url = `http://${address}:${(server.address() as AddressInfo).port}`
  return { url, requests, close: () => server.close().closeAllConnections() }
}

/** An npm registry with one package, `greeting`. */
export async function startRegistry(address: string, scratch: string): Promise<Host> {
  const manifest = { name: 'greeting', version: '1.0.0' }
  writeFiles(scratch, { 'package/package.json': manifest, 'package/index.js': 'module.exports = "hello"' })
  execFileSync('tar', ['czf', 'greeting.tgz', 'package'], { cwd: scratch })
  const host = await startHost(address, ({ url }, reply) => {
    if (url === '/greeting.tgz') return reply.end(readFileSync(join(scratch, 'greeting.tgz')))
    const versions = { '1.0.0': { ...manifest, dist: { tarball: `${host.url}/greeting.tgz` } } }
    reply.writeHead(url === '/greeting' ? 200 : 404, { 'content-type': 'application/json' })
    reply.end(JSON.stringify({ name: 'greeting', 'dist-tags': { latest: '1.0.0' }, versions }))
  })
  return host
}
