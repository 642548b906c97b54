import { styleText } from 'node:util'
import type { JsonObject, Risk } from '../../contract/common.ts'
import type { GrantTerms } from '../../contract/grants.ts'
import type { BeckonRequest } from '../../contract/requests.ts'
import { defaultTerms, presetsFor, termsSentence } from '../../core/decisions/offered-terms.ts'
import { answerSchema } from '../../core/forms/answer-schema.ts'
import { describeValue } from '../../core/forms/value-words.ts'
import { baseName } from '../../core/scopes/paths.ts'
import { partsOf } from '../../core/wording/action-parts.ts'
import {
  approversTitle,
  CARD,
  describeApproval,
  describeConfidence,
  describeLevelEffect,
  describeSentTo,
  describeSilence,
  describeStakes,
  REASON_MEANINGS,
  RISK_LABELS,
  stepsTitle,
} from '../../core/wording/card-words.ts'
import { changesBetween } from '../../core/wording/edit-changes.ts'
import { describePlace, describePush, type Found, pushesToShow } from '../../core/wording/evidence-words.ts'
import { describeInteraction } from '../../core/wording/interaction-words.ts'
import { LEVEL_LABELS } from '../../core/wording/level-words.ts'
import { describeOutcome, KIND_LABELS, REASON_LABELS, ROUTE_WORDS, titleOf } from '../../core/wording/request-words.ts'
import { revealHidden } from '../../core/wording/reveal.ts'
import { describeScope } from '../../core/wording/scope-words.ts'
import { describeWaiting, sessionOf } from '../../core/wording/session-words.ts'
import { formatDateTime, formatDuration } from '../../core/wording/time-words.ts'
import { oneLine } from '../output.ts'

/** The action as it would be approved now, after any edit. */
export type Subject = { args: JsonObject | undefined; scopes: string[]; risk: Risk | null; found?: Found | undefined }

export interface Card {
  request: BeckonRequest
  subject: Subject
  sentTo: string[]
  related: BeckonRequest[]
}

export const OFFER_KEY = 'S'
const LABEL_WIDTH = 16
const DIFF_COLOURS: Record<string, 'green' | 'red' | undefined> = { '+': 'green', '-': 'red' }

const paint = (style: Parameters<typeof styleText>[0], text: string): string =>
  styleText(style, text, { stream: process.stdout })
const joined = (parts: unknown[], between = ' · '): string => oneLine(parts.filter(Boolean).join(between))

/** An agent's text, uncut. A bar starts each line, so that none can be mistaken for Beckon's own. */
function quoted(text: string, diff = false): string[] {
  return revealHidden(text)
    .split('\n')
    .map((line) => {
      const colour = diff && DIFF_COLOURS[line.charAt(0)]
      return `${paint('dim', '┃')} ${colour ? paint(colour, line) : line}`
    })
}

const section = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? ['', paint('dim', oneLine(title)), ...lines] : []

const fact = (label: string, lines: (string | false | null | undefined)[]): string[] =>
  lines.filter(Boolean).map((line, index) => paint('dim', (index === 0 ? label : '').padEnd(LABEL_WIDTH)) + line)

function heading(request: BeckonRequest): string[] {
  const { agent, findings, from_session, kind, topic, urgency, status, interaction } = request
  const waiting = describeWaiting(request)
  const isUrgent = urgency === 'high' && status === 'pending'
  return [
    joined([
      agent.name,
      LEVEL_LABELS[agent.level],
      findings.root && baseName(findings.root),
      ...new Set([sessionOf(request), from_session?.branch]),
    ]),
    paint('cyan', joined([KIND_LABELS[kind], kind === 'question' && CARD.grantsNothing, topic, isUrgent && 'Urgent'])),
    ...quoted(titleOf(request)).map((line) => paint('bold', line)),
    ...(interaction ? describeInteraction(interaction).map(oneLine) : []),
    ...(waiting ? [paint('dim', joined(waiting, '. '))] : []),
  ]
}

function approvers(request: BeckonRequest): string[] {
  if (request.approvals_required < 2 || request.status !== 'pending') return []
  const given = request.approvals.map((each) => joined([describeApproval(each), formatDateTime(each.at), each.comment]))
  return section(approversTitle(request), [...given, CARD.twoPeople])
}

function exactAction({ request: { action }, subject }: Card): string[] {
  if (!action) return []
  const args = subject.args ?? action.args
  const parts = partsOf({ ...action, args }).flatMap(({ label, text, diff }) => [
    ...(label ? [paint('dim', oneLine(label))] : []),
    ...quoted(text, diff),
  ])
  const changes = changesBetween(action.args, args).flatMap(({ name, diff }) => [
    paint('dim', oneLine(name)),
    ...quoted(diff, true),
  ])
  return [...section(joined([action.tool, action.cwd], ' in '), parts), ...section(CARD.changes, changes)]
}

function externalStep({ external_url }: BeckonRequest): string[] {
  const url = external_url && URL.parse(external_url)
  return url ? ['', `Do this at ${paint('bold', url.host)}, then confirm here.`, oneLine(url.href)] : []
}

function stakes({ scopes, risk }: Subject, { findings }: BeckonRequest): string[] {
  const label = risk && paint(risk === 'high' ? 'red' : 'bold', `${RISK_LABELS[risk]}.`)
  return [
    ...fact(
      CARD.effects,
      scopes.map((scope) => oneLine(`${describeScope(scope)} (${scope})`)),
    ),
    ...fact(CARD.stakes, [risk && `${label} ${oneLine(describeStakes(scopes, risk, findings.facts?.undo))}`]),
  ]
}

function pushes({ found = {} }: Subject): string[] {
  const lines = pushesToShow(found).flatMap((push) => {
    const { target, warnings, address, contents, commits, unlisted } = describePush(push)
    return [
      [paint('bold', oneLine(target)), ...warnings.map((warning) => paint('red', warning))].join(' · '),
      address && oneLine(address),
      ...contents,
      ...commits.flatMap(({ id, subject }) => quoted(oneLine(`${id} ${subject}`))),
      unlisted > 0 && `And ${unlisted} more.`,
    ]
  })
  return fact(CARD.pushes, lines)
}

function place({ request, subject: { found } }: Card): string[] {
  const where = found && describePlace(request, found)
  if (!where) return []
  const label = paint(where.label === 'Full access' ? 'red' : 'bold', `${where.label}.`)
  return fact(
    CARD.place,
    where.sentences.map((sentence, at) => `${at === 0 ? `${label} ` : ''}${oneLine(sentence)}`),
  )
}

function why({ request: { reason, findings, confidence, viewer, route_reason, hand_over }, sentTo }: Card): string[] {
  const cause = reason ? [`${REASON_LABELS[reason]}.`, findings.why ?? REASON_MEANINGS[reason]] : [findings.why]
  const isRouted = viewer?.mine || route_reason === 'nobody_qualified'
  return fact(CARD.why, [
    joined(cause, ' '),
    isRouted ? ROUTE_WORDS[route_reason][1] : sentTo.length > 0 && oneLine(describeSentTo(sentTo)),
    !!hand_over?.comment && oneLine(`Note from ${hand_over.by.name}: ${hand_over.comment}`),
    confidence !== undefined && describeConfidence(confidence),
  ])
}

/** What a yes on these terms allows, in one sentence. */
export function describeAllowed(request: BeckonRequest, needed: string[], terms: GrantTerms): string {
  const { lead, scopes, limits } = termsSentence(request, needed, terms)
  return describeLevelEffect(request) ?? joined([lead, scopes.join(', '), limits], ' ')
}

function ending({ request, subject }: Card, offerLabel: string): string[] {
  const { result, dimension, findings, expires_at } = request
  if (result)
    return fact('Outcome', [
      joined([describeOutcome(request), formatDateTime(result.provenance.timestamp)]),
      ...(request.status === 'answered'
        ? describeValue(result.value, answerSchema(request)).split('\n').map(oneLine)
        : []),
      result.comment && oneLine(`“${result.comment}”`),
      result.consent_receipt && `Receipt ${result.consent_receipt.id}`,
    ])
  const [outcome, consequence] = describeSilence(request)
  const allowed = dimension === 'authority' && describeAllowed(request, subject.scopes, defaultTerms(request))
  return [
    ...fact(CARD.allows, [allowed, findings.once_only && oneLine(findings.once_only)]),
    ...fact(
      offerLabel,
      presetsFor(request, subject.scopes).map(({ offer }) => offer && oneLine(offer)),
    ),
    ...fact(CARD.silence, [`${outcome} in ${timeLeft(request)} · ${formatDateTime(expires_at)}`, consequence]),
  ]
}

export const timeLeft = ({ expires_at }: BeckonRequest): string => formatDuration(Date.parse(expires_at) - Date.now())

function evidence({ recent_errors = [], candidates = [] }: BeckonRequest): string[] {
  const errors = recent_errors.flatMap((error) => quoted(error))
  const weighed = candidates.flatMap(({ label, confidence }) =>
    quoted(joined([label, confidence !== undefined && describeConfidence(confidence)])),
  )
  return [...section(CARD.errors, errors), ...section(CARD.candidates, weighed)]
}

/** The facts of the browser's card, in its order. Nothing is folded or cut. */
export function cardLines(card: Card, offerLabel = `Or press ${OFFER_KEY}`): string[] {
  const { request, subject, related } = card
  const steps = request.findings.steps ?? []
  const ran = section(
    stepsTitle(steps.length),
    steps.flatMap(({ summary, scopes }) => quoted(joined([summary, ...scopes]))),
  )
  const claim = section(
    request.kind === 'plan' ? 'The plan' : request.kind === 'turn' ? 'Its last message' : CARD.claim,
    request.context?.trim() ? quoted(request.context.replaceAll('\r\n', '\n').trim()) : [],
  )
  const facts = [
    '',
    ...pushes(subject),
    ...stakes(subject, request),
    ...place(card),
    ...why(card),
    ...ending(card, offerLabel),
  ]
  if (request.kind === 'turn') return [...heading(request), ...claim]
  const body =
    request.dimension === 'authority'
      ? [approvers(request), exactAction(card), externalStep(request), facts, ran, evidence(request), claim]
      : [claim, evidence(request), externalStep(request), facts]
  const earlier = related.flatMap((each) => quoted(joined([describeOutcome(each), titleOf(each)], ': ')))
  return [...heading(request), ...body.flat(), ...section(CARD.related, earlier)]
}
