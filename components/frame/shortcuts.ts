'use client'

import { type RefObject, useEffect, useLayoutEffect, useRef } from 'react'
import { isComposing, nameKeyPress, TEXT_ENTRY } from './keys'
import { readPreference } from './preferences'

/** Something a page can do by key or from the command palette. */
export type Command = {
  label: string
  /** Such as `['J', 'ArrowDown']`, `['Mod+Enter']` or the sequence `['G I']`. The first is the one shown. */
  keys?: string[]
  /** Returning `false` declines the key, which then goes to the next command or to the browser. */
  run: (keys: string) => unknown
  /** The palette's heading. Without one, the command is a key only. */
  group?: string
  disabled?: boolean
  /** The highest is offered a shared key first. By default 0. */
  priority?: number
}

const SEQUENCE_MS = 1500
const registered: RefObject<Command[]>[] = []

/** Registers commands for as long as the component is mounted. Among equals, the one mounted last wins a shared key. */
export function useCommands(commands: Command[]): void {
  const latest = useRef(commands)
  useLayoutEffect(() => {
    latest.current = commands
  })
  useLayoutEffect(() => {
    registered.unshift(latest)
    return () => {
      registered.splice(registered.indexOf(latest), 1)
    }
  }, [])
}

export function activeCommands(): Command[] {
  return registered
    .flatMap((commands) => commands.current)
    .filter((command) => !command.disabled)
    .sort((a, b) => (b.priority ?? 0) - (a.priority ?? 0))
}

/** Whether shortcuts must ignore the key: a dialog is open, the focused control needs it, or single keys are off. */
function isAsleep(name: string, target: Element): boolean {
  if (document.querySelector('dialog[open]')) return true
  if (name.startsWith('Mod+') || name === 'Escape') return false
  if (target.closest(TEXT_ENTRY)) return true
  if (name === 'Enter') return target.closest('a, button, summary, input') !== null
  // Arrows scroll the pane that has the focus, except from its heading, where moving through the list leaves the focus.
  if (name.startsWith('Arrow')) return target.closest('form, input, [data-scrolls]') !== null && !target.matches('h2')
  return readPreference('single-keys-off')
}

/** A held key is swallowed, so that it cannot act on one request after another. */
function runCommand(keys: string, event: KeyboardEvent): boolean {
  return activeCommands().some((command) => {
    if (!command.keys?.includes(keys)) return false
    return event.repeat || command.run(keys) !== false
  })
}

/** The one key listener. The frame mounts it. */
export function useShortcutListener(): void {
  useEffect(() => {
    let prefix = { name: '', until: 0 }
    function onKeyDown(event: KeyboardEvent): void {
      if (event.defaultPrevented || isComposing(event) || !(event.target instanceof Element)) return
      const name = nameKeyPress(event)
      if (isAsleep(name, event.target)) return
      const keys = event.timeStamp < prefix.until ? `${prefix.name} ${name}` : name
      const begins = activeCommands().some((command) => command.keys?.some((each) => each.startsWith(`${name} `)))
      prefix = { name, until: 0 }
      if (runCommand(keys, event) || (keys !== name && runCommand(name, event))) event.preventDefault()
      else if (begins) prefix.until = event.timeStamp + SEQUENCE_MS
    }
    window.addEventListener('keydown', onKeyDown)
    return () => window.removeEventListener('keydown', onKeyDown)
  }, [])
}
