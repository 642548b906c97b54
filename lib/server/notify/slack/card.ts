import type { Button, KnownBlock } from '@slack/web-api'
import type { JsonObject } from '../../../contract/common.ts'
import type { GrantTerms } from '../../../contract/grants.ts'
import { stringifyJson } from '../../../contract/json.ts'
import type { BeckonRequest } from '../../../contract/requests.ts'
import { allowLabel, defaultTerms, presetsFor, termsSentence } from '../../../core/decisions/offered-terms.ts'
import { answerSchema } from '../../../core/forms/answer-schema.ts'
import { fieldTree } from '../../../core/forms/field-tree.ts'
import type { Field, Option } from '../../../core/forms/types.ts'
import { digest } from '../../../core/proof/digest.ts'
import { maskSchema } from '../../../core/proof/mask.ts'
import { partsOf } from '../../../core/wording/action-parts.ts'
import {
  approversTitle,
  CARD,
  describeApproval,
  describeLevelEffect,
  describeSilence,
  describeStakes,
  RISK_LABELS,
  stepsTitle,
} from '../../../core/wording/card-words.ts'
import { shorten } from '../../../core/wording/clip.ts'
import { COMMITS_SHOWN, describePlace, describePush, pushesToShow } from '../../../core/wording/evidence-words.ts'
import { describeOutcome, stakesOf } from '../../../core/wording/request-words.ts'
import { revealHidden } from '../../../core/wording/reveal.ts'
import { describeScope } from '../../../core/wording/scope-words.ts'
import { PLAN_OPTIONS } from '../../../core/wording/session-words.ts'
import { headline } from '../message.ts'
import type { Message } from '../types.ts'
import { type Content, inert, linkBlock, paragraph, plain } from './blocks.ts'
import { readInputs } from './form.ts'
import { MASKED, Sheet } from './sheet.ts'

const MAX_BUTTONS = 10
/** Slack's clients cut a button's label at about this length. */
const BUTTON_LABEL = 30

/** One button. With a `form` it opens a modal, and the choice is made when that is sent. */
export type Choice = { id: string; label: string; form?: Field } & (
  | { does: 'approve'; grant: GrantTerms }
  | { does: 'answer'; value?: unknown }
  | { does: 'deny' }
)

/** A request as Slack shows it. */
export interface Card {
  /** All that a decision is about. */
  blocks: KnownBlock[]
  choices: Choice[]
  /** Why a yes cannot be given in Slack, if it cannot. */
  gap: string | undefined
  /** A digest of the blocks and choices. Each button carries it, so a click says what its message showed. */
  seal: string
}

export const NOTE = fieldTree({
  type: 'string',
  title: 'A note for the agent',
  maxLength: 3000,
  'x-beckon-widget': 'textarea',
})

const REPLY = fieldTree({ type: 'string', title: 'The next instruction', 'x-beckon-widget': 'textarea' })

const editOf = ({ approvals, result, status }: BeckonRequest): JsonObject | null | undefined =>
  result?.edited ? result.args : status === 'pending' ? approvals.at(-1)?.args : null

function drawAction(sheet: Sheet, request: BeckonRequest): void {
  const [action, edit] = [request.action, editOf(request)]
  if (!action) return
  // Only the dashboard shows the before and after, and what the edit needs.
  if (edit) sheet.gap ??= 'The first approver edited it.'
  const where = action.cwd ? ` in ${action.cwd}` : ''
  sheet.fact(edit ? 'Tool, as edited' : 'Tool', `${action.tool}${where}`)
  for (const { label, text } of partsOf({ ...action, args: sheet.masked(edit ?? action.args) }))
    sheet.box('rich_text_preformatted', label, text)
}

function drawEvidence(sheet: Sheet, request: BeckonRequest): void {
  for (const push of pushesToShow(request.findings)) {
    const { target, warnings, address, contents, commits, unlisted } = describePush(push)
    sheet.fact(CARD.pushes, [target, ...warnings, address, contents.join(' ')].filter(Boolean).join(' · '))
    const lines = commits.slice(0, COMMITS_SHOWN).map(({ id, subject }) => `${id} ${subject}`)
    const more = commits.length - lines.length + unlisted
    if (lines.length > 0)
      sheet.box('rich_text_preformatted', undefined, lines.join('\n') + (more > 0 ? `\nand ${more} more` : ''))
  }
  const place = describePlace(request, request.findings)
  sheet.fact(CARD.place, place && `${place.label}. ${place.sentences.join(' ')}`)
}

function drawStakes(sheet: Sheet, request: BeckonRequest): void {
  const { scopes, risk } = stakesOf(request)
  const { why, steps } = request.findings
  sheet.fact(CARD.effects, scopes.map(describeScope).join('; '))
  // Its problem names files, and a fact is Beckon's own statement.
  const undo = { scopes: request.findings.facts?.undo?.scopes ?? [] }
  sheet.fact(CARD.stakes, risk && `${RISK_LABELS[risk]}. ${describeStakes(scopes, risk, undo)}`)
  sheet.fact(CARD.why, why)
  if (steps) sheet.box('rich_text_preformatted', stepsTitle(steps.length), steps.map((step) => step.summary).join('\n'))
}

function describeTerms(request: BeckonRequest, terms: GrantTerms): string {
  const { lead, scopes, limits } = termsSentence(request, request.scopes, terms)
  return describeLevelEffect(request) ?? [lead, ...scopes.map((scope) => `${scope},`), limits].join(' ')
}

/** The request's form, or undefined when a modal cannot hold it. */
function formOf(sheet: Sheet, request: BeckonRequest): Field | undefined {
  const schema = answerSchema(request)
  if (stringifyJson(maskSchema(schema)) !== stringifyJson(schema)) sheet.gap ??= MASKED
  return sheet.gap ? undefined : fieldTree(schema)
}

function modalOf(sheet: Sheet, form: Field | undefined): Field | undefined {
  if (form && !readInputs(form).inputs) sheet.gap ??= 'Its form has fields that Slack cannot show.'
  return form
}

function approvals(sheet: Sheet, request: BeckonRequest): Choice[] {
  const hasForm = request.schema !== undefined || request.options !== undefined
  const form = hasForm ? modalOf(sheet, formOf(sheet, request)) : undefined
  const grant = defaultTerms(request)
  const choices: Choice[] = [{ id: 'allow', does: 'approve', label: allowLabel(request, grant), grant, form }]
  const { terms, offer } = presetsFor(request).find((preset) => preset.offer) ?? {}
  sheet.fact(offer ? allowLabel(request, grant) : CARD.allows, describeTerms(request, grant))
  if (terms && grant.lasts === 'once') {
    sheet.fact(allowLabel(request, terms), offer)
    choices.push({ id: 'recommended', does: 'approve', label: allowLabel(request, terms), grant: terms, form })
  }
  if (request.approvals_required > 1)
    sheet.fact(approversTitle(request), [...request.approvals.map(describeApproval), CARD.twoPeople].join('. '))
  return choices
}

function optionButtons(sheet: Sheet, options: Option[]): Choice[] {
  const labels = options.map(({ label }) => revealHidden(label))
  const listed = options.some(({ description }) => description) || labels.some((label) => !fitsButton(label))
  const lines = options.map(
    ({ label, description }, at) => `${at + 1}. ${[label, description].filter(Boolean).join(': ')}`,
  )
  if (listed) sheet.box('rich_text_quote', 'Options', lines.join('\n'))
  return options.map(({ value }, at) => {
    const label = listed ? shorten(`${at + 1}. ${labels[at]}`.replace(/\s+/g, ' '), BUTTON_LABEL) : `${labels[at]}`
    return { id: `option-${at}`, does: 'answer', label, value }
  })
}

const fitsButton = (label: string): boolean => /^\S[^\n]*$/.test(label) && inert(label).length <= BUTTON_LABEL

function answers(sheet: Sheet, request: BeckonRequest): Choice[] {
  const form = formOf(sheet, request)
  if (form?.kind !== 'choice' || form.options.length > MAX_BUTTONS)
    return [{ id: 'answer', does: 'answer', label: 'Answer', form: modalOf(sheet, form) }]
  sheet.box('rich_text_quote', undefined, [form.title, form.description].filter(Boolean).join('\n') || undefined)
  return optionButtons(sheet, form.options)
}

/** A reply is no consent to the message, so that may be cut short. */
function turnChoices(sheet: Sheet, { context }: BeckonRequest): Choice[] {
  sheet.box('rich_text_quote', undefined, context || undefined)
  sheet.gap = undefined
  return [
    { id: 'reply', does: 'answer', label: 'Reply', form: REPLY },
    { id: 'dismiss', does: 'deny', label: 'Dismiss' },
  ]
}

function planChoices(sheet: Sheet, { context }: BeckonRequest): Choice[] {
  if (context === undefined) {
    sheet.gap = 'Only the owner of the agent can read its plan.'
    return []
  }
  sheet.box('rich_text_quote', undefined, context)
  return PLAN_OPTIONS.flatMap(({ value, label }): Choice[] => {
    if (value !== 'approve') return [{ id: value, does: 'answer', label, value, form: NOTE }]
    return sheet.gap ? [] : [{ id: value, does: 'answer', label, value }]
  })
}

/** Saying no is always on offer. Anything else is only where the blocks hold the whole request. */
function requestChoices(sheet: Sheet, request: BeckonRequest): Choice[] {
  const [pending, asksAuthority] = [request.status === 'pending', request.dimension === 'authority']
  // A call's question is only its action, cut short.
  if (request.kind !== 'call') sheet.box('rich_text_quote', undefined, request.question)
  drawAction(sheet, request)
  // What was found is about the action as it was asked.
  if (!editOf(request)) drawEvidence(sheet, request)
  drawStakes(sheet, request)
  if (request.passkey_required) sheet.gap = CARD.needsPasskey
  if (request.external_url) sheet.gap ??= 'It has a step to do on another site.'
  const yes = pending ? (asksAuthority ? approvals : answers)(sheet, request) : []
  sheet.box('rich_text_quote', CARD.claim, request.context || undefined)

  const no = asksAuthority ? 'Deny' : 'Decline'
  const noes: Choice[] = [
    { id: 'deny', does: 'deny', label: no },
    { id: 'note', does: 'deny', label: `${no} with a note`, form: NOTE },
  ]
  return [...(sheet.gap ? [] : yes), ...noes]
}

export function cardOf(request: BeckonRequest): Card {
  const sheet = new Sheet()
  const draw = request.kind === 'turn' ? turnChoices : request.kind === 'plan' ? planChoices : requestChoices
  const all = draw(sheet, request)
  const { blocks, gap } = sheet
  const choices = request.status === 'pending' ? all : []
  const offered = choices.map(({ form, ...choice }) => choice)
  return { blocks, choices, gap, seal: digest([request.id, request.revision, blocks, offered]) }
}

function button({ id, label, form }: Choice, value: string): Button {
  const style = id === 'allow' ? 'primary' : id === 'deny' ? 'danger' : undefined
  return { type: 'button', action_id: id, text: plain(form ? `${label}…` : label, 75), value, style }
}

/** Slack shows the time in each reader's own zone. */
function silenceBlock(request: BeckonRequest): KnownBlock {
  const [outcome, consequence = ''] = describeSilence(request)
  const { expires_at } = request
  const time = `<!date^${Math.floor(Date.parse(expires_at) / 1000)}^{date_short_pretty} at {time}|${expires_at}>`
  const text = `${CARD.silence}: ${outcome}, ${time}. ${consequence}`.trim()
  return { type: 'context', elements: [{ type: 'mrkdwn', text, verbatim: true }] }
}

function closingBlocks(request: BeckonRequest, { choices, gap, seal }: Card): KnownBlock[] {
  if (request.status !== 'pending') return [paragraph(`${describeOutcome(request)}.`)]
  const toDo = request.dimension === 'authority' ? 'allow' : 'answer'
  const blocks = request.kind === 'turn' ? [] : [silenceBlock(request)]
  if (gap) blocks.push(paragraph(`${gap} To ${toDo} it, open it in Beckon.`))
  const elements = choices.map((choice) => button(choice, `${request.id} ${seal}`))
  return elements.length > 0 ? [...blocks, { type: 'actions', elements }] : blocks
}

/** `message` is the same request as any channel tells it, which keeps arguments off a phone's lock screen. */
export function cardContent(request: BeckonRequest, message: Message): Content {
  const card = cardOf(request)
  const header: KnownBlock = { type: 'header', text: plain(message.title, 150) }
  const notes = message.lines.slice(1).map(paragraph)
  const session = message.fields.filter(([label]) => label === 'Session').map((field) => paragraph(field.join(': ')))
  return {
    text: inert(headline(message)),
    blocks: [header, ...notes, ...session, ...card.blocks, ...closingBlocks(request, card), linkBlock(request.url)],
  }
}
