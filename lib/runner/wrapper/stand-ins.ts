import {
  appendFileSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { basename } from 'node:path'
import { attempt } from '../facts/real-path.ts'
import { textIn } from '../facts/repository.ts'
import type { Plan } from './mounts.ts'

// Each is written to a journal first, so that it is taken away even after a crash.

type Entry = { path: string; target?: string }

/** Files that change nothing for git. Any other stand-in is an empty folder, which `git add -A` passes over. */
const FILES = new Map([
  ['commondir', '.\n'],
  ['config', ''],
  ['config.worktree', ''],
  ['gitdir', ''],
])

export function makeStandIns({ missing, links }: Plan, journal: string): void {
  const entries: Entry[] = [
    ...missing.map((path) => ({ path })),
    ...links.map((path) => ({ path, target: readlinkSync(path) })),
  ]
  appendFileSync(journal, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''))
  for (const path of missing) {
    const text = FILES.get(basename(path))
    // Another command may just have made it. If it is still missing, the sandbox does not start.
    attempt(() => (text === undefined ? mkdirSync(path) : writeFileSync(path, text, { flag: 'wx' })))
  }
}

const entriesIn = (journal: string): Entry[] =>
  textIn(journal)
    .split('\n')
    .flatMap((line) => attempt((): Entry => JSON.parse(line)) ?? [])

/** Puts back each link that was replaced, and keeps what replaced it under another name. Returns what to tell. */
export function restoreLinks(journal: string): string[] {
  const first = new Map(
    entriesIn(journal)
      .toReversed()
      .map(({ path, target }) => [path, target]),
  )
  return [...first].flatMap(([path, target]) => {
    if (target === undefined || attempt(() => readlinkSync(path)) === target) return []
    attempt(() => renameSync(path, `${path}.refused-${Date.now()}`))
    attempt(() => symlinkSync(target, path))
    return `a change to the link ${path}`
  })
}

/** Only once nothing runs inside: to remove a stand-in also removes the mounts on it. One that was filled stays. */
export function removeStandIns(journal: string): void {
  for (const { path, target } of entriesIn(journal)) {
    if (target !== undefined) continue
    const text = FILES.get(basename(path))
    attempt(() => (text === undefined ? rmdirSync(path) : readFileSync(path, 'utf8') === text && rmSync(path)))
  }
  rmSync(journal, { force: true })
}
