import { invalidField } from '../../../contract/errors.ts'
import { canAct } from '../../../core/decisions/approvers.ts'
import type { Context } from '../../context.ts'
import type { Person as PersonRow } from '../../db/prisma/client.ts'
import { actorOf, type PersonActor, requireAdmin } from '../actor.ts'
import { applyChange, forgetBrowsers } from '../channels/change.ts'
import { agentSnapshot } from '../records/agent.ts'
import { lockAllAgents, type Tx, transact } from '../transaction.ts'
import { withdrawInvitations } from './invitations.ts'
import { withdrawLinks } from './links.ts'
import { lockPeople } from './lock.ts'
import { withdrawSlack } from './slack-links.ts'
import { withdrawTokens } from './tokens.ts'

/** Ends all that someone with the person's password could have opened, but for the sign-in `keepId` and its push. */
export async function endAccess(tx: Tx, actor: PersonActor, { id, email }: PersonRow, keepId = ''): Promise<void> {
  await tx.db.signIn.deleteMany({ where: { userId: id, id: { not: keepId } } })
  tx.notify('person', id)
  await withdrawTokens(tx, actor, id)
  await withdrawSlack(tx, actor, id)
  await forgetBrowsers(tx, actor, { personId: id, OR: [{ credentialId: null }, { credentialId: { not: keepId } }] })
  await withdrawInvitations(tx, actor, { createdById: id })
  await withdrawLinks(tx, 'reset', email)
  await withdrawLinks(tx, 'pairing', email)
}

export async function handAgentsOver(tx: Tx, actor: PersonActor, fromId: string, ownerId: string): Promise<void> {
  requireAdmin(actor, 'hand agents to another owner')
  const heir = await tx.db.person.findUnique({ where: { id: ownerId } })
  if (!heir || !canAct(heir) || ownerId === fromId)
    throw invalidField('hand_agents_to', 'The new owner must be another active member or admin.')
  await lockAllAgents(tx)
  for (const agent of await tx.db.agent.updateManyAndReturn({ where: { ownerId: fromId }, data: { ownerId } })) {
    const data = { ...agentSnapshot(agent), changes: { owner_id: ownerId } }
    tx.audit({ type: 'agent.updated', actor, agentId: agent.id, data })
    tx.notify('agent', agent.id)
  }
}

/** For a person who is being deactivated, or made an auditor. */
export async function stopAgents(tx: Tx, actor: PersonActor, { id, name }: PersonRow): Promise<void> {
  await lockAllAgents(tx)
  // Their keys are refused because the owner cannot act. The signal wakes their waiting calls.
  for (const agent of await tx.db.agent.findMany({ where: { ownerId: id, keyHash: { not: null } } })) {
    tx.audit({ type: 'agent.stopped', actor, agentId: agent.id, personId: id, data: { name: agent.name, owner: name } })
    tx.notify('agent', agent.id)
  }
}

/** For a person who is being deactivated: nothing more is sent to them. */
export async function cutOff(tx: Tx, actor: PersonActor, { id, email }: PersonRow): Promise<void> {
  for (const row of await tx.db.channel.findMany()) {
    const recipients = row.recipients.filter((address) => address.toLowerCase() !== email)
    const listed = recipients.length < row.recipients.length
    if (listed && recipients.length > 0)
      await applyChange(tx, actor, await tx.db.channel.update({ where: { id: row.id }, data: { recipients } }), {})
    else if (listed || row.personId === id) await applyChange(tx, actor, row, { enabled: false })
  }
}

export function endSignIn(ctx: Context, { id, userId }: { id: string; userId: string }): Promise<void> {
  return transact(ctx, async (tx) => {
    await lockPeople(tx)
    if ((await tx.db.signIn.deleteMany({ where: { id } })).count === 0) return
    const actor = actorOf(await tx.db.person.findUniqueOrThrow({ where: { id: userId } }))
    await forgetBrowsers(tx, actor, { credentialId: id })
    tx.audit({ type: 'person.signed_out', actor })
    tx.notify('person', userId)
  })
}
