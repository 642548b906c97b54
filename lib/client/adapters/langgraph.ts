import { Command, type Interrupt, type StateSnapshot } from '@langchain/langgraph'
import { LIMITS } from '../../contract/common.ts'
import { invalidField } from '../../contract/errors.ts'
import { isJsonObject } from '../../contract/json.ts'
import { HUMAN_ASK } from '../../contract/mcp-tools.ts'
import { storable } from '../../core/wording/clip.ts'
import type { Question, Unanswered } from '../index.ts'
import { hasBreakpoints, type Pause, passBreakpoint, pauseOf } from './langgraph-pause.ts'
import { asContext, keyOf, UnansweredError } from './langgraph-review.ts'
import { ACTION_SHAPES, type Raised } from './langgraph-shapes.ts'
import { type AdapterOptions, clientOf } from './tool-gate.ts'

export { UnansweredError } from './langgraph-review.ts'

export interface InboxOptions extends AdapterOptions {
  /** The value to resume with when a plain question gets no answer. By default an `UnansweredError` is thrown. */
  onUnanswered?: (reply: Unanswered, value: unknown) => unknown
}

interface Graph<Input, Config, Output> {
  invoke(input: Input, config?: Config): Promise<Output>
  getState?(config: { configurable: object }, options: { subgraphs: true }): Promise<StateSnapshot>
}

const questionSchema = HUMAN_ASK.inputSchema.omit({ wait_seconds: true })

/** An object with just a question's fields is taken as one. Anything else is shown whole. */
function toQuestion({ value, response_schema }: Raised): Question {
  const schema = isJsonObject(response_schema) ? { schema: response_schema } : {}
  const given = questionSchema.safeParse(typeof value === 'string' ? { question: value } : value).data
  if (given) return (given.options ? given : { ...schema, ...given }) as Question
  const { question, message } = Object(value)
  const words = [question, message].find((text) => typeof text === 'string' && text.trim() !== '')
  return {
    ...schema,
    question: storable(words ?? 'The graph is waiting for your input.', LIMITS.questionLength),
    context: asContext(value ?? null),
  }
}

async function answer(interrupt: Raised, options: InboxOptions): Promise<unknown> {
  for (const answerShape of ACTION_SHAPES) {
    const answered = answerShape(interrupt, options)
    if (answered) return answered
  }
  const reply = await clientOf(options).ask(
    { session: options.session, ...toQuestion(interrupt) },
    { idempotencyKey: keyOf(interrupt.id), signal: options.signal },
  )
  if (reply.status === 'answered') return reply.value
  if (options.onUnanswered) return options.onUnanswered(reply, interrupt.value)
  throw new UnansweredError(reply)
}

function forThread(threadId: string, options: InboxOptions): InboxOptions {
  const beckon = clientOf(options)
  return { ...options, beckon, session: options.session ?? beckon.session ?? threadId }
}

/**
 * Takes a paused thread's interrupts to the inbox, all at once, and gives the value for `new Command({resume})`.
 * Called again for the same interrupts, as after a crash, it asks nobody twice and spends no grant twice.
 */
export async function answerInterrupts(
  interrupts: readonly Interrupt[],
  threadId: string,
  options: InboxOptions = {},
): Promise<Record<string, unknown>> {
  const settings = forThread(threadId, options)
  const answers = interrupts.map(async ({ id, ...interrupt }) => {
    if (id === undefined) throw invalidField('id', 'This interrupt has no id. Raise it with interrupt().')
    return [id, await answer({ value: undefined, ...interrupt, id: `${threadId} ${id}` }, settings)]
  })
  return Object.fromEntries(await Promise.all(answers))
}

/** In a stream mode other than `values`, the output is a list of chunks, each perhaps last in a tuple. */
const interruptsIn = (chunk: unknown): Interrupt[] | undefined =>
  Object(Array.isArray(chunk) ? chunk.at(-1) : chunk).__interrupt__

/** What the thread waits for, after a run that gave `chunks`. */
async function findPause(graph: Graph<never, never, unknown>, configurable: object, chunks: unknown[]): Promise<Pause> {
  const state = await graph.getState?.({ configurable }, { subgraphs: true }).catch((error) => {
    if (error.lc_error_code !== 'MISSING_CHECKPOINTER') throw error
  })
  const saved = state ? pauseOf(state) : { interrupts: [], breakpoints: [] }
  // A subgraph's interrupt is streamed once for each level.
  const streamed = new Map(chunks.flatMap((chunk) => interruptsIn(chunk) ?? []).map((each) => [each.id, each]))
  if (streamed.size > 0) return { ...saved, interrupts: [...streamed.values()] }
  if (!state && chunks.some(interruptsIn))
    throw invalidField('graph', 'It stopped at a breakpoint. Pass the compiled graph itself, with a checkpointer.')
  return saved
}

/** Runs a graph or an agent to its end, taking each interrupt to the inbox. A null `input` takes up a paused thread. */
export async function invokeWithInbox<Input, Config, Output>(
  graph: Graph<Input, Config, Output>,
  input: NoInfer<Input>,
  config: NoInfer<Config> & { configurable: { thread_id: string }; signal?: AbortSignal },
  options: InboxOptions = {},
): Promise<Output> {
  const threadId = config?.configurable?.thread_id
  if (!threadId) throw invalidField('configurable.thread_id', 'Required, with a checkpointer, for a graph to pause.')
  const settings = { signal: config.signal, ...options }
  // A run that began at an earlier checkpoint goes on from the thread's latest.
  const { checkpoint_id, ...configurable }: Record<string, unknown> = config.configurable
  const streams = (Object(config).streamMode ?? 'values') !== 'values'
  const streamed: unknown[] = []
  const pass = (breakpoints: Pause['breakpoints']): Promise<unknown> =>
    Promise.all(breakpoints.map((each) => passBreakpoint(each, forThread(String(threadId), settings))))
  // Any resume passes the breakpoints at which a thread stands. A node that crashed, or has not had its turn, looks
  // like one, so a graph that has none is not asked about them.
  const breaks = await hasBreakpoints(graph, config)
  if (breaks && (input === null || input instanceof Command))
    await pass((await findPause(graph, config.configurable, [])).breakpoints)
  let output = await graph.invoke(input, config)
  for (;;) {
    const chunks = streams ? (output as unknown[]) : [output]
    const { interrupts, breakpoints } = await findPause(graph, configurable, chunks)
    if (streams) for (const chunk of chunks) if (!interruptsIn(chunk)) streamed.push(chunk)
    if (interrupts.length + breakpoints.length === 0) return streams ? (streamed as Output) : output
    if (breaks || interrupts.length === 0) await pass(breakpoints)
    const resume = await answerInterrupts(interrupts, String(threadId), settings)
    const next = interrupts.length > 0 ? new Command({ resume }) : null
    output = await graph.invoke(next as Input, { ...config, configurable })
  }
}
