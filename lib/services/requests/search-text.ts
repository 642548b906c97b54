import { stringifyJson } from '../../contract/json.ts'
import type { NewRequest } from '../../contract/requests.ts'
import type { Context } from '../../platform/context.ts'
import { maskSecrets, maskTokens } from '../../proof/mask.ts'
import { clip } from '../../rules/clip.ts'
import { bodyOf, WITH_AGENT } from './row.ts'

const SEARCHED_LENGTH = 2000
/** A request's row can hold a megabyte. */
const BATCH = 200

/** What a search looks in. It holds no credential, or a search would give one away a letter at a time. */
export function searchText(body: NewRequest, agentName: string, scopes: string[]): string {
  const [question, topic, given, context] = maskSecrets([
    body.question,
    body.topic,
    body.action?.args ?? {},
    body.context,
  ] as const)
  const args = Object.values(given).map((arg) => (typeof arg === 'string' ? arg : stringifyJson(arg)))
  const names = [body.session ?? [], agentName, body.action?.tool ?? [], scopes].flat().map(maskTokens)
  return `${question}\n${clip([topic, ...names, ...args, context].filter(Boolean).join('\n'), SEARCHED_LENGTH)}`.toLowerCase()
}

/** Once after an upgrade, rewrites the search text that was stored with credentials in it. */
export async function maskStoredSearch({ db }: Context): Promise<void> {
  if ((await db.team.count({ where: { searchMasked: false } })) === 0) return
  for (let after: string | undefined = ''; after !== undefined; ) {
    const where: { id: { gt: string } } = { id: { gt: after } }
    const rows = await db.request.findMany({ where, orderBy: { id: 'asc' }, include: WITH_AGENT, take: BATCH })
    for (const row of rows) {
      const text = searchText(bodyOf(row), row.agent.name, row.scopes)
      if (text !== row.searchText) await db.request.update({ where: { id: row.id }, data: { searchText: text } })
    }
    after = rows.at(-1)?.id
  }
  await db.team.updateMany({ data: { searchMasked: true } })
}
