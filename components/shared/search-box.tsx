'use client'

import { Search } from 'lucide-react'
import { type ReactElement, useEffect, useRef, useState } from 'react'
import { useCommands } from '@/components/frame/shortcuts'
import { AS_TYPED, Input } from '@/components/ui'

const PAUSE_MS = 300

type Props = { label: string; value: string | undefined; onChange: (value: string) => void }

/** Searches once the typing pauses. */
export function SearchBox({ label, value = '', onChange }: Props): ReactElement {
  const [draft, setDraft] = useState<string | null>(null)
  const input = useRef<HTMLInputElement>(null)
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined)
  useEffect(() => () => clearTimeout(timer.current), [])
  useCommands([{ label, keys: ['/'], run: () => input.current?.focus() }])
  return (
    <div className="relative min-w-0 flex-1">
      <Search
        aria-hidden
        className="pointer-events-none absolute top-1/2 left-2.5 size-4 -translate-y-1/2 text-muted"
      />
      <Input
        ref={input}
        type="search"
        aria-label={label}
        placeholder="Command, commit, note"
        className="pl-8!"
        maxLength={200}
        autoComplete="off"
        {...AS_TYPED}
        value={draft ?? value}
        onChange={({ target: { value: typed } }) => {
          setDraft(typed)
          clearTimeout(timer.current)
          timer.current = setTimeout(() => onChange(typed.trim()), PAUSE_MS)
        }}
        onBlur={() => {
          clearTimeout(timer.current)
          if (draft !== null) onChange(draft.trim())
          setDraft(null)
        }}
      />
    </div>
  )
}
