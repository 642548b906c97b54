'use client'

import { type InfiniteData, type UseQueryResult, useQuery, useQueryClient } from '@tanstack/react-query'
import { useState } from 'react'
import type { Page } from '@/lib/contract/common.ts'
import type { Input, Output } from '@/lib/contract/operation.ts'
import { countRequests, getRequest, listRequests, previewApproval } from '@/lib/contract/request-operations.ts'
import type { Approve, BeckonRequest } from '@/lib/contract/requests.ts'
import { operationQuery, useOperation } from './api.ts'

/** Also polled: a tab in the background has no event stream, and its title still counts. */
export function useRequestCounts(): Output<typeof countRequests> | undefined {
  return useQuery({ ...operationQuery(countRequests, {}), refetchInterval: 10_000, refetchIntervalInBackground: true })
    .data
}

/**
 * One request. While a list holds it, it is drawn from there with no wait. When it leaves the list it is read by
 * itself, and meanwhile the last copy stays on screen.
 */
export function useRequest(
  id: string,
  listed: BeckonRequest | undefined,
): Pick<UseQueryResult<BeckonRequest>, 'error' | 'refetch'> & { data: BeckonRequest | undefined } {
  const { data, error, refetch } = useOperation(getRequest, { params: { id } }, { enabled: !listed })
  const [last, setLast] = useState(listed)
  if (listed && listed !== last) setLast(listed)
  // A request is settled once and for all, so a settled copy is never the stale one.
  const settled = data?.status === 'pending' ? undefined : data
  return { data: settled ?? listed ?? data ?? last, error, refetch }
}

/** Takes a request that this person has just dealt with out of the queues, without waiting for them to be read again. */
export function useRemoveFromQueues(): (request: BeckonRequest) => void {
  const client = useQueryClient()
  return (request) => {
    client.setQueryData(operationQuery(getRequest, { params: { id: request.id } }).queryKey, request)
    const queue: Input<typeof listRequests> = { query: { status: 'pending' } }
    client.setQueriesData<InfiniteData<Page<BeckonRequest>>>(
      { queryKey: [listRequests.path, queue, 'pages'] },
      (data) =>
        data && {
          ...data,
          pages: data.pages.map((page) => ({ ...page, items: page.items.filter(({ id }) => id !== request.id) })),
        },
    )
  }
}

type Preview = Output<typeof previewApproval>

/** What the server makes of an approval that has not been given yet. */
export function usePreview(
  id: string,
  body: Pick<Approve, 'grant' | 'args'>,
  enabled: boolean,
): { data?: Preview; error: Error | null } {
  return useQuery({ ...operationQuery(previewApproval, { params: { id }, body }), enabled })
}
