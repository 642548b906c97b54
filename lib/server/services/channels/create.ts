import { setTimeout as sleep } from 'node:timers/promises'
import { ASKING_EVENTS, type Channel, defaultEvents, eventsNamed, type NewChannel } from '../../../contract/channels.ts'
import { invalidField } from '../../../contract/errors.ts'
import { canAct } from '../../../core/decisions/approvers.ts'
import { findColleague } from '../../../core/decisions/routing.ts'
import type { Context } from '../../context.ts'
import type { Prisma } from '../../db/prisma/client.ts'
import { newId } from '../../ids.ts'
import { resolveDestination } from '../../notify/addresses.ts'
import { type Destination, SendError } from '../../notify/types.ts'
import { newWebhookSecret } from '../../notify/webhook.ts'
import { type PersonActor, requireAdmin } from '../actor.ts'
import { loadColleagues } from '../colleagues.ts'
import { type Tx, transact } from '../transaction.ts'
import { presentChannel } from './read.ts'

const LOOKUP_MS = 2000

/** A name that does not resolve just now is accepted, since every send checks it again. */
export async function requireAllowed(field: string, destination: Destination): Promise<void> {
  await Promise.race([resolveDestination(destination), sleep(LOOKUP_MS, null, { ref: false })]).catch((error) => {
    if (error instanceof SendError) throw invalidField(field, `${error.message} Use another address.`)
  })
}

export const expandEvents = (names: readonly string[]): string[] => [...new Set(names.flatMap(eventsNamed))]

type Columns = Omit<Prisma.ChannelCreateManyInput, 'id' | 'createdAt' | 'restUntil' | 'refilledAt'>

export async function insertChannel(tx: Tx, actor: PersonActor, columns: Columns): Promise<Channel> {
  const times = { createdAt: tx.now, restUntil: tx.now, refilledAt: tx.now }
  const events = columns.personal ? ASKING_EVENTS : columns.events
  const row = await tx.db.channel.create({
    data: { id: newId('chn'), addedById: actor.id, ...columns, events, ...times },
  })
  const channel = presentChannel(row)
  tx.audit({ type: 'channel.created', actor, data: channel })
  tx.notify('channel', row.id)
  return channel
}

type Audience = Pick<Columns, 'personal' | 'personId' | 'recipients' | 'sender'>

async function audience(tx: Tx, actor: PersonActor, input: NewChannel): Promise<Audience> {
  if (input.kind === 'email') {
    const recipients = [input.to ?? []].flat()
    const sender = input.from ?? (await tx.db.person.findUniqueOrThrow({ where: { id: actor.id } })).email
    return { personal: recipients.length === 0, recipients, sender }
  }
  if (input.kind === 'webhook' || input.person_id === undefined) return { personal: false }
  const members = (await loadColleagues(tx.sql)).filter(canAct)
  const person = findColleague(members, input.person_id === 'me' ? actor.id : input.person_id)
  if (!person) throw invalidField('person_id', 'No active member has this id or email.')
  return { personal: true, personId: person.id }
}

export async function createChannel(
  ctx: Context,
  actor: PersonActor,
  input: NewChannel,
): Promise<Channel & { secret?: string }> {
  requireAdmin(actor, 'add a channel')
  const { kind, url, name = new URL(url).host, events = defaultEvents(kind) } = input
  await requireAllowed('url', { url, publicOnly: false })
  const secret = kind === 'webhook' ? newWebhookSecret() : undefined
  const columns = { kind, url, name, events: expandEvents(events), secret: kind === 'ntfy' ? input.token : secret }
  const channel = await transact(ctx, async (tx) =>
    insertChannel(tx, actor, { ...columns, ...(await audience(tx, actor, input)) }),
  )
  return { ...channel, secret }
}
