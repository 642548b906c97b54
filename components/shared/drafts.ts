import { createListeners } from '@/components/ui/listeners'
import { DAY_SECONDS } from '@/lib/contract/common'
import { parseJson } from '@/lib/contract/json'

// Drafts outlast the tab, and each is filed under its person: whoever signs in next on this browser finds none of them.

const PREFIX = 'beckon.draft:'
/** As long as the longest deadline, so an older draft belongs to a request that has been settled. */
const KEPT_MS = 30 * DAY_SECONDS * 1000
const { subscribe, notify } = createListeners({ storage: true })
let ownPrefix = PREFIX

type Stored<T> = { at: number; draft: T }

/** Storage can be full or switched off. The page works without it. */
function attempt<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage)
  } catch {
    return undefined
  }
}

const read = <T>(key: string): Stored<T> | undefined => attempt((storage) => parseJson(storage.getItem(key) ?? 'null'))

function write(use: (storage: Storage) => void): void {
  attempt(use)
  notify()
}

function forgetWhere(matches: (key: string) => boolean): void {
  write((storage) => {
    for (const key of Object.keys(storage).filter(matches)) storage.removeItem(key)
  })
}

export function keepDraftsFor(personId: string): void {
  ownPrefix = `${PREFIX}${personId}:`
}

export const loadStored = <T>(name: string): T | undefined => read<T>(ownPrefix + name)?.draft

export const store = (name: string, json: string): void =>
  write((storage) => storage.setItem(ownPrefix + name, `{"at":${Date.now()},"draft":${json}}`))

export const forgetStored = (name: string): void => write((storage) => storage.removeItem(ownPrefix + name))

export const forgetOwnDrafts = (): void => forgetWhere((key) => key.startsWith(ownPrefix))

export const forgetOldDrafts = (): void =>
  forgetWhere((key) => key.startsWith(PREFIX) && (read(key)?.at ?? 0) < Date.now() - KEPT_MS)

/** Hears of every change, in this tab or another. */
export const watchDrafts = subscribe
