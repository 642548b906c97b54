import type { Agent } from '../../../contract/agents.ts'
import type { Named, Page } from '../../../contract/common.ts'
import { notFound } from '../../../contract/errors.ts'
import { adminLevelOf } from '../../../core/decisions/agent-change.ts'
import { openAt } from '../../../core/decisions/deadlines.ts'
import { callsInLastMinute } from '../../../core/decisions/levels.ts'
import type { Context } from '../../context.ts'
import type { Prisma } from '../../db/prisma/client.ts'
import { newestFirst, type PageQuery, toPage } from '../paging.ts'
import { policyOf } from '../records/agent.ts'
import { isLive, streaksOf, UNNAMED } from '../records/session.ts'

const details = (now: Date) =>
  ({
    owner: { select: { id: true, name: true, active: true, role: true } },
    sessions: { where: { endedAt: null } },
    requests: { select: { createdAt: true }, orderBy: { id: 'desc' }, take: 1 },
    calls: { select: { createdAt: true }, orderBy: { id: 'desc' }, take: 1 },
    _count: { select: { requests: { where: { kind: { not: 'turn' }, ...openAt(now) } } } },
  }) satisfies Prisma.AgentInclude

function whyStopped({
  owner,
  unconfirmed,
}: {
  owner: { active: boolean; role: string }
  unconfirmed: boolean
}): Agent['stopped'] {
  if (!owner.active) return 'owner_deactivated'
  if (owner.role === 'auditor') return 'owner_auditor'
  return unconfirmed ? 'unconfirmed' : null
}

function present(agent: Prisma.AgentGetPayload<{ include: ReturnType<typeof details> }>, now: Date): Agent {
  const live = agent.sessions.filter((session) => isLive(session, now))
  const streaks = live.map((session) => streaksOf(session, agent))
  const highest = (counts: number[]): number => counts.reduce((a, b) => Math.max(a, b), 0)
  const lastSeen = highest([...agent.requests, ...agent.calls].map(({ createdAt }) => createdAt.getTime()))
  return {
    id: agent.id,
    name: agent.name,
    owner_id: agent.ownerId,
    owner: { id: agent.owner.id, name: agent.owner.name },
    level: agent.level,
    max_level: agent.maxLevel,
    pinned: agent.pinned,
    paused: agent.paused,
    policy: policyOf(agent),
    admin_limits: { level: adminLevelOf(agent), max_level: agent.adminMaxLevel, paused: agent.adminPaused },
    key_hint: agent.keyHint,
    stopped: whyStopped(agent),
    pending_requests: agent._count.requests,
    live_sessions: live.filter(({ name }) => name !== UNNAMED).length,
    streak: {
      successes: highest(streaks.map(({ successes }) => successes)),
      failures: highest(streaks.map(({ failures }) => failures)),
      calls_last_minute: highest(streaks.map((each) => callsInLastMinute(each, now))),
      unreviewed_steps: highest(live.map(({ unreviewedSteps }) => unreviewedSteps)),
    },
    tightened_sessions: live.flatMap(({ name, level, pinned }) => (level ? [{ name, level, pinned }] : [])),
    unseen_rise: agent.unseenRise,
    last_seen_at: lastSeen > 0 ? new Date(lastSeen).toISOString() : null,
    created_at: agent.createdAt.toISOString(),
  }
}

export async function getAgent(ctx: Context, id: string): Promise<Agent> {
  const now = ctx.now()
  const row = await ctx.db.agent.findUnique({ where: { id }, include: details(now) })
  if (!row) throw notFound('agent', id)
  return present(row, now)
}

export async function listAgents(ctx: Context, query: PageQuery): Promise<Page<Agent>> {
  const now = ctx.now()
  const { after, page } = newestFirst(query)
  const rows = await ctx.db.agent.findMany({ where: after, include: details(now), ...page })
  return toPage(rows, query.limit, (row) => present(row, now))
}

export async function listRises(ctx: Context, ownerId: string): Promise<{ items: (Named & { rise: string })[] }> {
  const items = await ctx.sql<Named & { rise: string }>`
    SELECT id, name, unseen_rise AS rise FROM agents WHERE owner_id = ${ownerId} AND unseen_rise IS NOT NULL ORDER BY id`
  return { items }
}
