import { parseJson, stringifyJson } from '@/lib/contract/json'
import type { Memory, NewMemory } from '@/lib/contract/memory'
import type { MemoryKind } from '@/lib/contract/requests'
import { readJson } from '@/lib/forms/read-leaf'

export const KIND_LABELS: Record<MemoryKind, string> = {
  fact: 'Fact',
  preference: 'Preference',
  constraint: 'Constraint',
}

/** `ttl` is seconds, `never`, or `keep` for the expiry that it has. */
export type Values = { kind: MemoryKind; topic: string; question: string; value: string; json: boolean; ttl: string }

const valueText = (value: unknown): string => (typeof value === 'string' ? value : stringifyJson(value, null, 2))

export function toValues(memory: Memory | undefined): Values {
  if (!memory) return { kind: 'fact', topic: '', question: '', value: '', json: false, ttl: 'never' }
  const { kind, topic, question, value, expires_at } = memory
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
