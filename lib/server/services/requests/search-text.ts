import { stringifyJson } from '../../../contract/json.ts'
import type { NewRequest, Result } from '../../../contract/requests.ts'
import { answerSchema } from '../../../core/forms/answer-schema.ts'
import { describeValue } from '../../../core/forms/value-words.ts'
import { maskSecrets, maskTokens } from '../../../core/proof/mask.ts'
import { clip } from '../../../core/wording/clip.ts'
import type { Context } from '../../context.ts'
import type { Request } from '../../db/prisma/client.ts'
import { approvalsOf, bodyOf, storedResult, WITH_AGENT } from '../records/request.ts'

const SEARCHED_LENGTH = 2000
/** A request's row can hold a megabyte. */
const BATCH = 200

const asText = (value: unknown): string => (typeof value === 'string' ? value : stringifyJson(value))

/** What a search looks in. It holds no credential, or a search would give one away a letter at a time. */
export function searchText(body: NewRequest, agentName: string, scopes: string[]): string {
  const [question, topic, given, context] = maskSecrets([
    body.question,
    body.topic,
    body.action?.args ?? {},
    body.context,
  ] as const)
  const args = Object.values(given).map(asText)
  const names = [body.session ?? [], agentName, body.action?.tool ?? [], scopes].flat().map(maskTokens)
  return `${question}\n${clip([topic, ...names, ...args, context].filter(Boolean).join('\n'), SEARCHED_LENGTH)}`.toLowerCase()
}

/** What its result adds to that: the notes, the answer as it is sent and as it is shown, and an edit. */
export function settledText(row: Request, result: Result): string {
  const { options, schema } = bodyOf(row)
  const [value, args, ...notes] = maskSecrets([
    result.value,
    result.edited ? result.args : null,
    result.comment,
    ...approvalsOf(row).map(({ comment }) => comment),
  ] as const)
  const shown = value !== null && (options || schema) ? describeValue(value, answerSchema({ options, schema })) : null
  const scopes = args && result.authority_grants.flatMap((grant) => grant.scopes.map(maskTokens))
  return [...notes, shown, value, scopes, args && Object.values(args).map(asText).join('\n')]
    .flatMap((part) => (part === null ? [] : `\n${clip(asText(part), 2 * SEARCHED_LENGTH).toLowerCase()}`))
    .join('')
}

/** Once after an upgrade, rewrites the search text that was stored with credentials in it, and without the result. */
export async function maskStoredSearch({ db }: Context): Promise<void> {
  if ((await db.team.count({ where: { searchMasked: false } })) === 0) return
  for (let after: string | undefined = ''; after !== undefined; ) {
    const where: { id: { gt: string } } = { id: { gt: after } }
    const rows = await db.request.findMany({ where, orderBy: { id: 'asc' }, include: WITH_AGENT, take: BATCH })
    for (const row of rows) {
      const result = storedResult(row)
      const text = searchText(bodyOf(row), row.agent.name, row.scopes) + (result ? settledText(row, result) : '')
      if (text !== row.searchText) await db.request.update({ where: { id: row.id }, data: { searchText: text } })
    }
    after = rows.at(-1)?.id
  }
  await db.team.updateMany({ data: { searchMasked: true } })
}
