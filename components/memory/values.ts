import type { Words } from '@/components/shared/edit-form'
import { parseJson, stringifyJson } from '@/lib/contract/json'
import type { Memory, NewMemory } from '@/lib/contract/memory'
import type { MemoryKind } from '@/lib/contract/requests'
import { readJson } from '@/lib/core/forms/read-leaf'
import { formatDateTime } from '@/lib/core/wording/time-words'

export const KIND_LABELS: Record<MemoryKind, string> = {
  fact: 'Fact',
  preference: 'Preference',
  constraint: 'Constraint',
}

/** `ttl` is seconds, `never`, or `keep` for the expiry that it has. */
export type Values = { kind: MemoryKind; topic: string; question: string; value: string; json: boolean; ttl: string }

const valueText = (value: unknown): string => (typeof value === 'string' ? value : stringifyJson(value, null, 2))

type Edited = Pick<Memory, 'kind' | 'topic' | 'question' | 'value' | 'expires_at'>
const BLANK: Edited = { kind: 'fact', topic: '', question: null, value: '', expires_at: null }

export function editedOf({ kind, topic, question, value, expires_at }: Edited = BLANK): Edited {
  return { kind, topic, question, value, expires_at }
}

export const describe = ({ kind, topic, question, value, expires_at }: Edited): Words => ({
  Topic: topic,
  Kind: KIND_LABELS[kind],
  Question: question ?? '',
  Answer: valueText(value),
  Expiry: expires_at ? formatDateTime(expires_at) : 'Never',
})

export function toValues({ kind, topic, question, value, expires_at }: Edited): Values {
  return {
    kind,
    topic,
    question: question ?? '',
    value: valueText(value),
    json: typeof value !== 'string',
    ttl: expires_at ? 'keep' : 'never',
  }
}

export function toBody({ kind, topic, question, value, json, ttl }: Values): NewMemory {
  return {
    kind,
    topic: topic.trim(),
    question: question.trim() || null,
    value: json ? parseJson(value) : value,
    ...(ttl !== 'keep' && { ttl_seconds: ttl === 'never' ? null : Number(ttl) }),
  }
}

export function checkValue(value: string, { json }: Values): string | true {
  if (!value.trim()) return 'Enter the answer.'
  return (json && readJson(value).problem) || true
}
