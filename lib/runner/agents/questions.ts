import { createRequest } from '../../client/routes.ts'
import type { JsonObject } from '../../contract/common.ts'
import { isJsonObject } from '../../contract/json.ts'
import type { NewRequest } from '../../contract/requests.ts'
import { clip } from '../../core/wording/clip.ts'
import { collect } from '../hooks/collect.ts'
import type { CallReply, Hook, ToolUse } from '../hooks/types.ts'
import { requireText, textOf, unreadable } from './payload.ts'

const MAX_QUESTION = 2000

function fieldOf(question: JsonObject): JsonObject {
  const options = Array.isArray(question.options) ? question.options.filter(isJsonObject) : []
  const oneOf = options.map((option) => ({
    const: requireText(option, 'label'),
    title: option.label,
    description: [option.description, option.preview].filter(textOf).join('\n') || undefined,
  }))
  const choice = oneOf.length > 0 ? { type: 'string', oneOf } : { type: 'string' }
  const shape = question.multiSelect ? { type: 'array', items: choice, minItems: 1, uniqueItems: true } : choice
  return { title: requireText(question, 'question'), description: textOf(question.header), ...shape }
}

function toRequest(session: string, questions: JsonObject[]): NewRequest {
  const properties = Object.fromEntries(questions.map((question, at) => [`q${at + 1}`, fieldOf(question)]))
  return {
    dimension: 'information',
    session,
    question: clip(questions.map(({ question }) => question).join(' '), MAX_QUESTION),
    schema: { type: 'object', properties, required: Object.keys(properties), additionalProperties: false },
  }
}

/** Turns a runner's multiple-choice questions into one form in the inbox, and the answer into the tool's input. */
export async function askQuestions(hook: Hook, use: ToolUse): Promise<CallReply> {
  const { session, input } = use
  const { questions } = input
  if (!Array.isArray(questions) || questions.length === 0 || !questions.every(isJsonObject))
    throw unreadable('it has no questions')
  const body = toRequest(session, questions)
  const { status, result, url } = await collect(hook, use, (api) =>
    api.call(createRequest, { query: { join: 'true' }, body }),
  )
  if (!result) {
    const reason = `Beckon: the question is still pending (${url}). Do other work, then retry exactly the same question.`
    return { type: 'deny', reason }
  }
  const note = [result.guidance, result.comment && `The person's comment: ${result.comment}`].filter(Boolean).join(' ')
  const { value } = result
  if (status !== 'answered' || !isJsonObject(value)) return { type: 'deny', reason: `Beckon: ${note}` }
  const answers = questions.map(({ question }, at) => [question, [value[`q${at + 1}`]].flat().join(', ')])
  return { type: 'allow', input: { ...input, answers: Object.fromEntries(answers) }, note }
}

/** For a runner whose tool takes no answers from a hook. The model gets them as the reason why it did not run. */
export async function askInstead(hook: Hook, use: ToolUse): Promise<CallReply> {
  const reply = await askQuestions(hook, use)
  if (reply.type === 'deny') return reply
  const answers = JSON.stringify(reply.input?.answers)
  return {
    type: 'deny',
    reason: `Beckon: the person has answered there, so do not ask again: ${answers} ${reply.note}`,
  }
}
