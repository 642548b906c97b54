'use client'

import { useLayoutEffect, useSyncExternalStore } from 'react'
import { nameKeyPress, TEXT_ENTRY } from '@/components/frame/keys'
import { createListeners } from '@/components/ui/listeners'
import { stringifyJson } from '@/lib/contract/json'
import type { BeckonRequest } from '@/lib/contract/requests'
import { type Aim, type AimEvent, NO_AIM, nextAim, type Place, type Shown, swallows } from './aim'

const HOLD_MS = 500
const { subscribe, notify } = createListeners()
let aim = NO_AIM

export const currentAim = (): Aim => aim

export function tellAim(event: AimEvent): void {
  aim = nextAim(aim, event)
  notify()
}

export function useAim<Value>(read: (aim: Aim) => Value): Value {
  return useSyncExternalStore(subscribe, () => read(aim))
}

export const toShown = ({ id, status, revision, findings }: BeckonRequest): Shown => ({
  id,
  version: stringifyJson([revision, findings]),
  pending: status === 'pending',
})

/** Reports what the open card shows. */
export function useShown(request: BeckonRequest, byItself: boolean): void {
  const { id, version, pending } = toShown(request)
  useLayoutEffect(() => {
    tellAim({ type: 'show', shown: { id, version, pending }, byItself })
    const timer = setTimeout(() => tellAim({ type: 'steady' }), HOLD_MS)
    return () => clearTimeout(timer)
  }, [id, version, pending, byItself])
  useLayoutEffect(() => () => tellAim({ type: 'show', shown: undefined, byItself: false }), [])
}

function placeOf({ target }: Event): Place {
  const within = (selector: string): boolean => target instanceof Element && target.closest(selector) !== null
  return {
    text: within(TEXT_ENTRY) && within('article, [data-bulk]'),
    inCard: within('article :is(input, textarea, select, button, label)'),
  }
}

function onKeyDown(event: KeyboardEvent): void {
  const name = nameKeyPress(event)
  const dismisses = name === 'Escape' && aim.keys === 'caught'
  const place = placeOf(event)
  // The search and the palette are reached only on purpose, and keep their keys.
  if (!place.text && event.target instanceof Element && event.target.closest(TEXT_ENTRY)) return
  if (!event.repeat) tellAim({ type: 'key', name, ...place })
  if (dismisses || swallows(aim, name)) event.preventDefault()
}

/** Reports every key, click and move of the focus, before anything else acts on it. The inbox mounts it. */
export function useAimListener(): void {
  useLayoutEffect(() => {
    const mounted = new AbortController()
    const options = { capture: true, signal: mounted.signal }
    window.addEventListener('keydown', onKeyDown, options)
    window.addEventListener('focusin', (event) => tellAim({ type: 'focus', ...placeOf(event) }), options)
    // A screen reader clicks with no pointer.
    for (const type of ['pointerdown', 'click'])
      window.addEventListener(type, (event) => tellAim({ type: 'point', ...placeOf(event) }), options)
    return () => {
      mounted.abort()
      aim = NO_AIM
    }
  }, [])
}
