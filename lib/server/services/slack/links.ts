import { randomBytes } from 'node:crypto'
import { MINUTE_MS } from '../../../contract/common.ts'
import { BeckonError } from '../../../contract/errors.ts'
import { SLACK_COMMAND, type Slack, type SlackCode } from '../../../contract/slack.ts'
import type { Context } from '../../context.ts'
import { newId } from '../../ids.ts'
import { hashSecret } from '../../secrets.ts'
import { actorOf, type PersonActor, requireMember } from '../actor.ts'
import { lockPeople, lockPeopleAs } from '../people/lock.ts'
import { recordLink, removeLinks, withdrawSlack } from '../people/slack-links.ts'
import { transact } from '../transaction.ts'
import { type App, getSlack, requireApp } from './app.ts'

const CODE_MS = 10 * MINUTE_MS
const WORKING = { active: true, unconfirmed: false }

export interface SlackUser {
  id: string
  /** The workspace in which Slack says that they acted. */
  workspaceId: string | undefined
}

/** A link takes proof from both sides: a sign-in gets the code, and Slack says who sent it. */
export function startSlackLink(ctx: Context, caller: PersonActor): Promise<SlackCode> {
  // A link would outlive a token that made it.
  if (caller.via !== 'browser')
    throw new BeckonError('forbidden', 'A token cannot link Slack. Sign in, and open Settings → Notifications.')
  return transact(ctx, async (tx) => {
    requireMember(await lockPeopleAs(tx, caller))
    await requireApp(tx.db)
    // Short enough to type on a phone. It cannot be guessed through Slack in ten minutes.
    const text = randomBytes(8).toString('hex')
    const [where, code] = [
      { personId: caller.id },
      { hash: hashSecret(text), expiresAt: new Date(tx.now.getTime() + CODE_MS) },
    ]
    await tx.db.slackCode.upsert({ where, create: { ...where, ...code }, update: code })
    return { command: `${SLACK_COMMAND} link ${text}`, expires_at: code.expiresAt.toISOString() }
  })
}

/** Returns the person whom the Slack user now acts as. */
export function finishSlackLink(
  ctx: Context,
  { workspaceId }: App,
  user: SlackUser & { name: string },
  code: string,
): Promise<PersonActor> {
  return transact(ctx, async (tx) => {
    await lockPeople(tx)
    const found = await tx.db.slackCode.findFirst({
      where: { hash: hashSecret(code.toLowerCase()), expiresAt: { gt: tx.now } },
    })
    const person = found && (await tx.db.person.findUnique({ where: { id: found.personId, ...WORKING } }))
    if (!person || user.workspaceId !== workspaceId)
      throw new BeckonError('not_found', 'That code is wrong, used or too old. Get a new one in Beckon.')
    const taken = await tx.db.slackLink.findFirst({
      where: { workspaceId, userId: user.id, personId: { not: person.id } },
    })
    // Otherwise a colleague could talk someone into sending a code, and so have their clicks signed with another name.
    if (taken)
      throw new BeckonError('conflict', 'Your Slack account is linked to another person. Unlink it in Beckon first.')
    const actor: PersonActor = { via: 'slack', ...actorOf(person) }
    await tx.db.slackCode.delete({ where: { personId: person.id } })
    await removeLinks(tx, actor, { personId: person.id })
    const link = { id: newId('slk'), personId: person.id, workspaceId, userId: user.id, userName: user.name }
    recordLink(tx, actor, 'person.slack_linked', await tx.db.slackLink.create({ data: { ...link, createdAt: tx.now } }))
    return actor
  })
}

export async function unlinkSlack(ctx: Context, caller: PersonActor): Promise<Slack> {
  await transact(ctx, async (tx) => withdrawSlack(tx, await lockPeopleAs(tx, caller), caller.id))
  return getSlack(ctx, caller)
}

/** The active person behind a click, or null. */
export async function findLinked(ctx: Context, { workspaceId }: App, user: SlackUser): Promise<PersonActor | null> {
  if (user.workspaceId !== workspaceId) return null
  const person = await ctx.db.person.findFirst({
    where: { ...WORKING, slackLinks: { some: { workspaceId, userId: user.id } } },
  })
  return person && { via: 'slack', ...actorOf(person) }
}
