import type { Api } from '../../client/api.ts'
import type { JsonObject } from '../../contract/common.ts'
import { BeckonError } from '../../contract/errors.ts'
import { listPeople } from '../../contract/people.ts'
import { getRequest, listRequests, previewApproval } from '../../contract/request-operations.ts'
import type { BeckonRequest } from '../../contract/requests.ts'
import { relatedTo } from '../../core/wording/card-words.ts'
import { stakesOf } from '../../core/wording/request-words.ts'
import type { Card, Subject } from './card.ts'

/** Edited arguments are classified afresh, so the card never shows the stakes of the original beside them. */
export async function editedSubject(api: Api, id: string, args: JsonObject): Promise<Subject> {
  const { scopes, risk_level, found } = await api.call(previewApproval, { params: { id }, body: { args } })
  return { args, scopes, risk: risk_level, found }
}

/** A second approver decides on the action as the first one left it. */
async function subjectOf(api: Api, request: BeckonRequest): Promise<Subject> {
  const { id, viewer, approvals, result, action, status } = request
  const first = approvals.at(-1)
  const found = result?.edited || first?.args ? undefined : request.findings
  if (!first?.args || status !== 'pending')
    return { args: result?.args ?? first?.args ?? action?.args, found, ...stakesOf(request) }
  // Only someone who could approve the edit may have it classified. The others see what the first one approved.
  const asApproved = { args: first.args, scopes: first.grant?.scopes ?? [], risk: null }
  if (!viewer) return asApproved
  return editedSubject(api, id, first.args).catch((error: unknown) => {
    if (error instanceof BeckonError && error.status === 403) return asApproved
    throw error
  })
}

export async function readCard(api: Api, id: string): Promise<Card> {
  const request = await api.call(getRequest, { params: { id } })
  const { viewer } = request
  const [subject, people, related] = await Promise.all([
    subjectOf(api, request),
    viewer && !viewer.mine ? api.call(listPeople, { query: { limit: 1000 } }) : { items: [] },
    api.call(listRequests, { query: relatedTo(request) }),
  ])
  return {
    request,
    subject,
    sentTo: people.items.filter((person) => request.assignee_ids.includes(person.id)).map(({ name }) => name),
    related: related.items.filter((each) => each.id !== id),
  }
}
