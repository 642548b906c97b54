'use client'

import { Pencil, Trash2 } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { useMe } from '@/components/queries/api'
import { ConfirmButton } from '@/components/shared/confirm-action'
import { Badge, IconButton, RelativeTime, RevealedText, useClock } from '@/components/ui'
import { forgetMemory, type Memory } from '@/lib/contract/memory'
import { describeValue } from '@/lib/core/forms/value-words'
import { shorten } from '@/lib/core/wording/clip'
import { plural } from '@/lib/core/wording/grammar'
import { KIND_LABELS } from './values'

const FOLD_LENGTH = 400

function Value({ value }: Pick<Memory, 'value'>): ReactElement {
  const [whole, setWhole] = useState(false)
  const text = describeValue(value)
  return (
    <p className="whitespace-pre-wrap">
      <RevealedText text={whole ? text : shorten(text, FOLD_LENGTH)} />{' '}
      {text.length > FOLD_LENGTH && (
        <button type="button" className="link" onClick={() => setWhole(!whole)}>
          {whole ? 'Show less' : 'Show all'}
        </button>
      )}
    </p>
  )
}

function savedWords({ hits, question }: Memory): string {
  if (hits > 0) return `Saved ${plural(hits, 'question')}`
  return question ? 'Not asked again yet' : 'Given as context'
}

export function MemoryRow({ memory, onEdit }: { memory: Memory; onEdit: () => void }): ReactElement {
  const { id, kind, topic, question, expires_at } = memory
  const { canAct } = useMe()
  const expired = useClock((now) => expires_at !== null && Date.parse(expires_at) <= now)
  return (
    <li className="flex items-start gap-1 p-4">
      <div className="wrap-anywhere min-w-0 flex-1 space-y-1">
        <p className="flex flex-wrap items-center gap-x-2 font-medium">
          <span>
            <RevealedText text={topic} />
          </span>
          <Badge tone={kind === 'constraint' ? 'accent' : 'neutral'}>{KIND_LABELS[kind]}</Badge>
          {expired && <Badge tone="warning">Expired</Badge>}
        </p>
        {question && (
          <p className="text-muted">
            <RevealedText text={question} />
          </p>
        )}
        <Value value={memory.value} />
        <p className="flex flex-wrap gap-x-4 pt-1 text-muted text-xs">
          <span>
            {memory.author.name}, <RelativeTime time={memory.updated_at} />
          </span>
          <span>
            {expires_at ? (
              <>
                {expired ? 'Expired' : 'Expires'} <RelativeTime time={expires_at} />
              </>
            ) : (
              'No expiry'
            )}
          </span>
          <span className={memory.hits > 0 ? 'font-medium text-success' : undefined}>{savedWords(memory)}</span>
        </p>
      </div>
      {canAct && (
        <div className="-mt-1 -mr-1 flex gap-1 max-sm:flex-col">
          <IconButton icon={Pencil} label={`Edit ${topic}`} onClick={onEdit} />
          <ConfirmButton
            button={(ask) => <IconButton icon={Trash2} label={`Forget ${topic}`} onClick={ask} />}
            danger
            title="Forget this answer?"
            description="Agents are no longer told it, and the next one to ask reaches a person."
            confirmLabel="Forget"
            operation={forgetMemory}
            input={{ params: { id } }}
          />
        </div>
      )}
    </li>
  )
}
