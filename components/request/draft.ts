'use client'

import { useState } from 'react'
import { clearDraft } from '@/components/schema-form'
import { forgetStored, loadStored, store } from '@/components/shared/tab-storage'
import type { GrantTerms } from '@/lib/contract/grants'
import { stringifyJson } from '@/lib/contract/json'
import type { Answer } from '@/lib/contract/requests'

/** What a person has set on a card, apart from its form, which keeps its own draft under the request's id. */
export type CardDraft = {
  note: string
  denying: boolean
  editing: boolean
  terms?: GrantTerms
  remember?: Exclude<Answer['remember'], boolean>
}

const BLANK: CardDraft = { note: '', denying: false, editing: false }
const nameOf = (id: string): string => `beckon-card:${id}`

export function useCardDraft(id: string): [CardDraft, (changes: Partial<CardDraft>) => void] {
  const [draft, setDraft] = useState((): CardDraft => ({ ...BLANK, ...loadStored<CardDraft>(nameOf(id)) }))
  function change(changes: Partial<CardDraft>): void {
    const next = { ...draft, ...changes }
    setDraft(next)
    store(nameOf(id), stringifyJson(next))
  }
  return [draft, change]
}

export function forgetDrafts(id: string): void {
  forgetStored(nameOf(id))
  clearDraft(id)
}
