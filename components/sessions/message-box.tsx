'use client'

import { useMutation, useQueryClient } from '@tanstack/react-query'
import { SendHorizontal } from 'lucide-react'
import { type KeyboardEvent, type ReactElement, type ReactNode, useEffect, useRef, useState } from 'react'
import { isComposing, nameKeyPress } from '@/components/frame/keys'
import { useCommands } from '@/components/frame/shortcuts'
import { call } from '@/components/queries/api'
import { forgetStored, loadStored, store } from '@/components/shared/drafts'
import { Button, CodeBlock, FieldError, Textarea } from '@/components/ui'
import { isTemporary } from '@/lib/client/api'
import { listSessions, sendMessage } from '@/lib/contract/session-operations'

/** Long enough for Beckon to restart. */
const RETRY_SECONDS = 60

/** The key changes with the text, so sending the same draft again, even after a reload, makes no second message. */
type Draft = { text: string; key: string }
const BLANK: Draft = { text: '', key: '' }

/** Not `randomUUID`, which a page served over plain HTTP lacks. */
const newKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-')

const draftName = (sessionId: string): string => `message:${sessionId}`

/** What was being written when the session ended, to be copied elsewhere. */
export function UnsentMessage({ sessionId }: { sessionId: string }): ReactNode {
  const text = loadStored<Draft>(draftName(sessionId))?.text.trim()
  if (!text) return null
  return (
    <div className="max-h-40 space-y-1 overflow-y-auto">
      <p className="text-muted text-xs">Your draft was not sent:</p>
      <CodeBlock code={text} label="Copy your draft" />
    </div>
  )
}

type Props = { sessionId: string; hint?: ReactNode; actions?: ReactNode; onSent?: () => void }

/** The next instruction for a session. Its draft is the session's, wherever the box is shown. */
export function MessageBox({ sessionId, hint, actions, onSent }: Props): ReactElement {
  const name = draftName(sessionId)
  const [draft, setDraft] = useState(() => loadStored<Draft>(name) ?? BLANK)
  const field = useRef<HTMLTextAreaElement>(null)
  const client = useQueryClient()
  const { mutate, isPending, failureCount, error, reset } = useMutation({
    mutationFn: ({ text, key }: Draft) =>
      call(sendMessage, {
        params: { id: sessionId },
        body: { text: text.trim() },
        headers: { 'idempotency-key': key },
      }),
    retry: (failures, failure) => isTemporary(failure) && failures < RETRY_SECONDS,
    retryDelay: 1000,
    onSuccess: () => {
      forgetStored(name)
      setDraft(BLANK)
      void client.invalidateQueries({ predicate: ({ queryKey }) => String(queryKey[0]).startsWith(listSessions.path) })
    },
  })
  function write(text: string): void {
    const next = { text, key: newKey() }
    setDraft(next)
    store(name, JSON.stringify(next))
    reset()
  }
  function send(): void {
    if (!draft.text.trim()) field.current?.focus()
    else if (!isPending) mutate(draft, { onSuccess: onSent })
  }
  function onKeyDown(event: KeyboardEvent): void {
    const key = isComposing(event.nativeEvent) ? '' : nameKeyPress(event)
    if (key !== 'Mod+Enter' && key !== 'Escape') return
    event.preventDefault()
    if (key === 'Escape') field.current?.blur()
    else send()
  }
  useCommands([{ group: 'Session', label: 'Write a message', keys: ['R', 'A'], run: () => field.current?.focus() }])
  useEffect(() => {
    if (location.hash === '#reply') field.current?.focus()
  }, [])
  return (
    <div className="flex flex-col gap-2">
      <Textarea
        ref={field}
        aria-label="Message to the agent"
        placeholder="Tell it what to do next"
        value={draft.text}
        readOnly={isPending}
        onChange={(event) => write(event.target.value)}
        onKeyDown={onKeyDown}
        className="max-h-40!"
      />
      <FieldError>{error?.message}</FieldError>
      <div className="flex items-center gap-2 touch:gap-3">
        <p role="status" className="min-w-0 flex-1 text-muted text-xs">
          {isPending && failureCount > 0 ? 'Beckon cannot be reached. Still trying…' : hint}
        </p>
        {actions}
        <Button variant="primary" icon={SendHorizontal} keys="Mod+Enter" busy={isPending} onClick={send}>
          Send
        </Button>
      </div>
    </div>
  )
}
