import { CancellationScope, isCancellation, proxyActivities } from '@temporalio/workflow'

const { requestApproval, withdraw, writeReleaseNotes } = proxyActivities({ startToCloseTimeout: '1 minute' })
const { awaitDecision } = proxyActivities({ startToCloseTimeout: '2 days', heartbeatTimeout: '1 minute' })
const { deploy } = proxyActivities({
  startToCloseTimeout: '10 minutes',
  retry: { nonRetryableErrorTypes: ['NotAllowedError'] },
})

export async function release(target) {
  const id = await requestApproval(target)
  try {
    // The other work goes on while a person decides.
    const [decision] = await Promise.all([awaitDecision(id), writeReleaseNotes()])
    return decision.approved ? await deploy(decision.args) : decision.guidance
  } catch (error) {
    if (isCancellation(error)) await CancellationScope.nonCancellable(() => withdraw(id))
    throw error
  }
}
