import type { EventType } from '../contract/events.ts'
import { type BeckonRequest, type Kind, urgencySchema } from '../contract/requests.ts'
import { fieldTree } from '../forms/field-tree.ts'
import { maskSecrets, maskTokens } from '../proof/mask.ts'
import { clip } from '../rules/clip.ts'
import { labelEventType } from '../rules/event-words.ts'
import { revealHidden } from '../rules/reveal.ts'
import { parseScope } from '../rules/scopes.ts'
import type { Message, Payload } from './types.ts'

// At three bytes a character, these keep every message inside the 4 KB that ntfy and push services take.
const MAX_NAME = 60
const MAX_FIELD = 120
const MAX_LINE = 400
const BURST_LINES = 6

const ASKS: Record<Kind, string> = {
  question: 'has a question',
  consent: 'needs approval',
  call: 'needs approval',
  confirmation: 'needs a confirmation',
  summary: 'has steps to review',
  restore: 'was restricted',
}

/** A scope's resource is one of the call's arguments, so only the names leave Beckon. */
export const scopeNames = (scopes: readonly string[]): string[] => [
  ...new Set(scopes.map((scope) => maskTokens(parseScope(scope).name))),
]

/** Text that anyone may have written, as one short line with credentials masked and nothing hidden. */
function tidy(text: string, max: number): string {
  const line = revealHidden(maskSecrets(text).replace(/\s+/g, ' ').trim())
  return line.length > max ? `${clip(line, max - 1)}…` : line
}

function present(fields: [string, string | false | null | undefined][]): Message['fields'] {
  return fields.flatMap(([label, value]) => (value ? [[label, tidy(value, MAX_FIELD)]] : []))
}

/** The question of a call holds its command line, so a call is told by the names of its scopes. */
function gist({ kind, question, scopes, action }: BeckonRequest): string {
  if (kind !== 'call') return tidy(question, MAX_LINE)
  const needs = scopes.length > 0 ? `, which needs ${scopeNames(scopes).join(', ')}` : ''
  return tidy(`It wants to call ${action?.tool}${needs}.`, MAX_LINE)
}

/** The labels of a form's fields. Their defaults and options stay behind sign-in. */
function formLabels({ schema }: BeckonRequest): string | null {
  const form = schema === undefined ? null : fieldTree(schema)
  return form?.kind === 'object'
    ? form
        .properties()
        .map(({ label }) => label)
        .join(', ')
    : null
}

export function requestMessage(type: EventType, request: BeckonRequest): Message {
  const { agent, status, urgency, url, approvals, approvals_required } = request
  const name = tidy(agent.name, MAX_NAME)
  const lines = [gist(request)]
  if (status !== 'pending') {
    const fields = present([['By', request.settled_by?.name]])
    return { title: `Request from ${name}: ${status}`, lines, fields, url, urgency: 'low' }
  }
  const deadline = `${request.expires_at.slice(0, 16).replace('T', ' ')} UTC`
  const fields = present([
    ['Asks for', formLabels(request)],
    ['Urgency', urgency],
    ['Risk', request.risk_level],
    ['Scopes', scopeNames(request.scopes).join(', ')],
    ['Approvals', approvals_required > 1 && `${approvals.length} of ${approvals_required}`],
    [request.on_timeout === 'approve' ? 'Approved by silence at' : 'Expires', deadline],
  ])
  const lead = type === 'request.created' ? '' : `${labelEventType(type)}: `
  return { title: `${lead}${name} ${ASKS[request.kind]}`, lines, fields, url, urgency }
}

/** For an event that is about no request. */
export function eventMessage(type: EventType, { data }: Payload, agentName: string | undefined): Message {
  const label = labelEventType(type)
  const change = data.to ? ` from ${data.from} to ${data.to}` : ''
  return {
    title: agentName ? `${label}: ${tidy(agentName, MAX_NAME)}` : label,
    lines: [`${label}${change}.`],
    fields: present([
      ['Scopes', data.scopes?.join(', ')],
      ['Cause', data.cause?.replaceAll('_', ' ')],
    ]),
    url: data.url,
    urgency: 'low',
  }
}

export function testMessage(url: string): Message {
  return { title: 'A test from Beckon', lines: ['This channel works.'], fields: [], url, urgency: 'medium' }
}

/** One message for a burst, most urgent first, which leads to the inbox. */
export function mergeMessages(messages: readonly Message[], inboxUrl: string): Message {
  const rank = ({ urgency }: Message): number => urgencySchema.options.indexOf(urgency)
  const sorted = messages.toSorted((a, b) => rank(a) - rank(b))
  const [first] = sorted
  if (first && sorted.length === 1) return first
  const lines = sorted.slice(0, BURST_LINES).map(({ title, lines }) => tidy(`${title}: ${lines[0]}`, MAX_FIELD))
  if (sorted.length > BURST_LINES) lines.push(`And ${sorted.length - BURST_LINES} more.`)
  return {
    title: `${sorted.length} updates in Beckon`,
    lines,
    fields: [],
    url: inboxUrl,
    urgency: first?.urgency ?? 'low',
  }
}

export const plainText = ({ lines, fields }: Message): string =>
  [lines, fields.map((field) => field.join(': '))]
    .map((part) => part.join('\n'))
    .join('\n\n')
    .trim()
