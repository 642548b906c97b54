'use client'

import { useSyncExternalStore } from 'react'

const listeners = new Set<() => void>()

function subscribe(listener: () => void): () => void {
  listeners.add(listener)
  window.addEventListener('storage', listener)
  return () => {
    listeners.delete(listener)
    window.removeEventListener('storage', listener)
  }
}

/** Settings of this browser, not of the person: a phone and a desk want different ones. All are off by default. */
type Preference = 'single-keys-off' | 'compact-rows' | 'group-by-session'

export function readPreference(name: Preference): boolean {
  return localStorage.getItem(`beckon.${name}`) === 'true'
}

export function usePreference(name: Preference): [boolean, (value: boolean) => void] {
  const value = useSyncExternalStore(
    subscribe,
    () => readPreference(name),
    () => false,
  )
  function set(next: boolean): void {
    localStorage.setItem(`beckon.${name}`, String(next))
    for (const listener of listeners) listener()
  }
  return [value, set]
}
