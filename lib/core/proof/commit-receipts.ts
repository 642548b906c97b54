import type { Push } from '../../contract/facts.ts'
import type { Proof } from '../../contract/receipts.ts'
import { isTopicPush, pushScope } from '../scopes/pushes.ts'
import { grantCovers } from '../scopes/scopes.ts'

const idsIn = ({ tip, commits = [] }: Push, start: string): string[] =>
  [tip ?? '', ...commits.map(({ id }) => id)].filter((id) => id.startsWith(start))

/** Each push in a proof that has the commit, and how it went: `allowed` where no call has been let through. */
function pushesOf({ receipt, uses }: Proof, start: string): { push: Push; state: string }[] {
  return [
    ...uses.flatMap(({ pushes = [], outcome }) => pushes.map((push) => ({ push, state: outcome ?? 'unreported' }))),
    ...(receipt.pushes ?? []).map((push) => ({ push, state: 'allowed' })),
  ].filter(({ push }) => idsIn(push, start).length > 0)
}

/** The whole ids that a short hash could stand for. */
export const commitsMatching = (proofs: readonly Proof[], start: string): string[] => [
  ...new Set(proofs.flatMap((proof) => pushesOf(proof, start).flatMap(({ push }) => idsIn(push, start)))),
]

const STATES = ['failed', 'interrupted', 'allowed', 'unreported', 'ok']

/** How well a proof answers "who let this commit in?". A call may also have used a grant that is not for pushing. */
function weigh(proof: Proof, start: string): number {
  const weights = pushesOf(proof, start).map(({ push, state }) => {
    const covers = grantCovers(proof.receipt.scopes, pushScope(push), 'high')
    return STATES.indexOf(state) * 4 + (isTopicPush(push) ? 0 : 2) + (covers ? 1 : 0)
  })
  return Math.max(-1, ...weights)
}

/** First the push that succeeded, and of those the one to a shared branch. Ties keep their order. */
export const bestFirst = (proofs: readonly Proof[], start: string): Proof[] =>
  proofs.toSorted((a, b) => weigh(b, start) - weigh(a, start))

/** "origin/main", for each place that the commit was to go. */
export const targetsOf = (proof: Proof, start: string): string[] => [
  ...new Set(pushesOf(proof, start).map(({ push }) => `${push.remote}/${push.ref}`)),
]
