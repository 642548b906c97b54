import type { Via } from '../../contract/grants.ts'
import type { PasskeySignature } from '../../contract/passkey-signature.ts'
import { authorityCovers } from '../scopes/scopes.ts'

/** The parts of a person that decide what they may approve. */
export interface Member {
  id: string
  name: string
  role: string
  active: boolean
  authority: string[]
  awayUntil: Date | null
  standInId: string | null
  standInScopes: string[]
  /** By themselves, or by the team. */
  passkeyRequired?: boolean
}

/** A person who approves in their own right, or for someone who is away. */
export interface Approver {
  person: Member
  onBehalfOf: Member | null
  via?: Via | undefined
  passkey?: PasskeySignature | undefined
}

export interface Matter {
  scopes: readonly string[]
  /** The agent's owner, who with the admins decides whatever has no scopes. */
  ownerId: string
}

export const canAct = (person: Pick<Member, 'role' | 'active'>): boolean =>
  person.active && (person.role === 'admin' || person.role === 'member')
export const isAdmin = (person: Member): boolean => canAct(person) && person.role === 'admin'
export const isAway = (person: Member, now: Date): boolean => person.awayUntil !== null && person.awayUntil > now

/** Whether they approve high risk only with a passkey. Lent authority keeps its lender's requirement. */
export const mustSign = ({ person, onBehalfOf }: Approver): boolean =>
  Boolean(person.passkeyRequired || onBehalfOf?.passkeyRequired)

function holds(person: Member, { scopes, ownerId }: Matter): boolean {
  if (!canAct(person)) return false
  if (scopes.length === 0) return person.id === ownerId || person.role === 'admin'
  return scopes.every((scope) => authorityCovers(person.authority, scope))
}

/** Every right under which `person` could approve, their own first. Standing in is never passed on. */
export function waysToApprove(person: Member, people: readonly Member[], matter: Matter, now: Date): Approver[] {
  if (!canAct(person)) return []
  const delegated = people.filter(
    (away) =>
      away.standInId === person.id &&
      isAway(away, now) &&
      holds(away, matter) &&
      (matter.scopes.length > 0 || away.id === matter.ownerId) &&
      matter.scopes.every((scope) => authorityCovers(away.standInScopes, scope)),
  )
  return [...(holds(person, matter) ? [null] : []), ...delegated].map((onBehalfOf) => ({ person, onBehalfOf }))
}

interface Signed {
  person: { id: string }
  on_behalf_of: { id: string } | null
}

/** `signer` as an approver, if the right under which they signed still holds. */
export function validApprover(signer: Signed, people: readonly Member[], matter: Matter, now: Date): Approver | null {
  const person = people.find(({ id }) => id === signer.person.id)
  const approvers = person ? waysToApprove(person, people, matter, now) : []
  return approvers.find(({ onBehalfOf }) => onBehalfOf?.id === signer.on_behalf_of?.id) ?? null
}

/** The first of these that involves nobody who already signed, in person or through a stand-in. */
export function newApprover(approvers: readonly Approver[], signed: readonly Signed[]): Approver | null {
  const counted = new Set(signed.flatMap(({ person, on_behalf_of }) => [person.id, on_behalf_of?.id ?? person.id]))
  return (
    approvers.find(({ person, onBehalfOf }) => !counted.has(person.id) && !counted.has(onBehalfOf?.id ?? '')) ?? null
  )
}
