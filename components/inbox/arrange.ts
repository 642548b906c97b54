import type { BeckonRequest } from '@/lib/contract/requests'

/** `gone`: no longer in the server's list, and drawn only so that its place does not shift. */
export type Row = { request: BeckonRequest; gone: boolean }

export type Holds = {
  /** How many rows from the top must stay exactly where they are, because the pointer is among them. */
  frozen: number
  /** The open request, which keeps its row even when it is settled elsewhere. */
  openId: string | undefined
}

export function sessionKey({ agent_id, session }: BeckonRequest): string {
  return `${agent_id} ${session ?? ''}`
}

/** Sessions in the order of their most pressing request. */
export function groupBySession(requests: readonly BeckonRequest[]): BeckonRequest[] {
  const groups = new Map<string, BeckonRequest[]>()
  for (const request of requests) groups.set(sessionKey(request), [...(groups.get(sessionKey(request)) ?? []), request])
  return [...groups.values()].flat()
}

/** A list whose first page has been read again as `top`. What stood above its last row, and is not in it, has gone. */
export function withTop(top: readonly BeckonRequest[], list: readonly BeckonRequest[]): BeckonRequest[] {
  const ids = new Set(top.map(({ id }) => id))
  const last = list.findIndex(({ id }) => id === top.at(-1)?.id)
  return [...top, ...list.slice(last + 1).filter(({ id }) => !ids.has(id))]
}

/** The rows to draw: the server's order, except that whatever would move a frozen row goes just below them. */
export function arrange(before: readonly Row[], requests: readonly BeckonRequest[], { frozen, openId }: Holds): Row[] {
  const unplaced = new Map(requests.map((request) => [request.id, request]))
  const rows = before.slice(0, frozen).map(({ request }) => {
    const current = unplaced.get(request.id)
    unplaced.delete(request.id)
    return { request: current ?? request, gone: !current }
  })
  rows.push(...[...unplaced.values()].map((request) => ({ request, gone: false })))

  const openAt = before.findIndex(({ request }) => request.id === openId)
  const open = before[openAt]
  if (open && !rows.some(({ request }) => request.id === openId)) rows.splice(openAt, 0, { ...open, gone: true })
  return rows
}

/** The nearest row after (or before) `id` that is still in the list. From outside the list, its first row. */
export function neighbour(rows: readonly Row[], id: string | undefined, step: 1 | -1): BeckonRequest | undefined {
  const at = rows.findIndex(({ request }) => request.id === id)
  const ahead = step === 1 || at === -1 ? rows.slice(at + 1) : rows.slice(0, at).reverse()
  return ahead.find((row) => !row.gone)?.request
}
