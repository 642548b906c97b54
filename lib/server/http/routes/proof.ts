import * as audit from '../../../contract/audit.ts'
import * as keys from '../../../contract/keys.ts'
import * as receipts from '../../../contract/receipts.ts'
import { checkChain } from '../../services/audit/check.ts'
import { exportEvents } from '../../services/audit/export.ts'
import { listEvents } from '../../services/audit/list.ts'
import { readMoment } from '../../services/audit/moment.ts'
import { makeProof } from '../../services/audit/proof.ts'
import { searchReceipts } from '../../services/audit/search.ts'
import { eraseRequest } from '../../services/erasure/by-hand.ts'
import { getReceipt, listReceipts, listUses } from '../../services/receipts.ts'
import { listKeys, rotateKey } from '../../services/signing-keys.ts'
import { whileAllowed } from '../lasting-access.ts'
import { streamResponse } from '../reply.ts'
import { type Route, route } from '../route.ts'

const MEDIA_TYPES = { jsonl: 'application/x-ndjson', csv: 'text/csv; charset=utf-8' }

export const proofRoutes: Route[] = [
  route(receipts.listReceipts, async ({ ctx, actor, query }) =>
    listReceipts(ctx, actor, query, await searchReceipts(ctx, query)),
  ),
  route(receipts.getReceipt, ({ ctx, actor, params }) => getReceipt(ctx, actor, params.id)),
  route(receipts.getProof, ({ ctx, actor, params, query }) => makeProof(ctx, actor, params.id, query.commit)),
  route(receipts.listUses, ({ ctx, actor, params, query }) => listUses(ctx, actor, params.id, query)),

  route(audit.listEvents, ({ ctx, query }) => listEvents(ctx, query)),
  route(audit.checkChain, ({ ctx, query }) => checkChain(ctx, query.after)),
  route(audit.eraseRequest, ({ ctx, actor, params }) => eraseRequest(ctx, actor, params.id)),
  route(audit.getMoment, ({ ctx, query }) => readMoment(ctx, query.agent_id, query.at)),
  route(audit.exportEvents, async ({ ctx, query, request }) =>
    streamResponse(whileAllowed(ctx, request, await exportEvents(ctx, query)), {
      'content-type': MEDIA_TYPES[query.format],
      'content-disposition': `attachment; filename="beckon-audit-${ctx.now().toISOString().slice(0, 10)}.${query.format}"`,
    }),
  ),

  route(keys.listKeys, ({ ctx, query }) => listKeys(ctx, query)),
  route(keys.rotateKey, ({ ctx, actor }) => rotateKey(ctx, actor)),
]
