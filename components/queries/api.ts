'use client'

import {
  keepPreviousData,
  MutationCache,
  QueryCache,
  QueryClient,
  type UseInfiniteQueryResult,
  type UseMutationResult,
  type UseQueryOptions,
  type UseQueryResult,
  useInfiniteQuery,
  useMutation,
  useQuery,
  useQueryClient,
} from '@tanstack/react-query'
import { useRef } from 'react'
import { type FieldValues, get, type Path, type UseFormReturn } from 'react-hook-form'
import { inTime } from '@/lib/client/in-time.ts'
import { type Caller, createCaller } from '@/lib/client/transport.ts'
import type { Page } from '@/lib/contract/common.ts'
import { BeckonError, ERRORS } from '@/lib/contract/errors.ts'
import type { Input, Operation, Output } from '@/lib/contract/operation.ts'
import { getPerson, type Person } from '@/lib/contract/people.ts'
import { withPasskey } from './passkey'

const send = withPasskey(inTime(createCaller({ url: '' })))

/** When the page began to say that the connection is lost, if it does, and when a call last had a reply. */
export const contact: { lostAt: number | null; repliedAt: number } = { lostAt: null, repliedAt: 0 }

/** Calls an operation of the contract as the signed-in person. */
export const call: Caller = async (operation, input) => {
  // A frozen server would act on a change when it wakes, so none is sent while the connection is lost. A reply to
  // any call since then shows that the server is up, and only the event stream is down.
  if (operation.method !== 'GET' && contact.lostAt !== null && contact.repliedAt < contact.lostAt)
    throw new BeckonError('unavailable', 'Beckon cannot be reached, so nothing was sent.')
  const output = await send(operation, input)
  contact.repliedAt = Date.now()
  return output
}

export const hasCode = (error: unknown, code: BeckonError['code']): boolean =>
  error instanceof BeckonError && error.code === code

function signInWhenAsked(error: Error): void {
  if (!hasCode(error, 'unauthenticated') || location.pathname === '/sign-in') return
  location.replace(`/sign-in?next=${encodeURIComponent(location.pathname + location.search)}`)
}

export function createQueryClient(): QueryClient {
  return new QueryClient({
    queryCache: new QueryCache({ onError: signInWhenAsked }),
    mutationCache: new MutationCache({ onError: signInWhenAsked }),
    // `always`: while offline a call fails at once. By default it would wait, and an approval would go out later, unseen.
    defaultOptions: {
      queries: {
        networkMode: 'always',
        staleTime: 5000,
        retry: (failures, error) => failures < 1 && error instanceof BeckonError && ERRORS[error.code].retry,
      },
      mutations: { networkMode: 'always' },
    },
  })
}

export interface ReadOptions {
  enabled?: boolean
  /** Go on showing the last result while one for another input loads, as when a filter changes. */
  keepPrevious?: boolean
  /** False for a read too costly to repeat at every change. */
  live?: boolean
}

function readOptions({ enabled, keepPrevious, live = true }: ReadOptions): {
  enabled: boolean
  meta: { live: boolean }
  placeholderData: typeof keepPreviousData | undefined
} {
  return { enabled: enabled ?? true, meta: { live }, placeholderData: keepPrevious ? keepPreviousData : undefined }
}

export function operationQuery<O extends Operation>(operation: O, input: Input<O>): UseQueryOptions<Output<O>> {
  return {
    queryKey: [operation.path, input],
    queryFn: ({ signal }) => call(operation, Object.assign({ signal }, input)),
  }
}

/** Reads an operation and keeps it current: `useOperation(getAgent, { params: { id } })`. */
export function useOperation<O extends Operation>(
  operation: O,
  input: Input<O>,
  options: ReadOptions = {},
): UseQueryResult<Output<O>> {
  return useQuery({ ...operationQuery(operation, input), ...readOptions(options) })
}

type Item<O extends Operation> = Output<O> extends Page<infer T> ? T : never

/** Reads a paged list. `data` is the items of all pages so far; `<LoadMore query={…}>` asks for the next. */
export function useList<O extends Operation>(
  operation: O,
  input: Input<O>,
  /** `copy` names a second reading of the same list, with pages of its own. */
  options: ReadOptions & { copy?: string } = {},
): UseInfiniteQueryResult<Item<O>[]> {
  const { query } = input as { query?: object }
  return useInfiniteQuery({
    queryKey: [operation.path, input, 'pages', options.copy],
    queryFn: ({ signal, pageParam }) => {
      const paged = Object.assign({ signal }, input, { query: { ...query, cursor: pageParam } })
      return call(operation, paged) as Promise<Page<Item<O>>>
    },
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor,
    select: itemsOf<Item<O>>,
    ...readOptions(options),
  })
}

function itemsOf<T>({ pages }: { pages: Page<T>[] }): T[] {
  return pages.flatMap((page) => page.items)
}

interface ActionOptions<O extends Operation> {
  onSuccess?: (output: Output<O>, input: Input<O>) => void
  onError?: (error: Error) => void
}

/** A change: `useAction(revokeGrant).mutate({ params: { id } })`. What is on screen is then read again. */
export function useAction<O extends Operation>(
  operation: O,
  { onSuccess, onError }: ActionOptions<O> = {},
): UseMutationResult<Output<O>, Error, Input<O>> {
  const client = useQueryClient()
  const underWay = useRef(new Set<string>())
  const action = useMutation<Output<O>, Error, Input<O>>({
    mutationFn: (input) => call(operation, Object.assign({ signal: undefined }, input)),
    onSuccess,
    onError,
    onSettled: (_output, _error, input) => {
      underWay.current.delete(JSON.stringify(input))
      void client.invalidateQueries({ predicate: (query) => query.meta?.live !== false })
    },
  })
  // A second press can come before the button is drawn as busy.
  const mutate: typeof action.mutate = (...given) => {
    const key = JSON.stringify(given[0])
    if (underWay.current.has(key)) return
    underWay.current.add(key)
    action.mutate(...given)
  }
  return { ...action, mutate }
}

/**
 * Puts each of the server's field errors on its field, or on the list that holds it, and focuses the first.
 * Anything else goes to `errors.root`: draw it with `<FieldError>{errors.root?.message}</FieldError>`.
 */
export function showServerError<Values extends FieldValues>(
  form: Pick<UseFormReturn<Values>, 'getValues' | 'setError'>,
  error: unknown,
): void {
  const problems = error instanceof BeckonError ? error.errors : []
  const placed = problems
    .map(({ path, message }) => ({ name: path.replace(/(\.\d+)+$/, '') as Path<Values>, message }))
    .filter(({ name }) => name && get(form.getValues(), name) !== undefined)
  for (const [index, { name, message }] of placed.entries())
    form.setError(name, { message }, { shouldFocus: index === 0 })
  if (placed.length === 0 || placed.length < problems.length) {
    form.setError('root', { message: error instanceof Error ? error.message : String(error) })
  }
}

export const useMeQuery = (): UseQueryResult<Person> => useOperation(getPerson, { params: { id: 'me' } })

/** The signed-in person. The frame draws a page only once they are known. An auditor has `canAct` false. */
export function useMe(): Person & { canAct: boolean; isAdmin: boolean } {
  const me = useMeQuery().data
  if (!me) throw new Error('useMe needs the dashboard’s frame around it.')
  return { ...me, canAct: me.role !== 'auditor', isAdmin: me.role === 'admin' }
}
