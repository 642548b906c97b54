import { Hono } from 'hono'
import { BeckonError } from '../../contract/errors.ts'
import { JWKS_PATH } from '../../contract/keys.ts'
import { API_BASE } from '../../contract/operation.ts'
import type { Context } from '../context.ts'
import { readKeySet } from '../services/signing-keys.ts'
import { createAuthRoutes } from './auth.ts'
import { dispatch } from './dispatch.ts'
import { serveMcp } from './mcp.ts'
import { createOidcRoutes } from './oidc.ts'
import { problemResponse, toBeckonError } from './problems.ts'
import { ROUTES } from './routes/index.ts'

/** Everything under `/api` and `/.well-known`, as one web-standard handler. */
export function createApi(ctx: Context): Hono {
  const api = new Hono()

  api.get('/api/health', async (c) => {
    await ctx.database.check()
    return c.json({ status: 'ok' })
  })

  api.get(JWKS_PATH, async (c) => c.json(await readKeySet(ctx), 200, { 'cache-control': 'no-cache' }))

  api.route('/', createAuthRoutes(ctx))
  if (ctx.oidc) api.route('/', createOidcRoutes(ctx, ctx.oidc))

  api.all('/api/mcp', (c) => serveMcp(ctx, c.req.raw))

  // The first match wins, so `/requests/counts` must come before `/requests/:id`.
  const parameters = (path: string): number => path.split(':').length
  for (const route of ROUTES.toSorted((a, b) => parameters(a.operation.path) - parameters(b.operation.path))) {
    api.on(route.operation.method, API_BASE + route.operation.path, (c) => dispatch(ctx, route, c))
  }

  api.notFound((c) => {
    const detail = `There is no route ${c.req.method} ${c.req.path}. ${API_BASE}/openapi.json lists them all.`
    return problemResponse(new BeckonError('not_found', detail))
  })
  api.onError((error) => problemResponse(toBeckonError(error, ctx.log)))
  return api
}
