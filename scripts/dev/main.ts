// Beckon from its source, with hot reload: npm run dev [-- --port 4681]
// This process is Next's development server. It passes the API on to `beckon serve`, which can so restart by itself.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse, request as send } from 'node:http'
import { type AddressInfo, connect } from 'node:net'
import { type Duplex, pipeline } from 'node:stream'
import { parseArgs } from 'node:util'
import next from 'next'
import { freePort } from '../../e2e/fixtures/programs.ts'
import { API_PATH, securePage } from '../../lib/server/startup/dashboard.ts'
import { listen } from '../../lib/server/startup/listen.ts'

const HOST = '127.0.0.1'
const { values: flags } = parseArgs({ options: { port: { type: 'string', default: '4681' } } })
const server = await listen({ host: HOST, port: Number(flags.port) }).catch((error: Error) => {
  console.error(error.message)
  process.exit(1)
})
const { port } = server.address() as AddressInfo
const api = { host: HOST, port: await freePort() }

/** React's debugging needs `eval`, and the styles of Next's error overlay have no nonce. */
const loosen = (policy: string): string =>
  policy.replace('script-src', "$& 'unsafe-eval'").replace(/(style-src 'self') '[^']+'/, "$1 'unsafe-inline'")

/** While the server restarts, a caller loses its connection, as it would in production. */
function passOn(request: IncomingMessage, response: ServerResponse): void {
  const call = send({ ...api, method: request.method, path: request.url, headers: request.headers }, (reply) => {
    response.writeHead(reply.statusCode ?? 502, reply.headers).flushHeaders()
    pipeline(reply, response, () => {})
  })
  request.pipe(call).on('error', () => response.destroy())
  response.on('close', () => call.destroy())
}

/** For a call of the API that offers an upgrade, as Java's client does. */
function tunnel(request: IncomingMessage, socket: Duplex, head: Buffer): void {
  const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`)
  const upstream = connect(api)
  upstream.write(`${request.method} ${request.url} HTTP/1.1\r\n${headers.join('')}\r\n`)
  upstream.write(head)
  pipeline(socket, upstream, socket, () => {})
}

process.env.NEXT_TELEMETRY_DISABLED = '1'
const hotReload = createServer()
const app = next({ dev: true, httpServer: hotReload, hostname: HOST, port })
const prepared = app.prepare()
server.on('request', async (request, response) => {
  if (API_PATH.test(request.url ?? '') || request.url === '/metrics') return passOn(request, response)
  securePage(request, response, loosen)
  await prepared
  await app.getRequestHandler()(request, response)
})
server.on('upgrade', (request, socket, head) =>
  request.url?.startsWith('/_next/') ? hotReload.emit('upgrade', request, socket, head) : tunnel(request, socket, head),
)

const watch = [
  'watch',
  '--clear-screen=false',
  '--include=prisma/migrations',
  '--include=lib/server/services/check-worker.ts',
]
const serve = ['scripts/dev/serve.ts', 'serve', '--host', HOST, '--port', String(api.port), '--data-dir', '.dev']
const watcher = spawn(process.execPath, ['node_modules/tsx/dist/cli.mjs', ...watch, ...serve], {
  stdio: ['ignore', 'inherit', 'inherit'],
  // Never the developer's real database. Cookies ignore ports, so `localhost` keeps a sign-in at 127.0.0.1 apart.
  env: { ...process.env, DATABASE_URL: '', BECKON_PUBLIC_URL: `http://localhost:${port}` },
})
for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => watcher.kill(signal))
process.on('exit', () => watcher.kill())
await once(watcher, 'exit')
process.exit()
