'use client'

import { clsx } from 'clsx'
import { type ReactElement, useSyncExternalStore } from 'react'

const SIGNS: Record<string, string> = { Enter: '↵', Escape: 'Esc', ArrowUp: '↑', ArrowDown: '↓', Shift: '⇧' }
const never = (): (() => void) => () => {}

/** Draws keys such as `Mod+Enter` or `G I`. `Mod` is ⌘ on Apple devices and Ctrl elsewhere. */
export function Kbd({ keys, className }: { keys: string; className?: string }): ReactElement {
  const apple = useSyncExternalStore(
    never,
    () => /Mac|iPhone|iPad/.test(navigator.userAgent),
    () => false,
  )
  const sign = (key: string): string => (key === 'Mod' ? (apple ? '⌘' : 'Ctrl') : (SIGNS[key] ?? key))
  return (
    <kbd
      className={clsx(
        'inline-flex h-4.5 min-w-4.5 shrink-0 items-center justify-center whitespace-nowrap rounded border border-current/25 px-1 font-medium font-sans text-[11px] leading-none',
        className,
      )}
    >
      {keys.replace(' ', ' then ').split('+').map(sign).join(' ')}
    </kbd>
  )
}
