// Other requests can repeat a request's text. Retention need not look for them, since they grow old in their turn.

import { ERASED } from '../../../contract/common.ts'
import { stringifyJson } from '../../../contract/json.ts'
import { type Call, Prisma, type Request } from '../../db/prisma/client.ts'
import { bodyOf, findingsOf, storedResult } from '../records/request.ts'
import type { AgentTx } from '../transaction.ts'
import { errorsOf } from './calls.ts'
import { eraseEvents } from './events.ts'
import { memoryKeyOf } from './requests.ts'

/** The requests that asked the same, and were given the kept answer. */
export async function answeredFromMemory({ db }: AgentTx, row: Request): Promise<Request[]> {
  const key = memoryKeyOf(row)
  if (!key) return []
  const recalled = await db.request.findMany({
    where: {
      id: { not: row.id },
      erasedAt: null,
      settledAt: { gte: row.settledAt ?? row.createdAt },
      result: { contains: '"source":"memory"' },
    },
  })
  return recalled.filter((other) => memoryKeyOf(other) === key && storedResult(other)?.provenance.source === 'memory')
}

/** Takes these calls out of the summaries that list them, and of the offers to restore a level that tell of them. */
export async function eraseQuotes(tx: AgentTx, { id, agentId }: Request, calls: Call[]): Promise<void> {
  if (calls.length === 0) return
  const times = calls.map(({ createdAt }) => createdAt.getTime())
  const errors = calls.flatMap(errorsOf)
  const createdAt = { gte: new Date(Math.min(...times)) }
  const where = { id: { not: id }, agentId, createdAt, erasedAt: null }
  for (const row of await tx.db.request.findMany({ where: { ...where, kind: { in: ['summary', 'restore'] } } })) {
    const [body, findings] = [bodyOf(row), findingsOf(row)]
    const triggered = row.kind === 'restore' && times.includes(row.createdAt.getTime())
    const steps = findings.steps?.map((step) =>
      calls.some(({ callId }) => callId === step.call_id) ? { ...step, summary: ERASED, scopes: [] } : step,
    )
    const recent_errors = body.recent_errors?.map((error) => (errors.includes(error) ? ERASED : error))
    const data = {
      body: stringifyJson({ ...body, recent_errors }),
      findings: stringifyJson({ ...findings, steps, why: triggered ? ERASED : findings.why }),
    }
    if (data.body === row.body && data.findings === row.findings) continue
    await tx.db.request.updateMany({ where: { id: row.id }, data })
    await tx.db.receipt.updateMany({ where: { requestId: row.id }, data: { shown: null } })
    if (triggered) await eraseEvents(tx, Prisma.sql`e.request_id = ${row.id} AND e.type = 'request.created'`)
    tx.notify('request', row.id, agentId)
  }
}
