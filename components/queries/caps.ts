'use client'

import { LEVELS, type Level, LIMITS, levelRank } from '@/lib/contract/common.ts'
import { getPolicy } from '@/lib/contract/policy.ts'
import { longestGrant } from '@/lib/core/decisions/caps.ts'
import { useMe, useOperation } from './api.ts'

/** The levels that the team's caps allow. */
export function useLevels(): Level[] {
  const highest = useOperation(getPolicy, {}).data?.caps.max_level ?? 'auto'
  return LEVELS.slice(0, levelRank(highest) + 1)
}

/** The most seconds for which the signed-in person may grant `scopes`. */
export function useLongestGrant(scopes: string[]): number {
  const { isAdmin } = useMe()
  const policy = useOperation(getPolicy, {}).data
  return policy ? longestGrant(policy, { scopes }, isAdmin) : LIMITS.grantSeconds
}
