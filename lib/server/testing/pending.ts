import { setTimeout as sleep } from 'node:timers/promises'
import { listRequests } from '../../contract/request-operations.ts'
import type { BeckonRequest } from '../../contract/requests.ts'
import type { TestClient } from './http.ts'

/** All of an agent's requests, newest first. */
export const requestsOf = async (agent: TestClient): Promise<BeckonRequest[]> =>
  (await agent.call(listRequests, {})).items

/** An agent's newest pending request, as soon as it has one. The test's own timeout bounds the wait. */
export async function nextPending(agent: TestClient): Promise<BeckonRequest> {
  for (;;) {
    const pending = (await requestsOf(agent)).find(({ status }) => status === 'pending')
    if (pending) return pending
    await sleep(25)
  }
}

/** As `person`, posts `verb` to an agent's next pending request, and returns the request as it was before. */
export async function decideNext(
  person: TestClient,
  agent: TestClient,
  verb: 'answer' | 'approve' | 'deny',
  body: object = {},
): Promise<BeckonRequest> {
  const request = await nextPending(agent)
  const reply = await person.post(`/requests/${request.id}/${verb}`, body)
  if (reply.status !== 200) throw new Error(`Could not ${verb}: ${JSON.stringify(reply.body)}`)
  return request
}
