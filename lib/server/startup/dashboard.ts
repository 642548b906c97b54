import { randomBytes } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import type createNext from 'next'
import type { Logger } from 'pino'
import { DASHBOARD_DIR } from '../package-files.ts'

type Render = (request: IncomingMessage, response: ServerResponse) => Promise<void>

/** What is not the dashboard's to serve. */
export const API_PATH = /^\/(api|\.well-known)([/?]|$)/
const BUILD_FILE = join(DASHBOARD_DIR, '.next/required-server-files.json')

const contentSecurityPolicy = (nonce: string): string =>
  [
    "default-src 'none'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'`,
    `style-src 'self' 'nonce-${nonce}'`,
    // React writes a component's `style` as an attribute, which can load nothing under the rules below.
    "style-src-attr 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "font-src 'self'",
    "connect-src 'self'",
    "manifest-src 'self'",
    "worker-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join('; ')

export function securePage(
  request: IncomingMessage,
  response: ServerResponse,
  adjust = (policy: string) => policy,
): void {
  const nonce = randomBytes(16).toString('base64')
  const policy = adjust(contentSecurityPolicy(nonce))
  // Next takes the nonce for its own scripts from the request's headers.
  Object.assign(request.headers, { 'content-security-policy': policy, 'x-nonce': nonce })
  response.setHeader('content-security-policy', policy)
  response.setHeader('cross-origin-opener-policy', 'same-origin')
  response.setHeader('permissions-policy', 'camera=(), geolocation=(), microphone=(), payment=()')
}

async function loadNext(): Promise<Render> {
  // What Next's own standalone launcher sets. The variable is private to Next, so the package test guards it.
  Object.assign(process.env, {
    NODE_ENV: 'production',
    NEXT_TELEMETRY_DISABLED: '1',
    __NEXT_PRIVATE_STANDALONE_CONFIG: JSON.stringify(JSON.parse(readFileSync(BUILD_FILE, 'utf8')).config),
  })
  const load = createRequire(join(DASHBOARD_DIR, 'package.json'))
  const next: typeof createNext = load('next')
  // Next's server prints how long its config took, whatever `quiet` says, unless the config is loaded already.
  await load('next/dist/server/config').default('phase-production-server', DASHBOARD_DIR)
  // Given no server, Next takes every request with an Upgrade header from ours, and Java's client sends one.
  const app = next({ dev: false, dir: DASHBOARD_DIR, quiet: true, httpServer: createServer() })
  await app.prepare()
  return app.getRequestHandler()
}

function sendText(response: ServerResponse, status: number, text: string): void {
  if (!response.headersSent) response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' })
  response.end(`${text}\n`)
}

/** Serves the pages. Next is loaded at the first one, so that agents get their API back sooner after a restart. */
export function createDashboard(log: Logger): RequestListener {
  let loading: Promise<Render> | undefined
  return async (request, response) => {
    if (!loading && !existsSync(BUILD_FILE))
      return sendText(response, 503, 'The dashboard is not built. Run "npm run build".')
    securePage(request, response)
    try {
      loading ??= loadNext()
      await (await loading)(request, response)
    } catch (error) {
      log.error({ err: error }, 'A page failed.')
      sendText(response, 500, 'Something went wrong in Beckon. Its log has the cause.')
    }
  }
}
