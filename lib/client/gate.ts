import type { z } from 'zod'
import type { callSchema, Decision, GateCall, Outcome } from '../contract/gate.ts'
import { stringifyJson } from '../contract/json.ts'
import { storable } from '../core/wording/clip.ts'
import type { Api, WaitOptions } from './api.ts'
import { withdraw } from './requests.ts'
import { passGate } from './routes.ts'

/** How long a person has, unless the call says otherwise. */
const DEFAULT_TIMEOUT_MS = 24 * 60 * 60_000
const ERROR_LENGTH = 4000

export type ToolCall = z.input<typeof callSchema>

export interface GateOptions extends WaitOptions {
  /** Called once if a person has to decide, with the address of the request in `request_url`. */
  onPending?: ((decision: Decision) => void) | undefined
}

/** A decision together with the id under which its outcome is reported. */
export type GateDecision = Decision & { call_id: string }

/**
 * Puts a call to the gate, and waits for a person if it has to. The first attempt neither waits nor is repeated, so
 * with Beckon down or hanging a tool call soon fails.
 */
export async function decide(
  api: Api,
  body: ToolCall & Pick<GateCall, 'call_id' | 'root'>,
  { signal, waitSeconds, onPending }: GateOptions = {},
): Promise<GateDecision> {
  signal?.throwIfAborted()
  // Not aborted midway, which could leave behind a request whose id is unknown.
  let latest = await api.call(passGate, { body })
  if (latest.decision === 'pending') onPending?.(latest)
  try {
    await api.poll(latest, {
      read: async (wait) => {
        latest = await api.call(passGate, { body, query: { wait }, signal }, wait)
        return latest
      },
      isPending: ({ decision }) => decision === 'pending',
      expiresAt: Date.now() + (body.timeout_ms ?? DEFAULT_TIMEOUT_MS),
      signal,
      waitSeconds,
    })
    signal?.throwIfAborted()
  } catch (error) {
    // A joined request stays, because the retry of this call is going to share it.
    const abandoned = signal?.aborted && !body.join && latest.decision === 'pending'
    if (abandoned && latest.request_id) await withdraw(api, latest.request_id)
    throw error
  }
  return { ...latest, call_id: body.call_id }
}

/** A decision in words for a model: why, what the person said, and what it may do now. */
export function describeDecision({ reason, comment, guidance }: Decision): string {
  // The reason for a withdrawn request already ends with its comment.
  const said = comment && !reason.endsWith(comment) ? `The person said: ${comment}` : null
  return [reason, said, guidance].filter(Boolean).join('\n')
}

/** What a model has to hear along with an allowed call's result: that other arguments ran, or what the person said. */
export function noteOf({ edited, args, comment }: Decision): string | undefined {
  const edit = `A person edited this call. It ran with ${stringifyJson(args)}, which replaces the original; do not repeat that.`
  return (
    [edited && edit, comment && `The person who approved it said: ${comment}`].filter(Boolean).join('\n') || undefined
  )
}

/** Thrown by a guarded function that was not allowed to run. Its message is written to be shown to a model. */
export class NotAllowedError extends Error {
  override readonly name: string = 'NotAllowedError'
  readonly decision: Decision

  constructor(decision: Decision) {
    super(describeDecision(decision))
    this.decision = decision
  }
}

/** The outcome, with its error cut to what Beckon keeps. */
export function withStorableError(outcome: Outcome): Outcome {
  return { ...outcome, error: outcome.error && storable(outcome.error, ERROR_LENGTH) }
}
