import { BeckonError } from '../../../contract/errors.ts'
import type { Expected } from '../../../contract/expected.ts'
import type { Team } from '../../../contract/team.ts'
import { readScopes } from '../../../core/decisions/grant-terms.ts'
import type { Context } from '../../context.ts'
import type { Team as TeamRow } from '../../db/prisma/client.ts'
import { type PersonActor, requireAdmin, requireMember } from '../actor.ts'
import { followRules } from '../asking/follow.ts'
import { requireExpected } from '../expected.ts'
import { applyPasskeyRequirement } from '../grants/end.ts'
import { requirePasskey, requireTouch } from '../passkeys/require.ts'
import { type Tx, transact } from '../transaction.ts'

export const presentTeam = (team: TeamRow): Team => ({
  paused: team.paused,
  paused_by_admin: team.pausedByAdmin,
  two_person_scopes: team.twoPersonScopes,
  trusted_servers: team.trustedServers,
  passkey_required: team.passkeyRequired,
  escalate_after_seconds: team.escalateAfterSeconds,
  retention_days: team.retentionDays,
})

const isLooser = (after: TeamRow, before: TeamRow): boolean =>
  after.trustedServers.some((name) => !before.trustedServers.includes(name)) ||
  before.twoPersonScopes.some((scope) => !after.twoPersonScopes.includes(scope))

/** Puts changes of the team's rules and settings in one order. Take it before any agent's lock. */
export const lockTeam = (tx: Tx): Promise<unknown> => tx.sql`SELECT 1 FROM team FOR NO KEY UPDATE`

export const getTeam = async (ctx: Context): Promise<Team> => presentTeam(await ctx.db.team.findFirstOrThrow())

/** Any member may pause all agents, and resume them unless an admin paused them. The rest needs an admin. */
export async function updateTeam(
  ctx: Context,
  actor: PersonActor,
  { expected, paused_by_admin: _, ...change }: Partial<Team> & { expected?: Expected },
): Promise<Team> {
  requireMember(actor)
  const { paused, ...settings } = change
  if (Object.keys(settings).length > 0) requireAdmin(actor, 'change the team’s settings')
  const admin = actor.role === 'admin'
  const data = {
    paused,
    pausedByAdmin: admin ? paused : undefined,
    twoPersonScopes: settings.two_person_scopes && readScopes(settings.two_person_scopes, null, 'two_person_scopes'),
    trustedServers: settings.trusted_servers,
    passkeyRequired: settings.passkey_required,
    escalateAfterSeconds: settings.escalate_after_seconds,
    retentionDays: settings.retention_days,
  }
  const updated = await transact(ctx, async (tx) => {
    await lockTeam(tx)
    const before = await tx.db.team.findFirstOrThrow()
    requireExpected(presentTeam(before), expected)
    const team = await tx.db.team.update({ where: { id: 1 }, data })
    if (team.passkeyRequired !== before.passkeyRequired) {
      requireTouch(tx, actor, `${team.passkeyRequired ? 'start' : 'stop'} requiring passkeys of the team`)
      await applyPasskeyRequirement(tx)
    }
    if (isLooser(team, before)) await requirePasskey(tx, actor, 'loosen the team’s rules')
    if ((team.retentionDays ?? Infinity) < (before.retentionDays ?? Infinity))
      await requirePasskey(tx, actor, 'erase by age')
    if (team.pausedByAdmin && !team.paused)
      throw new BeckonError('forbidden', 'An admin paused all agents, and only an admin can resume them.')
    tx.audit({ type: 'team.updated', actor, data: { ...presentTeam(team), changes: change } })
    tx.notify('team', null)
    return presentTeam(team)
  })
  if (settings.two_person_scopes || settings.trusted_servers) await followRules(ctx)
  return updated
}
