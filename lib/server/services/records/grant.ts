import type { Grant, GrantStatus, Remotes, Signer } from '../../../contract/grants.ts'
import type { Db } from '../../db/database.ts'
import type { Grant as GrantRow, Prisma } from '../../db/prisma/client.ts'
import { idleEnd, isLive, liveAt } from './session.ts'

export const GRANT_DETAILS = {
  agent: { select: { id: true, name: true } },
  session: { select: { name: true, endedAt: true, lastSeenAt: true } },
} satisfies Prisma.GrantInclude
export type DetailedGrant = Prisma.GrantGetPayload<{ include: typeof GRANT_DETAILS }>

export const signersOf = (grant: Pick<GrantRow, 'signers'>): Signer[] => grant.signers as Signer[]
export const remotesOfGrant = ({ remotes }: Pick<GrantRow, 'remotes'>): Remotes | undefined =>
  (remotes as Remotes | null) ?? undefined
export const isUsedUp = ({ useCount, maxUses }: GrantRow): boolean => maxUses !== null && useCount >= maxUses

/** Why a grant no longer stands behind the calls that it admitted. Being used up is no such reason. */
export function lapseOf(grant: GrantRow, now: Date): GrantStatus | null {
  return grant.endReason ?? (grant.expiresAt <= now ? 'expired' : null)
}

function statusOf(grant: DetailedGrant, now: Date): GrantStatus {
  if (grant.endReason !== 'revoked' && isUsedUp(grant)) return 'used_up'
  return lapseOf(grant, now) ?? (grant.session && !isLive(grant.session, now) ? 'session_ended' : 'active')
}

export const hasUsesLeft = (db: Db): Prisma.GrantWhereInput => ({
  OR: [{ maxUses: null }, { useCount: { lt: db.grant.fields.maxUses } }],
})

/** The status `active` as a database filter. */
export const activeAt = (db: Db, now: Date): Prisma.GrantWhereInput => ({
  endedAt: null,
  expiresAt: { gt: now },
  AND: [hasUsesLeft(db), { OR: [{ sessionId: null }, { session: liveAt(now) }] }],
})

export function presentGrant(grant: DetailedGrant, now: Date): Grant {
  const status = statusOf(grant, now)
  // The sweep may not have written the end of an idle session yet.
  const sessionEnd = status === 'session_ended' && grant.session ? idleEnd(grant.session) : null
  return {
    id: grant.id,
    agent_id: grant.agentId,
    agent: grant.agent,
    session: grant.session?.name ?? null,
    scopes: grant.scopes,
    lasts: grant.lasts,
    status,
    action_digest: grant.actionDigest,
    remotes: remotesOfGrant(grant),
    uses: grant.useCount,
    max_uses: grant.maxUses,
    granted_by: signersOf(grant),
    request_id: grant.requestId,
    receipt_id: grant.receiptId,
    created_at: grant.createdAt.toISOString(),
    expires_at: grant.expiresAt.toISOString(),
    ended_at: (grant.endedAt ?? sessionEnd)?.toISOString() ?? null,
  }
}
