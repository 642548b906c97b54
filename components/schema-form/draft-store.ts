import type { Draft } from '@/lib/forms/types'

// The tab's own storage: a draft survives a reload, and does not stay behind on a shared computer.
const nameOf = (draftKey: string): string => `beckon-draft:${draftKey}`

/** Storage can be full or switched off. The form works without it. */
function attempt<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(sessionStorage)
  } catch {
    return undefined
  }
}

const withoutSecrets = (_key: string, part: Draft | null): unknown =>
  part?.kind === 'text' && part.secret ? { kind: 'unset' } : part

export function loadDraft(draftKey: string): Draft | undefined {
  return attempt((storage) => JSON.parse(storage.getItem(nameOf(draftKey)) ?? 'null')) ?? undefined
}

export function saveDraft(draftKey: string, draft: Draft): void {
  attempt((storage) => storage.setItem(nameOf(draftKey), JSON.stringify(draft, withoutSecrets)))
}

export function clearDraft(draftKey: string): void {
  attempt((storage) => storage.removeItem(nameOf(draftKey)))
}
