import { mkdirSync, readdirSync, readFileSync, renameSync, unlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { attempt } from '../facts/real-path.ts'
import { sessionFolder } from './tickets.ts'

/** What one of a session's hooks leaves for the later ones, which are other processes. It goes with the session. */
export class Notes<T> {
  readonly #folder: string

  constructor(session: string, kind: string) {
    this.#folder = join(sessionFolder(session), kind)
  }

  #file(name: string): string {
    return join(this.#folder, `${encodeURIComponent(name)}.json`)
  }

  names(): string[] {
    const files = attempt(() => readdirSync(this.#folder)) ?? []
    return files.flatMap((file) => (file.endsWith('.json') ? decodeURIComponent(file.slice(0, -5)) : [])).sort()
  }

  read(name: string): T | null {
    return attempt(() => JSON.parse(readFileSync(this.#file(name), 'utf8')))
  }

  write(name: string, value: T): void {
    const draft = join(this.#folder, String(process.pid))
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 })
    writeFileSync(draft, JSON.stringify(value), { mode: 0o600 })
    renameSync(draft, this.#file(name))
  }

  /** True for only one of the processes that try. */
  remove(name: string): boolean {
    return attempt(() => unlinkSync(this.#file(name))) !== null
  }
}
