import type { Caller } from '../client/transport.ts'
import { listAgents } from '../contract/agents.ts'
import type { Named, Page } from '../contract/common.ts'
import { listPeople } from '../contract/people.ts'
import { CliError } from '../server/host/cli-error.ts'

const PAGE_SIZE = 1000

type ReadPage<Item> = (query: { limit: number; cursor: string | undefined }) => Promise<Page<Item>>

/** Every page of a list, in turn. */
export async function* pagesOf<Item>(read: ReadPage<Item>): AsyncGenerator<Item[]> {
  let cursor: string | undefined
  do {
    const page = await read({ limit: PAGE_SIZE, cursor })
    yield page.items
    cursor = page.next_cursor ?? undefined
  } while (cursor)
}

/** A misspelt name must not read as "nothing happened", so it is an error. */
async function findId(
  what: string,
  wanted: string | undefined,
  read: ReadPage<Named & { email?: string }>,
): Promise<string | undefined> {
  if (!wanted) return wanted
  const ids: string[] = []
  const isWanted = (name: string | undefined): boolean => name?.toLowerCase() === wanted.toLowerCase()
  for await (const page of pagesOf(read))
    ids.push(...page.filter(({ id, name, email }) => [id, name, email].some(isWanted)).map(({ id }) => id))
  const [id, another] = ids
  if (!id) throw new CliError(`There is no ${what} "${wanted}". Give an exact name or an id.`)
  if (another)
    throw new CliError(`More than one ${what} is called "${wanted}". Give one of these ids: ${ids.join(', ')}.`)
  return id
}

export const findAgentId = (call: Caller, wanted: string | undefined): Promise<string | undefined> =>
  findId('agent', wanted, (query) => call(listAgents, { query }))

export const findPersonId = (call: Caller, wanted: string | undefined): Promise<string | undefined> =>
  findId('person', wanted, (query) => call(listPeople, { query }))
