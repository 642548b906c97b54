import type { lookup as Lookup, LookupAddress } from 'node:dns'
import { lookup } from 'node:dns/promises'
import { Agent, type IncomingMessage } from 'node:http'
import { connect, type Socket } from 'node:net'
import { type PrepareRequestFunctionOpts, type PrepareRequestFunctionResult, RequestError, Server } from 'proxy-chain'
import { judge, LOOPBACK_NAMES, type Reach, withoutBrackets } from './reach.ts'

/** The proxies that the user's own programs go through. */
export interface Upstream {
  http?: string | undefined
  https?: string | undefined
  except: string[]
}

/** npm and git ask their questions by POST. */
const isDownload = ({ method = '', url = '' }: IncomingMessage): boolean =>
  /^(?:GET|HEAD|CONNECT)$/.test(method) ||
  (method === 'POST' && /\/-\/npm\/v1\/security\/|\/git-upload-pack$/.test(new URL(url).pathname))

function upstreamFor(
  { http, https, except }: Upstream,
  { hostname, port, isHttp }: PrepareRequestFunctionOpts,
): string | undefined {
  const isExcepted = [...LOOPBACK_NAMES, ...except]
    .map((name) => name.replace(/^\*?\./, ''))
    .some((name) => name === '*' || [hostname, `${hostname}:${port}`].some((own) => `.${own}`.endsWith(`.${name}`)))
  const proxy = isExcepted ? undefined : isHttp ? http : https
  return proxy && (proxy.includes('://') ? proxy : `http://${proxy}`)
}

/** The connection goes to the addresses that were judged, whatever the name says by then. */
const answering = (found: LookupAddress[]): typeof Lookup =>
  ((_: string, { all }: { all?: boolean }, done: (error: null, ...answer: unknown[]) => void) =>
    all ? done(null, found) : done(null, found[0]?.address, found[0]?.family)) as typeof Lookup

/** The way out for one command. It listens nowhere itself, and is handed the connections that are made inside. */
export function createProxy(reach: Reach, upstream: Upstream, onRefused: (what: string) => void): Server {
  const httpAgent = new Agent()
  async function prepareRequestFunction(asked: PrepareRequestFunctionOpts): Promise<PrepareRequestFunctionResult> {
    const { hostname: host, port, request } = asked
    function check(addresses: string[]): void {
      const verdict = judge(reach, { host, port, addresses })
      if (verdict === 'open' || (verdict === 'downloads' && isDownload(request))) return
      const what = `${verdict === 'closed' ? 'a connection' : 'an upload'} to ${host}:${port}`
      onRefused(what)
      throw new RequestError(`Beckon's sandbox refused ${what}.\n`, 403)
    }
    // Even to look a name up would carry data out.
    check([])
    const upstreamProxyUrl = upstreamFor(upstream, asked)
    if (upstreamProxyUrl) return { upstreamProxyUrl }
    const found = await lookup(withoutBrackets(host), { all: true }).catch(() => {
      throw new RequestError(`${host} was not found.\n`, 502)
    })
    check(found.map(({ address }) => address))
    return { dnsLookup: answering(found), httpAgent }
  }
  return new Server({ prepareRequestFunction })
}

/** Joins a connection that was made inside to the same port of this machine. */
export function forward(inner: Socket, port: number): void {
  const outer = connect({ host: 'localhost', port, allowHalfOpen: true })
  inner.allowHalfOpen = true
  inner.on('error', () => outer.destroy()).pipe(outer)
  outer.on('error', () => inner.destroy()).pipe(inner)
}

/** The same for a registry on this machine that speaks plain HTTP, whose requests are held to downloads. */
export function forwardDownloads(
  { host }: URL,
  reach: Reach,
  onRefused: (what: string) => void,
): (inner: Socket) => void {
  const { server } = createProxy({ ...reach, hosts: [], ports: [], registries: [host] }, { except: [] }, onRefused)
  server.prependListener('request', (request: IncomingMessage) => {
    if (request.url?.startsWith('/')) request.url = `http://${host}${request.url}`
  })
  return (inner) => server.emit('connection', inner)
}
