'use client'

import { useQuery } from '@tanstack/react-query'
import type { Output } from '../contract/operation.ts'
import { countRequests } from '../contract/request-operations.ts'
import { operationQuery } from './api.ts'

/** Also polled: a tab in the background has no event stream, and its title still counts. */
export function useRequestCounts(): Output<typeof countRequests> | undefined {
  return useQuery({ ...operationQuery(countRequests, {}), refetchInterval: 10_000, refetchIntervalInBackground: true })
    .data
}
