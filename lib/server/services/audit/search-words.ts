import type { EventBody } from '../../../contract/audit.ts'
import type { JsonObject } from '../../../contract/common.ts'
import type { Push } from '../../../contract/facts.ts'
import { isContainer } from '../../../contract/json.ts'
import type { ReceiptClaims } from '../../../contract/receipts.ts'
import { storable } from '../../../core/wording/clip.ts'

/** A file's contents would swell the index, so of any text but a command or a note only the start is searched. */
const VALUE_LENGTH = 500
const VALUES_LENGTH = 4000
const WHOLE_LENGTH = 17_000
const WHOLE = new Set(['command', 'question', 'comment', 'first_comment'])
/** What Beckon itself writes into every event of a kind, and would only drown a search. */
const SKIPPED = /^(?:kind|dimension|urgency|reason|why|rule|source|level|risk_level|cwd|pushes)$|(?:_ids?|digest|_at)$/

export interface SearchWords {
  words: string
  commits: string[]
}

/** A receipt, for the event that gave it. */
export type Given = Pick<ReceiptClaims, 'pushes' | 'scopes'> & { shown: JsonObject | null }

function textsOf(data: JsonObject): string[] {
  const texts: string[] = []
  let room = VALUES_LENGTH
  function visit(value: unknown, key: string): void {
    if (isContainer(value)) for (const [name, each] of Object.entries(value)) visit(each, name)
    else if (typeof value === 'string' && WHOLE.has(key)) texts.push(value.slice(0, WHOLE_LENGTH))
    else if (value !== null && value !== undefined && typeof value !== 'boolean' && room > 0) {
      texts.push(String(value).slice(0, VALUE_LENGTH))
      room -= Math.min(String(value).length, VALUE_LENGTH)
    }
  }
  for (const [name, value] of Object.entries(data)) if (!SKIPPED.test(name)) visit(value, name)
  return texts
}

const commitsOf = (pushes: readonly Push[]): string[] => [
  ...new Set(pushes.flatMap(({ tip, commits = [] }) => [tip ?? [], commits.map(({ id }) => id)].flat())),
]

const namesOf = ({ remote, address, ref, commits = [] }: Push): string[] => [
  `${remote ?? ''}/${ref ?? ''} ${address ?? ''}`,
  ...commits.map(({ subject }) => subject),
]

/** What finds an event. All of it has been masked. Of an erased one, only the commits that its receipt signs are left. */
export function searchWords({ data, scopes, erased }: EventBody, given: Given | undefined): SearchWords {
  const { question, action, approved_args, comment, first_comment, findings } = given?.shown ?? {}
  const shownPushes = (findings as { pushes?: Push[] } | undefined)?.pushes ?? []
  const pushes = [data as { pushes?: Push[] }, given].flatMap((each) => each?.pushes ?? [])
  const commits = commitsOf(pushes).map((id) => id.toLowerCase())
  const shown = textsOf({ question, action, approved_args, comment, first_comment })
  const named = [...scopes, ...(given?.scopes ?? []), ...[...pushes, ...shownPushes].flatMap(namesOf)]
  const texts = erased ? [] : [...textsOf(data), ...shown, ...named]
  return { commits, words: storable([...new Set([...commits, ...texts])].join('\n').toLowerCase(), 200_000) }
}
