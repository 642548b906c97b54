import { Command, type Interrupt } from '@langchain/langgraph'
import type { Question, Unanswered } from '../client/index.ts'
import { isJsonObject, LIMITS } from '../contract/common.ts'
import { invalidField } from '../contract/errors.ts'
import { HUMAN_ASK } from '../contract/mcp-tools.ts'
import { storable } from '../rules/clip.ts'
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

/**
 * Takes a paused thread's interrupts to the inbox, all at once, and gives the value for `new Command({resume})`.
 * Called again for the same interrupts, as after a crash, it asks nobody twice and spends no grant twice.
 */
export async function answerInterrupts(
  interrupts: readonly Interrupt[],
  threadId: string,
  options: InboxOptions = {},
): Promise<Record<string, unknown>> {
  const beckon = clientOf(options)
  const settings = { ...options, beckon, session: options.session ?? beckon.session ?? threadId }
  const answers = interrupts.map(async ({ id, ...interrupt }) => {
    if (id === undefined) throw invalidField('id', 'This interrupt has no id. Raise it with interrupt().')
    return [id, await answer({ value: undefined, ...interrupt, id: `${threadId} ${id}` }, settings)]
  })
  return Object.fromEntries(await Promise.all(answers))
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
  let output = await graph.invoke(input, config)
  for (;;) {
    const interrupts: Interrupt[] = Object(output).__interrupt__ ?? []
    if (interrupts.length === 0) return output
    const resume = await answerInterrupts(interrupts, String(threadId), { signal: config.signal, ...options })
    output = await graph.invoke(new Command({ resume }) as Input, config)
  }
}
