import type { Named } from '../../../contract/common.ts'
import { BeckonError } from '../../../contract/errors.ts'
import type { Unconfirmed } from '../../../contract/restore.ts'
import type { Context } from '../../context.ts'
import type { Db } from '../../db/database.ts'
import type { Prisma } from '../../db/prisma/client.ts'
import { type ActorOrSystem, type PersonActor, requireAdmin, SYSTEM } from '../actor.ts'
import { revokeAgentKey } from '../agents/update.ts'
import { deleteChannel } from '../channels/change.ts'
import { applyAuthorityChange } from '../grants/end.ts'
import { requirePasskey } from '../passkeys/require.ts'
import { type Tx, transact } from '../transaction.ts'
import { lockPeople, lockPeopleAs } from './lock.ts'
import { withdrawTokens } from './tokens.ts'
import { updatePerson } from './update.ts'

// Nobody can tell from a backup what was revoked after it, so all access in it is held until someone vouches for it.

const usable = (now: Date): Prisma.TokenWhereInput => ({
  revokedAt: null,
  OR: [{ expiresAt: null }, { expiresAt: { gt: now } }],
})

/** Returns how many things now wait to be confirmed. */
export async function holdAccess({ db, now }: Tx): Promise<number> {
  const data = { unconfirmed: true }
  await db.person.updateMany({ where: { active: true }, data })
  await db.agent.updateMany({ where: { keyHash: { not: null } }, data })
  await db.token.updateMany({ where: usable(now), data })
  await db.channel.updateMany({ where: { enabled: true }, data: { ...data, enabled: false } })
  return (await findUnconfirmed(db, now)).length
}

function entry(kind: Unconfirmed['kind'], { id, name }: Named, ...facts: string[]): Unconfirmed {
  return { id, kind, name, detail: facts.join(' · ') }
}

async function findUnconfirmed(db: Db, now: Date): Promise<Unconfirmed[]> {
  const held = { where: { unconfirmed: true }, orderBy: { id: 'asc' } } as const
  const people = await db.person.findMany({ orderBy: held.orderBy, include: { slackLinks: true, passkeys: true } })
  const nameOf = (personId: string | null): string => people.find(({ id }) => id === personId)?.name ?? 'the team'
  const agents = await db.agent.findMany(held)
  const tokens = await db.token.findMany({ ...held, where: { ...held.where, ...usable(now) } })
  const channels = await db.channel.findMany(held)
  return [
    ...people
      .filter((row) => row.unconfirmed)
      .map((row) => {
        const authority = (row.role !== 'auditor' && row.authority.join(', ')) || 'nothing'
        const slack = row.slackLinks.map(({ userName }) => `answers in Slack as ${userName}`)
        const passkeys = row.passkeys.map(({ name }) => `has the passkey ${name}`)
        return entry('person', row, row.email, row.role, `may approve ${authority}`, ...slack, ...passkeys)
      }),
    ...agents.map((row) => {
      const level = row.level.replace('_', '-')
      return entry('agent', row, `owned by ${nameOf(row.ownerId)}`, `level ${level}`, `key ends in ${row.keyHint}`)
    }),
    ...tokens.map((row) => entry('token', row, `acts as ${nameOf(row.personId)}`, `ends in ${row.hint}`)),
    ...channels.map((row) =>
      entry('channel', row, row.kind, `for ${row.recipients.join(', ') || nameOf(row.personId)}`),
    ),
  ]
}

export const listUnconfirmed = async (ctx: Context): Promise<{ items: Unconfirmed[] }> => ({
  items: await findUnconfirmed(ctx.db, ctx.now()),
})

async function confirm(tx: Tx, actor: ActorOrSystem, chosen: Unconfirmed[]): Promise<Unconfirmed[]> {
  const change = { where: { id: { in: chosen.map(({ id }) => id) }, unconfirmed: true }, data: { unconfirmed: false } }
  await tx.db.person.updateMany(change)
  await tx.db.agent.updateMany(change)
  await tx.db.token.updateMany(change)
  await tx.db.channel.updateMany({ ...change, data: { ...change.data, enabled: true } })
  // Requests go only to people who are confirmed.
  if (chosen.some(({ kind }) => kind === 'person')) await applyAuthorityChange(tx)
  for (const item of chosen) {
    const about = {
      personId: item.kind === 'person' ? item.id : undefined,
      agentId: item.kind === 'agent' ? item.id : undefined,
    }
    tx.audit({ type: 'team.access_confirmed', actor, ...about, data: item })
    tx.notify(item.kind, item.id)
  }
  return findUnconfirmed(tx.db, tx.now)
}

/** What a colleague has dealt with meanwhile is passed over. */
async function findChosen(db: Db, now: Date, ids: string[]): Promise<Unconfirmed[]> {
  const wanted = new Set(ids)
  return (await findUnconfirmed(db, now)).filter(({ id }) => wanted.has(id))
}

/** Returns what is left. */
export function confirmRestored(ctx: Context, caller: PersonActor, ids: string[]): Promise<Unconfirmed[]> {
  return transact(ctx, async (tx) => {
    const actor = await lockPeopleAs(tx, caller)
    requireAdmin(actor, 'confirm what a restore brought back')
    await requirePasskey(tx, actor, 'confirm what a restore brought back')
    return confirm(tx, actor, await findChosen(tx.db, tx.now, ids))
  })
}

export async function confirmPerson(tx: Tx, email: string): Promise<void> {
  const person = await tx.db.person.findUnique({ where: { email, unconfirmed: true } })
  if (person) await confirm(tx, SYSTEM, await findChosen(tx.db, tx.now, [person.id]))
}

export interface Confirmed {
  confirmed: Unconfirmed[]
  left: Unconfirmed[]
}

/** For the host's operator. Each of `names` is an id, a person's email address, or `*` for everything. */
export function confirmAsOperator(ctx: Context, names: string[]): Promise<Confirmed> {
  return transact(ctx, async (tx) => {
    await lockPeople(tx)
    const waiting = await findUnconfirmed(tx.db, tx.now)
    const chosen = new Set<Unconfirmed>()
    for (const name of names.map((each) => each.trim())) {
      const person = await tx.db.person.findUnique({ where: { email: name.toLowerCase() } })
      const found = waiting.filter(({ id }) => name === '*' || id === (person?.id ?? name))
      if (found.length === 0 && name !== '*')
        throw new BeckonError(
          'not_found',
          `Nothing called ${JSON.stringify(name)} waits to be confirmed, so nothing was changed. "beckon confirm" lists what does.`,
        )
      for (const item of found) chosen.add(item)
    }
    return { confirmed: [...chosen], left: await confirm(tx, SYSTEM, [...chosen]) }
  })
}

const REJECT: Record<Unconfirmed['kind'], (ctx: Context, actor: PersonActor, id: string) => Promise<unknown>> = {
  person: (ctx, actor, id) => updatePerson(ctx, actor, id, { active: false }),
  agent: revokeAgentKey,
  token: (ctx, caller, id) =>
    transact(ctx, async (tx) => {
      const actor = await lockPeopleAs(tx, caller)
      return withdrawTokens(tx, actor, (await tx.db.token.findUniqueOrThrow({ where: { id } })).personId, id)
    }),
  channel: deleteChannel,
}

/** Ends each for good, as if by hand. Returns what is left. */
export async function rejectRestored(ctx: Context, actor: PersonActor, ids: string[]): Promise<Unconfirmed[]> {
  requireAdmin(actor, 'reject what a restore brought back')
  // People come last, since their tokens and browsers go with them.
  for (const { kind, id } of (await findChosen(ctx.db, ctx.now(), ids)).reverse()) await REJECT[kind](ctx, actor, id)
  return findUnconfirmed(ctx.db, ctx.now())
}
