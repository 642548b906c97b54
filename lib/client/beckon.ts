import type { z } from 'zod'
import { type AgentContext, type ContextQuery, readContext } from '../contract/context.ts'
import { invalidField, messageOf } from '../contract/errors.ts'
import { type Decision, explainCall, type Outcome, reportOutcome } from '../contract/gate.ts'
import { type InteractionResult, type newInteractionSchema, startInteraction } from '../contract/interactions.ts'
import type { Output } from '../contract/operation.ts'
import { createRequest } from '../contract/request-operations.ts'
import type { BeckonRequest, newRequestSchema } from '../contract/requests.ts'
import { endSession, type Message, proposePlan, reportSession } from '../contract/session-operations.ts'
import type { Session, sessionReportSchema } from '../contract/sessions.ts'
import { interactionResult } from '../core/skills/result.ts'
import { Api, type WaitOptions } from './api.ts'
import {
  decide,
  type GateDecision,
  type GateOptions,
  NotAllowedError,
  type ToolCall,
  withStorableError,
} from './gate.ts'
import { type Guarded, type GuardOptions, guardWith } from './guard.ts'
import { Handle } from './handle.ts'
import { takeMessages } from './messages.ts'
import type { AnswerTo, Consent, ConsentRequest, Question, Reply } from './questions.ts'
import { withdraw } from './requests.ts'
import { type Schema, toJsonSchema } from './schemas.ts'
import { type BeckonOptions, toConnection } from './settings.ts'

const RETRY_SECONDS = 30

export type InteractionRequest = z.input<typeof newInteractionSchema>

type InSession = { session?: string | undefined }
export type SessionReport = Omit<z.input<typeof sessionReportSchema>, 'session'> & InSession

/** What a failure looks like where it is a returned value and not a thrown one: its text, or undefined. */
type FailureOf<T> = (result: T) => string | undefined

export interface SendOptions {
  /** Aborting withdraws the request, and rejects with the signal's reason. */
  signal?: AbortSignal | undefined
  /** For code that may run again: the same key and request return the first request. By default a new key. */
  idempotencyKey?: string | undefined
  /** Called once if a person has to decide, with the request's page in `url`. */
  onPending?: ((request: BeckonRequest) => void) | undefined
}

/** An agent's way to call people, and to put its tools behind the gate. */
export class Beckon {
  readonly session: string | undefined
  readonly #cwd: string | undefined
  readonly #api: Api

  constructor(options: BeckonOptions = {}) {
    this.session = options.session
    this.#cwd = options.cwd
    this.#api = new Api(toConnection(options), options.retrySeconds ?? RETRY_SECONDS)
  }

  /** Asks a question and waits for the reply, through any restart of Beckon. An answer is never permission. */
  async ask<const Q extends Question>(question: Q, options: SendOptions = {}): Promise<Reply<AnswerTo<Q>>> {
    return this.#waitOrWithdraw(await this.askLater(question, options), options.signal)
  }

  /** Asks without waiting. */
  async askLater<const Q extends Question>(
    question: Q,
    options: SendOptions = {},
  ): Promise<Handle<Reply<AnswerTo<Q>>>> {
    const { schema, options: choices, dimension = 'information', ...fields }: Question = question
    const jsonSchema = schema === undefined ? undefined : toJsonSchema(schema, 'schema')
    return this.#send({ ...fields, dimension, schema: jsonSchema, options: choices && [...choices] }, options, schema)
  }

  /** Asks for permission and waits for the decision. Go on only if `approved`, and then with `args`. */
  async consent(request: ConsentRequest, options: SendOptions = {}): Promise<Consent> {
    return this.#waitOrWithdraw(await this.consentLater(request, options), options.signal)
  }

  /** Asks for permission without waiting. */
  async consentLater(request: ConsentRequest, options: SendOptions = {}): Promise<Handle<Consent>> {
    return this.#send({ ...request, action: this.#inFolder(request.action), dimension: 'authority' }, options)
  }

  /** Puts one block of a skill to a person, and waits. Stop the skill unless `proceed`; act only if `authorized`. */
  async interact(request: InteractionRequest, options: SendOptions = {}): Promise<InteractionResult> {
    const handle = await this.interactLater(request, options)
    await this.#waitOrWithdraw(handle, options.signal)
    return interactionResult(await handle.read({ waitSeconds: Infinity }), new Date())
  }

  /** Puts a block to a person without waiting. The handle is that of its ordinary request. */
  interactLater(request: InteractionRequest, options: SendOptions = {}): Promise<Handle<Reply<unknown> | Consent>> {
    const body = { ...request, action: this.#inFolder(request.action), session: request.session ?? this.session }
    return this.#create((headers) => this.#api.call(startInteraction, { body, headers }), options)
  }

  /** Takes up a request by its id, in this process or another. A zod schema types its answer. */
  handle(id: string): Handle<Reply<unknown> | Consent>
  handle<S extends z.core.$ZodType>(id: string, schema: S): Handle<Reply<z.output<S>>>
  handle(id: string, schema?: Schema): Handle<unknown> {
    return new Handle(this.#api, id, schema)
  }

  /** Puts a tool call to the gate, and waits if a person has to decide. Only `allow` lets it run, with `args`. */
  gate(call: ToolCall & { call_id?: string | undefined }, options: GateOptions = {}): Promise<GateDecision> {
    return decide(this.#api, { ...this.#placed(call), call_id: call.call_id ?? crypto.randomUUID() }, options)
  }

  /** What the gate would say. It asks nobody and spends nothing. */
  explain(call: ToolCall): Promise<Decision> {
    return this.#api.call(explainCall, { body: this.#placed(call) })
  }

  /** Runs a call that the gate allowed, and reports its outcome. With any other decision it throws. */
  async run<T>(decision: GateDecision, tool: () => T | Promise<T>, failureOf?: FailureOf<T>): Promise<T> {
    if (decision.decision !== 'allow') throw new NotAllowedError(decision)
    // A failed report never hides the call's result or its error.
    const report = (outcome: Omit<Outcome, 'call_id'>): Promise<unknown> =>
      this.#api
        .call(reportOutcome, { body: withStorableError({ call_id: decision.call_id, ...outcome }) })
        .catch((error) => console.warn(`Beckon did not record the outcome of ${decision.call_id}: ${messageOf(error)}`))
    let result: T
    try {
      result = await tool()
    } catch (error) {
      const interrupted = error instanceof Error && error.name === 'AbortError'
      await report({ ok: false, error: messageOf(error), interrupted })
      throw error
    }
    const error = failureOf?.(result)
    await report({ ok: error === undefined, error })
    return result
  }

  /** Wraps `tool` so that it cannot run without an allow, runs edited arguments, and reports the outcome. */
  guard<Args extends unknown[], R>(tool: (...args: Args) => R, options: GuardOptions<Args> = {}): Guarded<Args, R> {
    return guardWith(() => this, tool, options)
  }

  /** Reports how an allowed call, or a task, went. */
  report(outcome: Outcome): Promise<Output<typeof reportOutcome>> {
    const session = outcome.session ?? (outcome.task_id === undefined ? undefined : this.session)
    return this.#api.callAndRetry(reportOutcome, { body: withStorableError({ ...outcome, session }) })
  }

  /** What to tell the model: `prompt` holds the rules for calling, the people, kept answers and this session's grants. */
  context({ session = this.session, skeleton }: ContextQuery = {}): Promise<AgentContext> {
    return this.#api.callAndRetry(readContext, { query: { session, skeleton } })
  }

  /** Says what the session is doing. With `state: 'finished'`, its owner gets a card with `message` and a reply box. */
  async reportSession(report: SessionReport): Promise<Session> {
    const body = { root: this.#cwd, ...report, session: this.#named(report.session) }
    return this.#api.callAndRetry(reportSession, { body })
  }

  /** Puts a plan, in Markdown, to the owner. `revise` comes with their notes in `comment`. It grants nothing. */
  async proposePlan(plan: string, options: SendOptions & InSession = {}): Promise<Reply<'approve' | 'revise'>> {
    const body = { plan, session: this.#named(options.session) }
    const handle = await this.#create<Reply<'approve' | 'revise'>>(() => this.#api.call(proposePlan, { body }), options)
    return this.#waitOrWithdraw(handle, options.signal)
  }

  /** Waits for the owner's messages, and takes them. There are none if the wait ran out, or the session has ended. */
  async takeMessages(options: WaitOptions & InSession = {}): Promise<Message[]> {
    return (await takeMessages(this.#api, this.#named(options.session), options)).items
  }

  /** Each message once, until the session ends. A message is an instruction, never permission. */
  async *messages(options: Pick<WaitOptions, 'signal'> & InSession = {}): AsyncGenerator<Message> {
    for (;;) {
      // One at a time, so that leaving the loop loses none.
      const { items, ended } = await takeMessages(this.#api, this.#named(options.session), { ...options, most: 1 })
      yield* items
      if (ended) return
    }
  }

  /** Ends a session, with its grants and its waiting calls. */
  async endSession(session?: string): Promise<Output<typeof endSession>> {
    return this.#api.callAndRetry(endSession, { body: { session: this.#named(session) } })
  }

  #named(session: string | undefined = this.session): string {
    if (session === undefined) throw invalidField('session', 'Name the session here, or in new Beckon({session}).')
    return session
  }

  #inFolder(action: ConsentRequest['action']): ConsentRequest['action'] {
    return action && { ...action, cwd: action.cwd ?? this.#cwd }
  }

  #placed(call: ToolCall): ToolCall {
    return { ...call, session: call.session ?? this.session, cwd: call.cwd ?? this.#cwd }
  }

  #send<R>(fields: z.input<typeof newRequestSchema>, options: SendOptions, schema?: Schema): Promise<Handle<R>> {
    const body = { ...fields, session: fields.session ?? this.session }
    return this.#create((headers) => this.#api.call(createRequest, { body, headers }), options, schema)
  }

  async #create<R>(
    post: (headers: Record<string, string>) => Promise<BeckonRequest>,
    { signal, idempotencyKey = crypto.randomUUID(), onPending }: SendOptions,
    schema?: Schema,
  ): Promise<Handle<R>> {
    const headers = { 'idempotency-key': encodeURIComponent(idempotencyKey) }
    // An attempt is not aborted midway, which could leave behind a request whose id is unknown.
    const request = await this.#api.retry(() => post(headers), signal)
    if (signal?.aborted) await withdraw(this.#api, request.id)
    signal?.throwIfAborted()
    if (request.status === 'pending') onPending?.(request)
    return new Handle(this.#api, request.id, schema, request)
  }

  async #waitOrWithdraw<R>(handle: Handle<R>, signal: AbortSignal | undefined): Promise<R> {
    try {
      return await handle.wait({ signal })
    } catch (error) {
      if (signal?.aborted) await withdraw(this.#api, handle.id)
      throw error
    }
  }
}

/** `Beckon.guard` for the agent in `BECKON_URL` and `BECKON_KEY`, which are read at each call. */
export function guard<Args extends unknown[], R>(
  tool: (...args: Args) => R,
  options: GuardOptions<Args> = {},
): Guarded<Args, R> {
  return guardWith(() => new Beckon(), tool, options)
}
