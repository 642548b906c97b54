import { parseJson } from '@/lib/contract/json'

// The tab's own storage: a draft survives a reload, and does not stay behind on a shared computer.

/** Storage can be full or switched off. The page works without it. */
function attempt<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(sessionStorage)
  } catch {
    return undefined
  }
}

export function loadStored<T>(name: string): T | undefined {
  return attempt((storage) => parseJson(storage.getItem(name) ?? 'null')) ?? undefined
}

export function store(name: string, json: string): void {
  attempt((storage) => storage.setItem(name, json))
}

export function forgetStored(name: string): void {
  attempt((storage) => storage.removeItem(name))
}
