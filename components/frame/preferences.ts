'use client'

import { useSyncExternalStore } from 'react'
import { createListeners } from '@/components/ui/listeners'

const { subscribe, notify } = createListeners({ storage: true })

/** Settings of this browser, not of the person: a phone and a desk want different ones. All are off by default. */
type Preference = 'single-keys-off' | 'compact-rows' | 'group-by-session' | 'sign-none' | 'sign-all'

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
    notify()
  }
  return [value, set]
}
