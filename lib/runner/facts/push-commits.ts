import { createHash } from 'node:crypto'
import { lstatSync } from 'node:fs'
import { join } from 'node:path'
import type { Push } from '../../contract/facts.ts'
import { storable } from '../../core/wording/clip.ts'
import { git } from './git.ts'
import type { Staging } from './push-outlook.ts'
import { attempt } from './real-path.ts'

const MOST_LISTED = 100
const SUBJECT_LENGTH = 200

const digestOf = (...parts: unknown[]): string => createHash('sha256').update(JSON.stringify(parts)).digest('hex')

function sizeOf(numstat: string): NonNullable<Push['size']> {
  const rows = [...numstat.matchAll(/^(\d+|-)\t(\d+|-)\t(.+)$/gm)]
  const total = (column: number): number => rows.reduce((sum, row) => sum + (Number(row[column]) || 0), 0)
  return { files: new Set(rows.map((row) => row[3])).size, added: total(1), removed: total(2) }
}

/**
 * The commits of `source` that `ref` on the remote lacked at the last fetch. For a new ref, those that the remote lacked.
 * With `isPushed`, those that it lacked before the push that has just been made.
 */
export function commitsOf(
  folder: string,
  source: string,
  remote: string,
  ref: string | null,
  isPushed = false,
): Pick<Push, 'tip' | 'commit_count' | 'commits' | 'size'> {
  const idOf = (name: string): string | undefined =>
    git(folder, ['rev-parse', '--verify', '-q', '--end-of-options', name])?.trim()
  const refs = source.includes('*') ? source.replace(/[^/]*\*.*/, '') : null
  const many = refs?.startsWith('refs/') && git(folder, ['for-each-ref', refs])
  const tip = many ? digestOf(many) : source && idOf(source)
  if (!tip) return {}
  const there = ref && idOf(`refs/remotes/${remote}/${ref}${isPushed ? '@{1}' : ''}`)
  const others = [...(isPushed ? [`--exclude=${remote}/${ref}`] : []), `--remotes=${remote}`]
  const range = [many ? `--glob=${source}` : tip, '--not', ...(there ? [there] : others), '--']
  const log = (...options: string[]): string | null => git(folder, ['log', `-${MOST_LISTED}`, ...options, ...range])
  const listed = log('--format=%H %s')
  if (listed === null) return { tip }
  const commits = [...listed.matchAll(/^([\da-f]{40,}) ([^\n]*)/gm)]
    .slice(0, MOST_LISTED)
    .map(([, id = '', subject = '']) => ({ id, subject: storable(subject, SUBJECT_LENGTH) }))
  const counted = commits.length < MOST_LISTED ? null : git(folder, ['rev-list', '--count', ...range])
  const numstat = commits.length > 0 ? log('--format=', '--numstat') : null
  return { tip, commit_count: Number(counted ?? commits.length), commits, size: numstat ? sizeOf(numstat) : undefined }
}

/** The changes that a commit would take in. A new file counts among the files, but its lines do not. */
export function uncommittedOf(folder: string, { tracked, untracked }: Staging): Push['uncommitted'] {
  const diff = (...options: string[]): string =>
    git(folder, ['diff', '--numstat', '-p', '--full-index', ...options]) ?? ''
  const changes = diff('--cached') + (tracked.length > 0 ? diff('--', ...tracked) : '')
  const listed = untracked.length > 0 && git(folder, ['ls-files', '-z', '-o', '--exclude-standard', '--', ...untracked])
  const names = listed ? listed.split('\0').filter(Boolean) : []
  const stamps = names.map((name) => attempt(() => lstatSync(join(folder, name)).mtimeMs))
  const size = sizeOf(changes)
  return { ...size, files: size.files + names.length, digest: digestOf(changes, names, stamps) }
}
