import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { forPeople } from '../../server/host/address.ts'
import { beckonHome } from '../../server/host/home.ts'

/** The Beckon that runs in the background on this machine, as `beckon up` saved it. */
export interface Saved {
  /** Where programs reach it. */
  url: string
  /** The whole of its environment. */
  env: Record<string, string>
  /** By `beckon down`, after which nothing starts it but `beckon up`. */
  stopped: boolean
}

export const savedFile = (): string => join(beckonHome(), 'server.json')
export const logFile = (): string => join(beckonHome(), 'server.log')
/** It holds the id of the process that is starting, until that one serves. */
export const startingFile = (): string => join(beckonHome(), 'server.starting')

export function readSaved(): Saved | null {
  try {
    const saved: Saved = JSON.parse(readFileSync(savedFile(), 'utf8').trim())
    if (saved.url && saved.env) return saved
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return null
  }
  throw new Error(`${savedFile()} cannot be read. Mend it, or run "beckon up --reset".`)
}

const plain = (url: string): string => forPeople(url.replace(/\/+$/, ''))

export const isSameServer = (a: string, b: string): boolean => plain(a) === plain(b)

/** The saved Beckon, if it is the one at `url`. */
export function savedAt(url: string): Saved | null {
  const saved = readSaved()
  return saved && isSameServer(saved.url, url) ? saved : null
}
