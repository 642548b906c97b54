import type { JsonObject } from '../../contract/common.ts'
import type { NewEventData } from '../../contract/events.ts'
import type { Urgency } from '../../contract/requests.ts'

/** What a person is told. Each text is one line, free of arguments and credentials; a channel only escapes it. */
export interface Message {
  title: string
  /** What the title does not say, which may be nothing. */
  lines: string[]
  fields: [label: string, value: string][]
  /** A page behind sign-in. Opening it decides nothing. */
  url: string
  urgency: Urgency
}

/** A webhook's body. It says what happened and to what; the API has the rest, for those who may read it. */
export interface Payload {
  type: string
  timestamp: string
  data: JsonObject &
    Partial<NewEventData<'agent.level_changed'>> & { url: string; agent_id?: string; scopes?: string[] }
}

export interface Destination {
  url: string
  /** Whether loopback and private addresses are refused too. */
  publicOnly: boolean
}

/** A send that failed. Its message is shown to people, so it never holds the address or a secret. */
export class SendError extends Error {
  readonly status: number | undefined
  readonly retryAfterMs: number

  constructor(message: string, status?: number, retryAfterMs: number = 0) {
    super(message)
    this.status = status
    this.retryAfterMs = retryAfterMs
  }
}

/** A mail server refused these recipients, and took the mail for any others. */
export class RefusedError extends SendError {
  readonly refused: string[]
  /** Whether it said of each that trying again will not help. */
  readonly final: boolean

  constructor(refusals: readonly { recipient?: string; responseCode?: number }[], othersReached: boolean) {
    const named = refusals.map(({ recipient, responseCode }) => `${recipient} (${responseCode})`).join(', ')
    super(`The mail server refused ${named}.${othersReached ? ' The others were sent it.' : ''}`)
    this.refused = refusals.flatMap(({ recipient }) => recipient ?? [])
    this.final = refusals.every(({ responseCode = 0 }) => responseCode >= 500)
  }
}

/** A call to Slack's API failed. `code` is Slack's name for why, where it gave one. */
export class SlackError extends SendError {
  readonly code: string | null

  constructor(message: string, code: string | null = null, retryAfterMs: number = 0) {
    super(message, undefined, retryAfterMs)
    this.code = code
  }
}
