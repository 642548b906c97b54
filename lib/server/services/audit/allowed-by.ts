import type { AuditEvent } from '../../../contract/audit.ts'
import type { Signer } from '../../../contract/grants.ts'
import type { Db } from '../../db/database.ts'

type Event = Omit<AuditEvent, 'allowed_by'>

const grantIdsOf = ({ type, data }: Event): string[] =>
  type === 'call.decided' && Array.isArray(data.grant_ids) ? data.grant_ids : []

/** Adds who allowed each call. A grant keeps its signers' names as they were, so this does not change with time. */
export async function withAllowedBy(db: Db, events: Event[]): Promise<AuditEvent[]> {
  const grants = await db.grant.findMany({
    where: { id: { in: [...new Set(events.flatMap(grantIdsOf))] } },
    select: { id: true, receiptId: true, signers: true },
  })
  const consents = new Map(
    grants.map(({ id, receiptId, signers }) => [
      id,
      { grant_id: id, receipt_id: receiptId, granted_by: signers as Signer[] },
    ]),
  )
  return events.map((event) => ({ ...event, allowed_by: grantIdsOf(event).flatMap((id) => consents.get(id) ?? []) }))
}
