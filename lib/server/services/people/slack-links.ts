import type { Prisma, SlackLink } from '../../db/prisma/client.ts'
import type { PersonActor } from '../actor.ts'
import type { Tx } from '../transaction.ts'

export function recordLink(
  tx: Tx,
  actor: PersonActor,
  type: 'person.slack_linked' | 'person.slack_unlinked',
  link: SlackLink,
): void {
  const { personId, userName, workspaceId, userId } = link
  tx.audit({ type, actor, personId, data: { name: userName, workspace_id: workspaceId, user_id: userId } })
  tx.notify('person', personId)
}

export async function removeLinks(tx: Tx, actor: PersonActor, where: Prisma.SlackLinkWhereInput): Promise<void> {
  for (const link of await tx.db.slackLink.findMany({ where })) recordLink(tx, actor, 'person.slack_unlinked', link)
  await tx.db.slackLink.deleteMany({ where })
}

/** Ends a person's way in through Slack, with any code that would open it again. */
export async function withdrawSlack(tx: Tx, actor: PersonActor, personId: string): Promise<void> {
  await tx.db.slackCode.deleteMany({ where: { personId } })
  await removeLinks(tx, actor, { personId })
}
