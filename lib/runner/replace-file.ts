import { mkdirSync, statSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { renameDurably } from '../server/host/sync.ts'
import { realPath } from './facts/real-path.ts'

/** Replaces a file in one step, through any link to it, and keeps its permissions unless `mode` is given. */
export function replaceFile(file: string, text: string, mode?: number): void {
  const real = realPath(file)
  mkdirSync(dirname(real), { recursive: true })
  const draft = `${real}.${process.pid}`
  writeFileSync(draft, text, { flush: true, mode: mode ?? statSync(real, { throwIfNoEntry: false })?.mode })
  renameDurably(draft, real)
}

/** Saves JSON that holds a key or a token. The file is a new one, so the secret never sits where others can read it. */
export function savePrivate(file: string, value: unknown): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
  replaceFile(file, `${JSON.stringify(value, null, 2)}\n`, 0o600)
}
