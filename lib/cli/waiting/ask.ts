import type { SendOptions } from '../../client/beckon.ts'
import type { Consent, Question, Reply } from '../../client/questions.ts'
import { revealHidden } from '../../core/wording/reveal.ts'
import { printJson } from '../output.ts'
import { agentFor, fieldsOf, remark, sayWaiting, untilStopped } from './agent.ts'
import { WAIT_EXIT, type WaitFlags } from './flags.ts'

export interface AskFlags extends WaitFlags {
  option?: string[]
  schema?: { json: unknown }
  scope?: string[]
  dimension?: 'information' | 'capabilities'
  topic?: string
  to?: string
  url?: string
  json?: boolean
}

const UNANSWERED = {
  denied: 'A person said no.',
  expired: 'Nobody decided in time.',
  cancelled: 'The request was withdrawn.',
}

function send(question: string, flags: AskFlags, options: SendOptions): Promise<Reply<unknown> | Consent> {
  const { option, schema, scope, dimension, topic, to, url } = flags
  const fields = { ...fieldsOf(flags), question, topic, to, url }
  if (scope) return agentFor(flags).consent({ ...fields, scopes: scope }, options)
  return agentFor(flags).ask({ ...fields, dimension, options: option, schema: schema?.json } as Question, options)
}

/** A script gets the text exactly as it was given. Only a terminal has its control characters spelt out. */
function printAnswer(value: unknown): void {
  if (typeof value === 'string') console.log(process.stdout.isTTY ? revealHidden(value) : value)
  else printJson(value)
}

/** Returns the code to exit with. */
export async function ask(question: string, flags: AskFlags): Promise<number> {
  const reply = await untilStopped((signal) =>
    send(question, flags, { signal, onPending: ({ url }) => sayWaiting(url) }),
  )
  const note = reply.comment && `Note: ${reply.comment}`
  if (flags.json) printJson(reply)
  if (reply.status !== 'answered' && reply.status !== 'approved') {
    remark(UNANSWERED[reply.status], note)
    return WAIT_EXIT[reply.status]
  }
  if (!flags.json) printAnswer(reply.approved ? reply.status : reply.value)
  remark(note)
  return 0
}
