'use client'

import { useEffect, useRef } from 'react'
import { call } from '@/components/queries/api'
import { markTurnsSeen } from '@/lib/contract/session-operations'

/** A person who touches the page while it shows these finished turns is there, and needs no notification of them. */
export function useSeenTurns(requestIds: readonly string[]): void {
  const told = useRef(new Set<string>())
  const shown = requestIds.join()
  useEffect(() => {
    const request_ids = shown.split(',').filter((id) => id && !told.current.has(id))
    if (request_ids.length === 0) return
    const listening = new AbortController()
    function tell(): void {
      listening.abort()
      for (const id of request_ids) told.current.add(id)
      // If this fails, they get one notification too many.
      call(markTurnsSeen, { body: { request_ids } }).catch(() => {})
    }
    for (const type of ['pointermove', 'pointerdown', 'keydown', 'wheel'])
      window.addEventListener(type, tell, { signal: listening.signal, passive: true })
    return () => listening.abort()
  }, [shown])
}
