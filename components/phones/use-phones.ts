'use client'

import type { UseInfiniteQueryResult } from '@tanstack/react-query'
import { useList, useMe } from '@/components/queries/api'
import { WHOLE_LIST } from '@/components/queries/team'
import { listPhones, type Phone } from '@/lib/contract/phones'

export const usePhones = (): UseInfiniteQueryResult<Phone[]> => useList(listPhones, WHOLE_LIST)

/** The paired phone that this page is on, if it is on one. */
export const useThisPhone = (): Phone | undefined => usePhones().data?.find(({ current }) => current)

/** Whether the viewer may change the team and its rules from here: an admin, and not on a paired phone. */
export function useCanAdminister(): boolean {
  const onPhone = useThisPhone()
  return useMe().isAdmin && !onPhone
}
