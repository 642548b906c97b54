import type { Api } from '../../client/api.ts'
import { listRequests, type RequestFilter } from '../../contract/request-operations.ts'
import type { BeckonRequest } from '../../contract/requests.ts'
import { CARD } from '../../core/wording/card-words.ts'
import { describeOutcome, KIND_LABELS, stakesOf, titleOf } from '../../core/wording/request-words.ts'
import { findAgentId, pagesOf } from '../lookup.ts'
import { oneLine, printJson, printTable } from '../output.ts'
import { timeLeft } from './card.ts'

export type Filter = Partial<RequestFilter>
export type FilterFlags = { agent?: string; mine?: boolean; status?: RequestFilter['status'] }

export async function toFilter(api: Api, { agent, mine, status = 'pending' }: FilterFlags): Promise<Filter> {
  const agent_id = await findAgentId((operation, input) => api.call(operation, input), agent)
  return { agent_id, status, for: mine ? 'me' : 'all', order: status === 'pending' ? 'triage' : 'settled' }
}

export async function findRequests(api: Api, filter: Filter): Promise<BeckonRequest[]> {
  const items: BeckonRequest[] = []
  for await (const page of pagesOf((paging) => api.call(listRequests, { query: { ...filter, ...paging } })))
    items.push(...page)
  return items
}

export function stateOf(request: BeckonRequest): string {
  if (request.status !== 'pending') return describeOutcome(request)
  if (request.kind === 'turn') return 'Awaits a reply'
  return `${request.urgency === 'high' ? 'Urgent, ' : ''}${timeLeft(request)} left`
}

const COLUMNS: Record<string, (request: BeckonRequest) => string> = {
  ID: ({ id }) => id,
  AGENT: ({ agent }) => agent.name,
  KIND: (request) => `${KIND_LABELS[request.kind]}${stakesOf(request).risk === 'high' ? ', high risk' : ''}`,
  STATE: stateOf,
  REQUEST: titleOf,
}

export const rowOf = (request: BeckonRequest): string =>
  oneLine(
    Object.values(COLUMNS)
      .map((cell) => cell(request))
      .join('  '),
  )

export async function printList(api: Api, filter: Filter, json: boolean | undefined): Promise<void> {
  const items = await findRequests(api, filter)
  if (json) printJson({ items, next_cursor: null })
  else if (items.length > 0) printTable(COLUMNS, items)
  else console.log(filter.status === 'pending' ? 'Nothing needs you.' : 'No requests match.')
}

/** What came of a decision that the server has confirmed. */
export function describeDecided(request: BeckonRequest): string {
  if (request.status === 'pending') return CARD.awaitsSecond
  const receipt = request.result?.consent_receipt
  return oneLine(`${describeOutcome(request)}.${receipt ? ` Receipt ${receipt.id}.` : ''}`)
}
