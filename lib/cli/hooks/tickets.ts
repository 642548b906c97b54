import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beckonHome } from '../../platform/home.ts'
import type { Mapped } from './types.ts'

/** What the gate said of an allowed call, for the runner's later events, which are other processes and have no id. */
export interface Ticket {
  callId: string
  consented: boolean
  note: string | undefined
}

type Subject = Pick<Mapped, 'tool' | 'args'>

async function locate(session: string, subject?: Subject): Promise<string> {
  const { digest } = await import('../../proof/digest.ts')
  const name = subject ? digest([subject.tool, subject.args]) : ''
  return join(beckonHome(), 'tickets', digest(session), name)
}

/** A ticket that is lost costs a prompt or an outcome, never a decision, so no failure here stops a call. */
export async function saveTicket(session: string, subject: Subject, ticket: Ticket): Promise<void> {
  try {
    mkdirSync(await locate(session), { recursive: true, mode: 0o700 })
    writeFileSync(await locate(session, subject), JSON.stringify(ticket))
  } catch (error) {
    console.error(`beckon: ${(error as Error).message}`)
  }
}

/** A ticket serves once. */
export async function takeTicket(session: string, subject: Subject): Promise<Ticket | null> {
  const file = await locate(session, subject)
  try {
    const text = readFileSync(file, 'utf8')
    rmSync(file)
    return JSON.parse(text)
  } catch {
    return null
  }
}

export async function dropTickets(session: string): Promise<void> {
  rmSync(await locate(session), { recursive: true, force: true })
}
