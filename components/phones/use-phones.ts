'use client'

import type { UseInfiniteQueryResult } from '@tanstack/react-query'
import { useList } from '@/components/queries/api'
import { WHOLE_LIST } from '@/components/queries/team'
import { listPhones, type Phone } from '@/lib/contract/phones'

export const usePhones = (): UseInfiniteQueryResult<Phone[]> => useList(listPhones, WHOLE_LIST)

/** The paired phone that this page is on, if it is on one. */
export const useThisPhone = (): Phone | undefined => usePhones().data?.find(({ current }) => current)
