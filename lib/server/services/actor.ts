import type { SignInMethod } from '../../contract/accounts.ts'
import type { Role } from '../../contract/common.ts'
import { BeckonError } from '../../contract/errors.ts'
import type { Via } from '../../contract/grants.ts'
import type { PasskeySignature } from '../../contract/passkey-signature.ts'
import type { Signing } from '../../contract/passkeys.ts'

/** A decision as it will be written once it is signed. A grant in advance has no request. */
export type Draft = {
  requestId: string | null
  at: string
  receiptId: string
  grantId: string
  digest: string
}

/** A passkey's answer, checked, and made for the call that is running. */
export interface Touch {
  signature: PasskeySignature
  drafts: Draft[]
}

export interface PersonActor {
  type: 'person'
  id: string
  name: string
  role: Role
  /** The token or sign-in that they called with. */
  credentialId?: string | undefined
  /** The way that they came in. It goes into the trail and into receipts. */
  via?: Via | undefined
  /** For a browser: how it signed in. */
  method?: SignInMethod | undefined
  /** Set for a page that can use passkeys. */
  passkey?: { origin: string; signing: Signing | undefined; touch: Touch | undefined } | undefined
}

export interface AgentActor {
  type: 'agent'
  id: string
  name: string
  /** Of the key that it called with. */
  keyHash?: string
}

export type Actor = PersonActor | AgentActor

/** Beckon itself: a timer, a trigger, or the host's operator at the command line. */
export const SYSTEM = { type: 'system', id: null, name: 'Beckon' } as const
export type ActorOrSystem = Actor | typeof SYSTEM

export const actorOf = ({ id, name, role }: Omit<PersonActor, 'type'>): PersonActor => ({
  type: 'person',
  id,
  name,
  role,
})

export function requireMember(actor: PersonActor): void {
  if (actor.role !== 'admin' && actor.role !== 'member')
    throw new BeckonError('forbidden', 'An auditor reads everything and changes nothing. Ask a member or an admin.')
}

export function requireAdmin(actor: PersonActor, toDo: string): void {
  if (actor.role !== 'admin') throw new BeckonError('forbidden', `Only an admin can ${toDo}.`)
}

/** The `where` that keeps an agent to its own things. People see all, or the one agent that they name. */
export function visibleTo(actor: Actor, agentId?: string): { AND: { agentId: string }[] } {
  const ids = [actor.type === 'agent' ? actor.id : undefined, agentId]
  return { AND: ids.flatMap((id) => (id === undefined ? [] : [{ agentId: id }])) }
}
