import type { JsonObject } from '../../../contract/common.ts'
import type { Grant } from '../../../contract/grants.ts'
import type { Dimension, Result, Status } from '../../../contract/requests.ts'
import { guidanceFor } from '../../../core/wording/guidance.ts'
import type { ActorOrSystem } from '../actor.ts'

/** How a request ended. */
export interface Settlement {
  status: Exclude<Status, 'pending'>
  source: Result['provenance']['source']
  /** Whose decision it is: for a kept answer its author, for a timeout nobody. */
  by: Pick<ActorOrSystem, 'id' | 'name'> | null
  value?: unknown
  args?: JsonObject | undefined
  edited?: boolean
  comment?: string | undefined
  infoUpdates?: Result['info_updates']
  grants?: Grant[]
  receipt?: Result['consent_receipt']
}

export const EXPIRY: Settlement = { status: 'expired', source: 'timeout', by: null }

export function toResult(dimension: Dimension, settlement: Settlement, at: Date): Result {
  const { status, source, edited = false, grants = [] } = settlement
  return {
    approved: status === 'approved',
    value: settlement.value ?? null,
    args: settlement.args ?? null,
    edited,
    comment: settlement.comment || null,
    info_updates: settlement.infoUpdates ?? [],
    authority_grants: grants.map(({ id, scopes, lasts, session, max_uses, expires_at, action_digest }) => {
      return { id, scopes, lasts, session, max_uses, expires_at, action_digest }
    }),
    provenance: { source, actor_id: settlement.by?.id ?? null, timestamp: at.toISOString() },
    consent_receipt: settlement.receipt ?? null,
    guidance: guidanceFor(dimension, status, { source, edited, granted: grants.length > 0 }),
  }
}
