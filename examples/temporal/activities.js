import { activityInfo, cancellationSignal, heartbeat } from '@temporalio/activity'
import { Beckon } from 'beckon-inbox'

const beckon = new Beckon()

/** The same on every attempt of an activity, so that Temporal's retries neither ask twice nor spend a grant twice. */
function activityKey() {
  const { workflowExecution, activityId } = activityInfo()
  return `${workflowExecution.runId}-${activityId}`
}

export async function requestApproval(args) {
  const { id } = await beckon.consentLater(
    { question: 'Deploy staging?', scopes: ['infra.change'], action: { tool: 'deploy', args } },
    { idempotencyKey: activityKey(), onPending: ({ url }) => console.log(`Approve it at ${url}`) },
  )
  return id
}

/** Holds only the request's id, so any worker can take the wait up after a crash. */
export async function awaitDecision(id) {
  for (;;) {
    const decision = await beckon.handle(id).check({ waitSeconds: 20, signal: cancellationSignal() })
    if (decision) return decision
    heartbeat()
  }
}

export async function withdraw(id) {
  await beckon.handle(id).cancel()
}

export async function writeReleaseNotes() {
  console.log('Wrote the release notes.')
}

/** The gate admits the approved action, once. A workflow that skipped the approval would be stopped here. */
export const deploy = beckon.guard(({ region, replicas }) => `Deployed ${replicas} to ${region}.`, {
  name: 'deploy',
  required_authority: ['infra.change'],
  call_id: activityKey,
})
