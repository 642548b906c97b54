import type { Link } from '../../client/link.ts'
import type { JsonObject } from '../../contract/common.ts'
import { listPeople } from '../../contract/people.ts'
import { getRequest, listRequests, previewApproval } from '../../contract/request-operations.ts'
import { relatedTo } from '../../rules/card-words.ts'
import type { Card, Subject } from './card.ts'

/** Edited arguments are classified afresh, so the card never shows the stakes of the original beside them. */
export async function editedSubject(link: Link, id: string, args: JsonObject): Promise<Subject> {
  const { scopes, risk_level } = await link.call(previewApproval, { params: { id }, body: { args } })
  return { args, scopes, risk: risk_level }
}

export async function readCard(link: Link, id: string): Promise<Card> {
  const request = await link.call(getRequest, { params: { id } })
  const { viewer, approvals, result, action, status } = request
  const [people, related] = await Promise.all([
    viewer && !viewer.mine ? link.call(listPeople, { query: { limit: 1000 } }) : { items: [] },
    link.call(listRequests, { query: relatedTo(request) }),
  ])
  // A second approver decides on the action as the first one left it.
  const firstEdit = approvals.at(-1)?.args
  const subject =
    firstEdit && status === 'pending' && viewer?.can_decide
      ? await editedSubject(link, id, firstEdit)
      : { args: result?.args ?? firstEdit ?? action?.args, scopes: request.scopes, risk: request.risk_level }
  return {
    request,
    subject,
    sentTo: people.items.filter((person) => request.assignee_ids.includes(person.id)).map(({ name }) => name),
    related: related.items.filter((each) => each.id !== id),
  }
}
