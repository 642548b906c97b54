import { BeckonError } from '../../../contract/errors.ts'
import { sha256 } from '../../../core/proof/digest.ts'
import type { Request } from '../../db/prisma/client.ts'
import { approvalsOf } from '../records/request.ts'

interface Part {
  of(row: Request): string
  /** How it stands now, for someone who saw it otherwise. */
  words(row: Request): string
}

const mark = (text: string): string => sha256(text).slice(0, 16)

function approvalWords(row: Request): string {
  const last = approvalsOf(row).at(-1)
  if (!last) return 'its earlier approval no longer counts'
  return `${last.person.name} approved it${last.args ? ' with edited arguments' : ''}`
}

/** What can change while a request waits. Each is one part of the revision, so a stale revision shows what changed. */
const PARTS: Part[] = [
  { of: ({ approvals }) => (approvals === '[]' ? '' : mark(approvals)), words: approvalWords },
  {
    of: ({ scopes }) => (scopes.length === 0 ? '' : mark(JSON.stringify(scopes))),
    words: ({ scopes }) => `it now needs ${scopes.join(', ') || 'no scope'}`,
  },
  { of: ({ risk }) => risk ?? '', words: ({ risk }) => `its risk is now ${risk}` },
  {
    of: ({ approvalsRequired }) => String(approvalsRequired),
    words: ({ approvalsRequired }) => `it now takes ${approvalsRequired > 1 ? 'two people' : 'one person'}`,
  },
]

export const revisionOf = (row: Request): string => PARTS.map((part) => part.of(row)).join('.')

/** Refuses a decision that was made on another revision than the one that stands. */
export function requireRevision(row: Request, seen: string | undefined): void {
  if (seen === undefined || seen === revisionOf(row)) return
  const parts = seen.split('.')
  if (parts.length !== PARTS.length)
    throw new BeckonError('conflict', 'That is no revision of this request. Read it again, and send its `revision`.')
  const changes = PARTS.filter((part, index) => part.of(row) !== parts[index]).map((part) => part.words(row))
  throw new BeckonError('conflict', `This request has changed: ${changes.join('; ')}. Look at it again, then decide.`)
}
