import { mkdirSync, readFileSync, rmSync, unlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { canonicalJson, parseJson, stringifyJson } from '../../contract/json.ts'
import { beckonHome } from '../../server/host/home.ts'
import { attempt } from '../facts/real-path.ts'
import { nameFor } from '../name-for.ts'
import type { Placed } from './place.ts'
import type { MappedCall } from './types.ts'

/** What the gate said of an allowed call, for the runner's later events, which are other processes and have no id. */
export interface Ticket {
  callId: string
  consented: boolean
  note: string | undefined
  /** The command that was allowed, where the runner was handed another line to run it by. */
  command?: string | undefined
  /** Where it was allowed to run. One prompt of the runner's uses up an exit. */
  where?: Placed['where'] | undefined
  /** Where the call may run, until a second event before it has used that up. */
  folder?: string | undefined
}

type Subject = Pick<MappedCall, 'tool' | 'args'>

export const sessionFolder = (session: string): string => join(beckonHome(), 'tickets', nameFor(session))

function locate(session: string, { tool, args }: Subject): { file: string; key: string } {
  const key = canonicalJson([session, tool, args])
  return { file: join(sessionFolder(session), nameFor(key)), key }
}

/** A ticket that is lost costs a prompt or an outcome, never a decision, so no failure here stops a call. */
export function saveTicket(session: string, subject: Subject, ticket: Ticket): void {
  const { file, key } = locate(session, subject)
  try {
    mkdirSync(sessionFolder(session), { recursive: true, mode: 0o700 })
    writeFileSync(file, stringifyJson({ key, ticket }), { mode: 0o600 })
  } catch (error) {
    console.error(`beckon: ${(error as Error).message}`)
  }
}

/**
 * A ticket serves once, and only the very call that it was made for. With `callId`, that of a later call which looks
 * the same is left alone.
 */
export function takeTicket(session: string, subject: Subject, callId?: string): Ticket | null {
  const { file, key } = locate(session, subject)
  return attempt(() => {
    const saved = parseJson(readFileSync(file, 'utf8'))
    if (callId !== undefined && saved.ticket.callId !== callId) return null
    unlinkSync(file)
    return saved.key === key ? saved.ticket : null
  })
}

export function dropTickets(session: string): void {
  rmSync(sessionFolder(session), { recursive: true, force: true })
}
