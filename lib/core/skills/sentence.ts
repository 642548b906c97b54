import type { JsonObject } from '../../contract/common.ts'
import type { InteractionResult } from '../../contract/interactions.ts'
import { stringifyJson } from '../../contract/json.ts'

type Facts = Omit<InteractionResult, 'sentence'>

/** As JSON, so that an answer cannot pass for the words around it. */
const quote = (text: unknown): string => stringifyJson(text)

function say(value: unknown, property: JsonObject | undefined): string {
  if (typeof value === 'boolean') return value ? 'yes' : 'no'
  if (!Array.isArray(value)) return quote(value)
  return value.map(quote).join(property?.['x-beckon-widget'] === 'ranked' ? ', then ' : ', ') || 'none'
}

function whatHappened(title: string, { request_status, values }: Facts, fields: Map<string, JsonObject>): string {
  if (request_status === 'pending') return `Nobody has dealt with ${title} yet.`
  if (request_status === 'expired') return `Nobody dealt with ${title} in time.`
  if (request_status === 'cancelled') return `${title} was withdrawn.`
  if (request_status === 'denied') return `The person declined ${title}.`
  const answers = Object.entries(values).map(([reference, value]) => {
    const field = fields.get(reference)
    return `${quote(field?.title)} (${reference}) is ${say(value, field)}`
  })
  return `The person ${request_status} ${title}: ${answers.join('; ') || 'every field was left empty'}.`
}

function whatFollows({ status, proceed, authorized, missing, confirmation_record: record }: Facts): string {
  if (status === 'pending') return 'The skill waits for it.'
  if (authorized)
    return `That exact action may run once, until ${record?.expires_at}. Any change needs a new confirmation.`
  if (status === 'approved') return 'That approval has expired. Ask again before acting.'
  if (record) {
    const rest = proceed ? 'Go on with the rest of the skill.' : 'Stop the skill.'
    return `There is no consent: do not take the action, by this route or another. ${rest}`
  }
  if (status === 'completed') return 'These answers authorise no action.'
  const lacking = missing.length > 0 ? `It is incomplete without ${missing.join(', ')}. ` : ''
  return (
    lacking + (proceed ? 'Go on with the skill, by your own judgement. This authorises no action.' : 'Stop the skill.')
  )
}

/** A result in words for a model. `fields` holds the schema of each answered field, by reference. */
export function sentenceOf(title: string, facts: Facts, fields: Map<string, JsonObject>): string {
  const comment = facts.comment && `Their comment: ${quote(facts.comment)}.`
  return [whatHappened(quote(title), facts, fields), comment, whatFollows(facts)].filter(Boolean).join(' ')
}
