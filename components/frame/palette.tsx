'use client'

import { Command as Menu } from 'cmdk'
import { Search } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { type ReactElement, useEffect, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { Kbd } from '@/components/ui'
import { activeCommands, type Command } from './shortcuts'

function matching(commands: Command[], text: string): Command[] {
  const words = text.toLowerCase().split(/\s+/)
  return commands.filter(
    ({ label, group }) => group && words.every((word) => `${group} ${label}`.toLowerCase().includes(word)),
  )
}

/** Everything the current page can do, each with its key, so that using the palette teaches the shortcuts. */
export function Palette({ onClose }: { onClose: () => void }): ReactElement {
  const router = useRouter()
  // Fixed on opening, so that a command cannot come to mean another request while the palette covers it.
  const [commands] = useState(activeCommands)
  const [text, setText] = useState('')
  // On opening, the dialog gives the focus to the menu's own wrapper, where typing would be lost.
  const input = useRef<HTMLInputElement>(null)
  useEffect(() => input.current?.focus(), [])
  const shown = matching(commands, text)
  const search = text.trim()
  if (search) {
    const run = (): void => router.push(`/inbox?${new URLSearchParams({ view: 'all', status: 'any', q: search })}`)
    shown.push({ group: 'Search', label: `Search all requests for “${search}”`, run })
  }
  function choose(command: Command): void {
    // The page is inert until the dialog has gone, and many commands move the focus into it.
    flushSync(onClose)
    command.run(command.keys?.[0] ?? '')
  }
  return (
    <Menu label="Command" shouldFilter={false} loop vimBindings={false}>
      <div className="flex items-center gap-3 border-b px-4">
        <Search aria-hidden className="size-4 text-muted" />
        <Menu.Input
          ref={input}
          value={text}
          onValueChange={setText}
          maxLength={200}
          placeholder="Type a command, or search requests"
          className="h-12 min-w-0 flex-1 text-base outline-none"
        />
      </div>
      <Menu.List label="Commands" className="max-h-[min(24rem,60dvh)] scroll-py-8 overflow-y-auto p-2">
        {[...new Set(shown.map((command) => command.group))].map((group) => (
          <Menu.Group key={group} heading={<span className="block px-2 pt-2 pb-1 text-muted text-xs">{group}</span>}>
            {shown
              .filter((command) => command.group === group)
              .map((command) => (
                <Menu.Item
                  key={command.label}
                  value={`${group} ${command.label}`}
                  onSelect={() => choose(command)}
                  className="flex h-9 cursor-pointer items-center justify-between gap-3 rounded-md px-2 aria-selected:bg-hover touch:h-11"
                >
                  <span className="truncate">{command.label}</span>
                  {command.keys?.[0] && <Kbd keys={command.keys[0]} className="text-muted" />}
                </Menu.Item>
              ))}
          </Menu.Group>
        ))}
      </Menu.List>
    </Menu>
  )
}
