'use client'

import { type InfiniteData, type Query, type QueryClient, useQueryClient } from '@tanstack/react-query'
import { useEffect, useState } from 'react'
import { operationPath } from '@/lib/client/transport.ts'
import { EVERY_TOPIC, HEARTBEAT_MS, type Signal, watchChanges } from '@/lib/contract/live.ts'
import { contact } from './api.ts'
import { isOutdatedBy } from './topics.ts'

const LOST_AFTER_MS = 5000
/** The least time from the start of one read of a query to the start of the next. */
const READ_EVERY_MS = 100
/** A list is read page after page, so one of several pages first gathers changes for this long. */
const LONG_LIST_MS = 1000

const isLongList = ({ state }: Query): boolean => ((state.data as InfiniteData<unknown>)?.pages?.length ?? 0) > 1

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms))

/**
 * Reads each query again, one read at a time: under a stream of changes, restarting it would let none finish. No query
 * waits for another.
 */
function createRefresher(client: QueryClient): (signals: Signal[]) => void {
  const outdated = new Set<Query>()
  const running = new Set<Query>()
  async function follow(query: Query): Promise<void> {
    const predicate = (each: Query): boolean => each === query
    running.add(query)
    while (outdated.has(query)) {
      if (isLongList(query)) await sleep(LONG_LIST_MS)
      // A read already under way may have begun before the change, so let it finish and then read again.
      await client.refetchQueries({ predicate, fetchStatus: 'fetching' }, { cancelRefetch: false })
      outdated.delete(query)
      await Promise.all([client.invalidateQueries({ predicate }), sleep(READ_EVERY_MS)])
    }
    running.delete(query)
  }
  return (signals) => {
    for (const query of client.getQueryCache().getAll()) {
      if (query.meta?.live === false || !signals.some((signal) => isOutdatedBy(query.queryKey, signal))) continue
      outdated.add(query)
      if (!running.has(query)) void follow(query)
    }
  }
}

/** Busy agents make many calls a second, and none needs a person. Those are passed on at most this often. */
const CALLS_MS = 1000

function pacingCalls(refresh: (signals: Signal[]) => void): (signals: Signal[]) => void {
  const held: Signal[] = []
  let resting = false
  function pass(): void {
    resting = held.length > 0
    if (!resting) return
    refresh(held.splice(0))
    setTimeout(pass, CALLS_MS)
  }
  return (signals) => {
    held.push(...signals.filter(({ topic }) => topic === 'call'))
    const now = signals.filter(({ topic }) => topic !== 'call')
    if (!resting && held.length > 0) {
      held.push(...now)
      pass()
    } else refresh(now)
  }
}

/** Holds the event stream open until the returned function is called. */
function watch(client: QueryClient, setLostSince: (time: number | null) => void): () => void {
  const refresh = pacingCalls(createRefresher(client))
  let source: EventSource | undefined
  let heardAt = Date.now()
  let triedAt = 0

  function connect(): void {
    source?.close()
    triedAt = Date.now()
    source = new EventSource(operationPath(watchChanges, {}))
    // Anything may have changed while there was no stream.
    source.onopen = () => refresh(EVERY_TOPIC)
    source.onmessage = (event) => {
      heardAt = Date.now()
      contact.lostAt = null
      setLostSince(null)
      refresh(JSON.parse(event.data))
    }
  }

  // A dropped network leaves the stream open and silent, so it is judged by its heartbeat.
  const watchdog = setInterval(() => {
    const now = Date.now()
    if (now - heardAt >= LOST_AFTER_MS) {
      contact.lostAt ??= now
      setLostSince(heardAt)
    }
    const retryAfterMs = source?.readyState === EventSource.CLOSED ? HEARTBEAT_MS : LOST_AFTER_MS
    if (now - Math.max(heardAt, triedAt) < retryAfterMs) return
    connect()
    // The stream cannot say that it was refused because the sign-in ended; an ordinary read can.
    refresh([{ topic: 'person', id: null }])
  }, 1000)

  connect()
  return () => {
    clearInterval(watchdog)
    source?.close()
  }
}

/** Keeps every query current. Returns the time of the last contact once the connection is lost, else null. */
export function useLiveUpdates(): number | null {
  const client = useQueryClient()
  const [lostSince, setLostSince] = useState<number | null>(null)
  useEffect(() => {
    let stop: (() => void) | undefined
    // A browser opens six connections to a host at most, so tabs in the background give theirs up.
    function follow(): void {
      stop?.()
      stop = document.hidden ? undefined : watch(client, setLostSince)
    }
    follow()
    document.addEventListener('visibilitychange', follow)
    return () => {
      document.removeEventListener('visibilitychange', follow)
      stop?.()
    }
  }, [client])
  return lostSince
}
