import * as operations from '../../../contract/restore.ts'
import { confirmRestored, findUnconfirmed, rejectRestored } from '../../services/people/unconfirmed.ts'
import { type Route, route } from '../route.ts'

export const restoreRoutes: Route[] = [
  route(operations.listUnconfirmed, async ({ ctx }) => ({ items: await findUnconfirmed(ctx.db, ctx.now()) })),
  route(operations.confirmRestored, async ({ ctx, actor, body }) => ({
    items: await confirmRestored(ctx, actor, body.ids),
  })),
  route(operations.rejectRestored, async ({ ctx, actor, body }) => ({
    items: await rejectRestored(ctx, actor, body.ids),
  })),
]
