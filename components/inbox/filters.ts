import { z } from 'zod'
import type { Input } from '@/lib/contract/operation'
import type { listRequests } from '@/lib/contract/request-operations'
import { dimensionSchema, statusSchema, urgencySchema } from '@/lib/contract/requests'

// A change reads the loaded pages again one after another, so fewer and larger pages show an arrival sooner.
export const PAGE_ROWS = 100

const text = z.string().min(1).max(200).optional().catch(undefined)

// An address can be edited by hand, so a value that means nothing is left out rather than refused.
const filtersSchema = z.object({
  view: z.enum(['me', 'all']).optional().catch(undefined),
  status: z
    .enum([...statusSchema.options, 'snoozed', 'settled', 'any'])
    .optional()
    .catch(undefined),
  agent: text,
  session: text,
  dimension: dimensionSchema.optional().catch(undefined),
  urgency: urgencySchema.optional().catch(undefined),
  q: text,
})
export type Filters = z.infer<typeof filtersSchema>

export function readFilters(values: Record<string, string | undefined>): Filters {
  return filtersSchema.parse(values)
}

/** The address of the list, or of one request within it. */
export function inboxHref(filters: Filters, id?: string): string {
  const given = Object.entries(filters).filter((entry): entry is [string, string] => Boolean(entry[1]))
  return `${id ? `/requests/${id}` : '/inbox'}${given.length > 0 ? `?${new URLSearchParams(given)}` : ''}`
}

/** Whether the list is a queue of work, as opposed to history. */
export function isQueue({ status = 'pending' }: Filters): boolean {
  return status === 'pending' || status === 'snoozed'
}

export function toListInput(filters: Filters): Input<typeof listRequests> {
  const { view = 'me', status = 'pending', agent, q, ...rest } = filters
  const query = { ...rest, for: view, agent_id: agent, q: q?.trim() || undefined, limit: PAGE_ROWS }
  if (status === 'pending' || status === 'snoozed') {
    return { query: { ...query, status: 'pending', order: 'triage', snoozed: status === 'snoozed' ? 'only' : 'hide' } }
  }
  return { query: status === 'any' ? query : { ...query, status, order: 'settled' } }
}
