import { DEFAULT_POLICY } from '../../../contract/agents.ts'
import type { EventBody, GrantThen, Moment } from '../../../contract/audit.ts'
import { notFound } from '../../../contract/errors.ts'
import { canAct } from '../../../core/decisions/approvers.ts'
import type { Context } from '../../context.ts'
import type { Db } from '../../db/database.ts'
import { GRANT_DETAILS, presentGrant } from '../records/grant.ts'
import { findEvents } from './body.ts'

type Owner = NonNullable<Moment['standing']>['owner']
type Standing = Omit<NonNullable<Moment['standing']>, 'owner'> & { owner_id: string }

const AGENT_EVENTS = [
  'agent.created',
  'agent.updated',
  'agent.level_changed',
  'agent.key_rotated',
  'agent.key_revoked',
] as const

function apply(standing: Standing | null, { type, data }: EventBody): Standing | null {
  if (type === 'agent.created' || type === 'agent.updated') {
    const { level, pinned, paused, owner_id, policy } = data
    const key_revoked = standing?.key_revoked ?? false
    return { level, pinned, paused, owner_id, key_revoked, policy: { ...DEFAULT_POLICY, ...policy } }
  }
  if (!standing) return null
  if (type === 'agent.level_changed') return { ...standing, level: data.to, pinned: data.pinned }
  return { ...standing, key_revoked: type === 'agent.key_revoked' }
}

/** A person as they are now, with each later change undone. */
async function ownerAt(db: Db, id: string, at: Date): Promise<Owner> {
  const person = await db.person.findUniqueOrThrow({ where: { id } })
  for (const { data } of await findEvents(db, ['person.updated'], { personId: id, at: { gt: at } }))
    for (const [field, { from }] of Object.entries(data.changes ?? {})) Object.assign(person, { [field]: from })
  return { id, name: person.name, authority: canAct(person) ? person.authority : [] }
}

/** Each of these events says how things stood after it, so the latest of each kind is enough. */
async function standingAt(db: Db, agentId: string, at: Date): Promise<Moment['standing']> {
  const [[team], latest] = await Promise.all([
    findEvents(db, ['team.updated'], { at: { lte: at } }, 1),
    Promise.all(AGENT_EVENTS.map((type) => findEvents(db, [type], { agentId, at: { lte: at } }, 1))),
  ])
  const standing = latest
    .flat()
    .sort((a, b) => (a.at + a.id < b.at + b.id ? -1 : 1))
    .reduce(apply, null)
  if (!standing) return null
  const { owner_id, paused, ...rest } = standing
  return { ...rest, paused: paused || team?.data.paused === true, owner: await ownerAt(db, owner_id, at) }
}

async function grantsAt(db: Db, agentId: string, at: Date): Promise<GrantThen[]> {
  // A grant is never shortened to a time in the past, so its present expiry finds all that were in force.
  const rows = await db.grant.findMany({
    where: {
      agentId,
      createdAt: { lte: at },
      expiresAt: { gt: at },
      OR: [{ endedAt: null }, { endedAt: { gt: at } }, { uses: { some: { at } } }],
    },
    include: GRANT_DETAILS,
    orderBy: { id: 'desc' },
  })
  const grants: GrantThen[] = []
  for (const row of rows) {
    // The row may have been shortened since; the event has the limits as they were.
    const [terms] = await findEvents(db, ['grant.created', 'grant.shortened'], { grantId: row.id, at: { lte: at } }, 1)
    const { agent, agent_id, status, ended_at, ...given } = presentGrant(row, at)
    const uses = await db.grantUse.count({ where: { grantId: row.id, at: { lte: at } } })
    const { max_uses, expires_at } = terms?.data ?? given
    const grant = { ...given, session: given.session || null, uses, max_uses, expires_at }
    // At the moment of its last use it was still in force, or that call would seem to have had none.
    const spent = grant.max_uses !== null && grant.uses >= grant.max_uses
    if (!spent || (await db.grantUse.count({ where: { grantId: row.id, at } })) > 0) grants.push(grant)
  }
  return grants
}

/** What an agent could do at `at`, counting whatever changed in that very millisecond. */
export async function readMoment({ db }: Context, agentId: string, at: Date): Promise<Moment> {
  const agent = await db.agent.findUnique({ where: { id: agentId }, select: { id: true, name: true } })
  if (!agent) throw notFound('agent', agentId)
  const [standing, grants] = await Promise.all([standingAt(db, agentId, at), grantsAt(db, agentId, at)])
  return { agent, at: at.toISOString(), standing, grants }
}
