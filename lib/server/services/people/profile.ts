import { isDeepStrictEqual } from 'node:util'
import type { Expected } from '../../../contract/expected.ts'
import type { Person, Profile, Topics } from '../../../contract/people.ts'
import { authorityCovers } from '../../../core/scopes/scopes.ts'
import type { Context } from '../../context.ts'
import { type PersonActor, requireAdmin } from '../actor.ts'
import { readAuthority } from './scopes.ts'
import { editPerson } from './update.ts'

function tidy(topics: Topics | undefined): Topics | undefined {
  const trimmed = topics?.map(({ topic, description }) => ({ topic: topic.trim(), description: description.trim() }))
  return trimmed && [...new Map(trimmed.map((each) => [JSON.stringify(each), each])).values()]
}

/** The stand-in's scopes that `authority` still covers. Wider authority never adds to them. */
function stillLent(lent: string[], authority: string[]): string[] {
  const kept = lent.filter((scope) => authorityCovers(authority, scope))
  const narrowed = authority.filter((scope) => authorityCovers(lent, scope) && !authorityCovers(kept, scope))
  return [...kept, ...narrowed]
}

export function putProfile(
  ctx: Context,
  caller: PersonActor,
  id: string,
  input: Partial<Profile> & { expected?: Expected },
): Promise<Person> {
  return editPerson(ctx, caller, id, input.expected, async (_tx, actor, row) => {
    const topics = { capabilities: tidy(input.capabilities), information: tidy(input.information) }
    if (!input.authority) return topics
    const authority = readAuthority(input.authority, 'authority')
    // A member may send back the whole profile that they read.
    if (isDeepStrictEqual(authority.toSorted(), row.authority.toSorted())) return topics
    requireAdmin(actor, 'change a person’s authority')
    return { ...topics, authority, standInScopes: stillLent(row.standInScopes, authority) }
  })
}
