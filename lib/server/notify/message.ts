import type { EventType } from '../../contract/events.ts'
import { type BeckonRequest, type Kind, urgencySchema } from '../../contract/requests.ts'
import { fieldTree } from '../../core/forms/field-tree.ts'
import { maskSecrets, maskTokens } from '../../core/proof/mask.ts'
import { parseScope } from '../../core/scopes/scopes.ts'
import { shorten } from '../../core/wording/clip.ts'
import { labelEventType } from '../../core/wording/event-words.ts'
import { LEVEL_CAUSES, LEVEL_LABELS } from '../../core/wording/level-words.ts'
import { stakesOf } from '../../core/wording/request-words.ts'
import { revealHidden } from '../../core/wording/reveal.ts'
import type { Message, Payload } from './types.ts'

// At three bytes a character, these keep every message inside the 4 KB that ntfy and push services take.
const MAX_NAME = 60
const MAX_BRANCH = 40
const MAX_FIELD = 120
const MAX_LINE = 400
const MAX_NOTE = 200
const BURST_LINES = 6

const ASKS: Record<Kind, string> = {
  question: 'has a question',
  consent: 'needs approval',
  call: 'needs approval',
  confirmation: 'needs a confirmation',
  summary: 'has steps to review',
  restore: 'was restricted',
  plan: 'has a plan',
  turn: 'has finished',
}

/** A scope's resource is one of the call's arguments, so only the names leave Beckon. */
export const scopeNames = (scopes: readonly string[]): string[] => [
  ...new Set(scopes.map((scope) => maskTokens(parseScope(scope).name))),
]

/** Text that anyone may have written, as one short line with credentials masked and nothing hidden. */
function tidy(text: string, max: number): string {
  return shorten(revealHidden(maskSecrets(text).replace(/\s+/g, ' ').trim()), max)
}

function present(fields: [string, string | false | null | undefined][]): Message['fields'] {
  return fields.flatMap(([label, value]) => (value ? [[label, tidy(value, MAX_FIELD)]] : []))
}

/** The question of a call holds its command line, so a call is told by the names of its scopes. */
function gist(request: BeckonRequest): string {
  const { kind, question, action, result } = request
  const { scopes } = stakesOf(request)
  if ((kind === 'turn' || kind === 'plan') && request.context) return tidy(request.context, MAX_LINE)
  if (kind !== 'call' && !result?.edited) return tidy(question, MAX_LINE)
  const needs = scopes.length > 0 ? `, which needs ${scopeNames(scopes).join(', ')}` : ''
  return tidy(`${result?.edited ? 'The edit calls' : 'It wants to call'} ${action?.tool}${needs}.`, MAX_LINE)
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

/** A runner names its sessions by UUID, whose start is enough to tell them apart. */
const shortName = (session: string): string => tidy(session.replace(/^([\da-f]{8})-[\da-f-]{27}$/i, '$1'), MAX_BRANCH)

/** Who asks, by all that anyone in the team may know of its session. */
function askerOf({ agent, session, from_session }: BeckonRequest): string {
  const name = tidy(agent.name, MAX_NAME)
  if (from_session?.branch) return `${name} on ${tidy(from_session.branch, MAX_BRANCH)}`
  return session ? `${name} in session ${shortName(session)}` : name
}

export function requestMessage(type: EventType, request: BeckonRequest): Message {
  const { status, urgency, session, from_session, url, approvals, approvals_required } = request
  const task = from_session?.title
  const name = task ? `“${tidy(task, MAX_NAME)}”` : askerOf(request)
  const lines = task ? [gist(request), `From ${askerOf(request)}.`] : [gist(request)]
  if (type === 'request.erased')
    return { title: `Request from ${name}: erased`, lines: [], fields: [], url, urgency: 'low' }
  if (status !== 'pending') {
    const fields = present([['By', request.settled_by?.name]])
    return {
      title: `Request from ${name}: ${status}${request.result?.edited ? ' as edited' : ''}`,
      lines,
      fields,
      url,
      urgency: 'low',
    }
  }
  const handOver = request.hand_over
  if (handOver?.comment) lines.push(tidy(`Note from ${handOver.by.name}: ${handOver.comment}`, MAX_NOTE))
  const deadline = `${request.expires_at.slice(0, 16).replace('T', ' ')} UTC`
  const fields = present([
    ['Session', !task && from_session?.branch && session && shortName(session)],
    ['Asks for', formLabels(request)],
    ['Urgency', urgency],
    ['Risk', request.risk_level],
    ['Scopes', scopeNames(request.scopes).join(', ')],
    ['Approvals', approvals_required > 1 && `${approvals.length} of ${approvals_required}`],
    [request.on_timeout === 'approve' ? 'Approved by silence at' : 'Expires', request.kind !== 'turn' && deadline],
  ])
  const lead = type === 'request.created' ? '' : `${labelEventType(type)}: `
  return { title: `${lead}${name} ${ASKS[request.kind]}`, lines, fields, url, urgency }
}

/** For an event that is about no request. Its title says what happened, so it has a line only where there is more. */
export function eventMessage(type: EventType, { data }: Payload, agentName: string | undefined): Message {
  const label = labelEventType(type)
  return {
    title: agentName ? `${label}: ${tidy(agentName, MAX_NAME)}` : label,
    lines: data.from && data.to ? [`From ${LEVEL_LABELS[data.from]} to ${LEVEL_LABELS[data.to]}.`] : [],
    fields: present([
      ['Scopes', data.scopes?.join(', ')],
      ['Cause', data.cause && LEVEL_CAUSES[data.cause]],
    ]),
    url: data.url,
    urgency: 'low',
  }
}

export function testMessage(url: string): Message {
  return { title: 'A test from Beckon', lines: ['This channel works.'], fields: [], url, urgency: 'medium' }
}

/** A message on one line: its title, and the start of what follows. */
export function headline({ title, lines: [first] }: Message): string {
  if (first === undefined) return title
  return `${title}${title.includes(': ') ? '.' : ':'} ${first}`
}

/** A line for each different headline, with how often it came, and a count of the messages that do not fit. */
function burstLines(messages: readonly Message[]): string[] {
  const counts = new Map<string, number>()
  for (const line of messages.map(headline)) counts.set(line, (counts.get(line) ?? 0) + 1)
  const shown = [...counts].slice(0, BURST_LINES)
  const more = shown.reduce((left, [, count]) => left - count, messages.length)
  const lines = shown.map(([line, count]) => tidy(line, MAX_FIELD) + (count > 1 ? ` (${count} times)` : ''))
  return more > 0 ? [...lines, `And ${more} more.`] : lines
}

/** One message for a burst, most urgent first, which leads to the inbox. */
export function mergeMessages(messages: readonly Message[], inboxUrl: string): Message {
  const rank = ({ urgency }: Message): number => urgencySchema.options.indexOf(urgency)
  const sorted = messages.toSorted((a, b) => rank(a) - rank(b))
  const [first] = sorted
  if (first && sorted.length === 1) return first
  return {
    title: `${sorted.length} updates in Beckon`,
    lines: burstLines(sorted),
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
