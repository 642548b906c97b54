import type { RequestListener } from 'node:http'
import { getRequestListener } from '@hono/node-server'
import { BeckonError } from '../../contract/errors.ts'
import type { Context } from '../context.ts'
import { createApi } from '../http/api.ts'
import { problemResponse } from '../http/problems.ts'
import { API_PATH, createDashboard } from './dashboard.ts'
import { type Exchange, watchExchange } from './exchanges.ts'
import { knownHosts } from './hosts.ts'
import type { Metrics } from './metrics.ts'
import type { Settings } from './settings.ts'

const UNKNOWN_HOST = 'Beckon does not answer to this host name. Name it in BECKON_PUBLIC_URL or BECKON_ALLOWED_HOSTS.'
/** Next shares this process, and needs the real Request and Response. */
const ADAPTER = { overrideGlobalObjects: false }

/** Answers the API itself, which is several times faster than through Next's router, and gives Next the rest. */
export function createHandler(ctx: Context, settings: Settings, metrics: Metrics | null): RequestListener {
  const routes = createApi(ctx)
  const api = getRequestListener(routes.fetch, ADAPTER)
  const scrape = metrics && getRequestListener(metrics.respond, ADAPTER)
  const refuseHost = getRequestListener(() => problemResponse(new BeckonError('forbidden', UNKNOWN_HOST)), ADAPTER)
  const dashboard = createDashboard(ctx.log)
  const isKnownHost = knownHosts(settings)
  const headers = new Map([
    ['content-security-policy', "frame-ancestors 'none'"],
    ['x-frame-options', 'DENY'],
    ['x-content-type-options', 'nosniff'],
    ['referrer-policy', 'same-origin'],
  ])
  if (ctx.publicUrl.startsWith('https:')) headers.set('strict-transport-security', 'max-age=15552000')
  const watched = metrics !== null || ctx.log.isLevelEnabled('debug')
  const report = (exchange: Exchange): void => {
    metrics?.observe(exchange)
    ctx.log.debug(exchange, 'Answered a call.')
  }
  const watchedApi: RequestListener = (request, response) => {
    if (watched) watchExchange(routes, request, response, report)
    return api(request, response)
  }
  return (request, response) => {
    response.setHeaders(headers)
    if (!isKnownHost(request.headers.host)) refuseHost(request, response)
    else if (API_PATH.test(request.url ?? '')) ctx.underway.add(watchedApi(request, response))
    else if (scrape && request.url === '/metrics') ctx.underway.add(scrape(request, response))
    else dashboard(request, response)
  }
}
