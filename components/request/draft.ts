'use client'

import { useRef, useState } from 'react'
import { clearDraft } from '@/components/schema-form'
import { forgetStored, loadStored, store } from '@/components/shared/drafts'
import type { GrantTerms } from '@/lib/contract/grants'
import { stringifyJson } from '@/lib/contract/json'
import type { Answer } from '@/lib/contract/requests'

/** What a person has set on a card, apart from its form, which keeps its own draft under the request's id. */
export type CardDraft = {
  note: string
  denying: boolean
  editing: boolean
  terms?: GrantTerms
  /** What the action needed when the terms were chosen. */
  termsFor?: string[]
  remember?: Exclude<Answer['remember'], boolean>
}

const BLANK: CardDraft = { note: '', denying: false, editing: false }
const nameOf = (id: string): string => `card:${id}`

export function useCardDraft(id: string): [CardDraft, (changes: Partial<CardDraft>) => void] {
  const [draft, setDraft] = useState((): CardDraft => ({ ...BLANK, ...loadStored<CardDraft>(nameOf(id)) }))
  // A reply from the server changes the draft as it is by then, not as it was when the decision was sent.
  const latest = useRef(draft)
  function change(changes: Partial<CardDraft>): void {
    const next = { ...latest.current, ...changes }
    latest.current = next
    setDraft(next)
    store(nameOf(id), stringifyJson(next))
  }
  return [draft, change]
}

/** Whether the request's card holds an edit, a note or a denial, which allowing it in bulk would ignore. */
export function isBegunOnCard(id: string): boolean {
  const draft = loadStored<CardDraft>(nameOf(id))
  return draft !== undefined && (draft.editing || draft.denying || draft.note.trim() !== '')
}

export function forgetDrafts(id: string): void {
  forgetStored(nameOf(id))
  clearDraft(id)
}
