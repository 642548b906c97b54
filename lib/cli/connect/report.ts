import { homedir } from 'node:os'
import { relative } from 'node:path'
import { createPatch } from 'diff'
import type { Change } from '../../runner/connect/changes.ts'
import { holds } from '../../runner/facts/repository.ts'

/** What was done: for `--json`, and in words. */
export interface Report {
  data: object
  lines: string[]
}

const shown = (file: string): string => (holds(homedir(), file) ? `~/${relative(homedir(), file)}` : file)

const verbOf = ({ before, after }: Change): string =>
  before === null ? 'Created' : after === null ? 'Removed' : 'Changed'

export const listed = (changes: Change[]): string[] =>
  changes.map((change) => `${verbOf(change)} ${shown(change.file)}`)

export function preview(changes: Change[], rest: string[], warnings: string[] = []): Report {
  const diffs = changes.map(({ file, before, after }) =>
    createPatch(shown(file), before ?? '', after ?? '', undefined, undefined, { context: 0 }),
  )
  const patches = diffs.map((diff) => diff.slice(diff.indexOf('\n--- ') + 1))
  return { data: { dry_run: true, diffs, warnings }, lines: [...patches, ...rest, ...warnings, 'Nothing was changed.'] }
}
