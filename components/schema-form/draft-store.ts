import { forgetStored, loadStored, store } from '@/components/shared/drafts'
import { stringifyJson } from '@/lib/contract/json'
import type { Draft } from '@/lib/core/forms/types'

const nameOf = (draftKey: string): string => `form:${draftKey}`

const withoutSecrets = (_key: string, part: Draft | null): unknown =>
  part?.kind === 'text' && part.secret ? { kind: 'unset' } : part

export const loadDraft = (draftKey: string): Draft | undefined => loadStored(nameOf(draftKey))

export const saveDraft = (draftKey: string, draft: Draft): void =>
  store(nameOf(draftKey), stringifyJson(draft, withoutSecrets))

export const clearDraft = (draftKey: string): void => forgetStored(nameOf(draftKey))
