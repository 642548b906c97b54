import type { AuditEvent, EventBody } from '../../../contract/audit.ts'
import type { Db } from '../../db/database.ts'
import { signersOf } from '../records/grant.ts'

type Event = EventBody & Pick<AuditEvent, 'seq' | 'hash' | 'agent_name'>

const grantIdsOf = ({ type, data }: Event): string[] => (type === 'call.decided' && data.grant_ids) || []

/** Adds who allowed each call. A grant keeps its signers' names as they were, so this does not change with time. */
export async function withAllowedBy(db: Db, events: Event[]): Promise<AuditEvent[]> {
  const grants = await db.grant.findMany({
    where: { id: { in: [...new Set(events.flatMap(grantIdsOf))] } },
    select: { id: true, receiptId: true, signers: true },
  })
  const consents = new Map(
    grants.map((row) => [row.id, { grant_id: row.id, receipt_id: row.receiptId, granted_by: signersOf(row) }]),
  )
  return events.map((event) => ({ ...event, allowed_by: grantIdsOf(event).flatMap((id) => consents.get(id) ?? []) }))
}
