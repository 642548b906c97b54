import { log } from '@clack/prompts'
import type { JsonObject } from '../../contract/common.ts'
import type { GrantTerms } from '../../contract/grants.ts'
import { approveRequest, previewApproval } from '../../contract/request-operations.ts'
import type { Action, BeckonRequest } from '../../contract/requests.ts'
import { allowLabel, defaultTerms, presetsFor, sameLimits, widerOffers } from '../../core/decisions/offered-terms.ts'
import { readDuration } from '../../core/duration.ts'
import { answerSchema, schemaFromValue } from '../../core/forms/answer-schema.ts'
import { sameJson } from '../../core/json-schema/json.ts'
import { describeAction } from '../../core/wording/action-words.ts'
import {
  CARD,
  describePasskeyNeeded,
  describeReleases,
  obstacleFor,
  RISK_LABELS,
} from '../../core/wording/card-words.ts'
import { describeScope } from '../../core/wording/scope-words.ts'
import { DURATION_HELP } from '../duration.ts'
import { type Card, cardLines, describeAllowed, OFFER_KEY } from './card.ts'
import { Form } from './form.ts'
import { callOrAskAgain, denyStep, noteStep, type OpenRequest, runMenu, type Step } from './menu.ts'
import { tell, warn } from './prompts.ts'
import { editedSubject } from './read-card.ts'

type Decided = Promise<BeckonRequest | undefined>

/** A lasting grant may reach the folder or the project, as on the card. */
async function askReach({ prompts, card: { request, subject } }: OpenRequest, terms: GrantTerms): Promise<GrantTerms> {
  const offers = widerOffers(subject.scopes, request.findings.root ?? null)
  if (terms.lasts === 'once' || terms.scopes || offers.length === 0) return terms
  const choices = [subject.scopes, ...offers].map((scopes) => ({
    label: scopes.map(describeScope).join('; '),
    value: scopes === subject.scopes ? terms : { ...terms, scopes },
  }))
  return prompts.pick('Within which scopes?', choices)
}

/** A whole word is typed, so that neither one key, a held Enter nor keys typed ahead can grant authority. */
async function confirmed(
  { api, prompts, card: { request, subject } }: OpenRequest,
  grant: GrantTerms,
): Promise<boolean> {
  const { id, action } = request
  const { args, scopes, risk } = subject
  // A long command may have pushed the top of the card off the screen.
  const what = action && `${describeAction({ ...action, args })}${risk ? ` · ${RISK_LABELS[risk]}` : ''}`
  if (what) tell(what)
  tell(`${CARD.allows}: ${describeAllowed(request, scopes, grant)}`)
  if (grant.lasts !== 'once') {
    const { releases, covers_request, suspended } = await api.call(previewApproval, {
      params: { id },
      body: { grant, args },
    })
    if (releases > 0) warn(describeReleases(releases))
    if (!covers_request) warn(CARD.tooNarrow)
    if (suspended) warn(CARD.suspended)
  }
  const typed = await prompts.type(`${allowLabel(request, grant)}? Type "yes"`)
  if (typed.trim().toLowerCase() === 'yes') return true
  warn('Nothing was approved.')
  return false
}

async function allow(open: OpenRequest, terms: GrantTerms, details: Form | undefined): Decided {
  const { request, subject } = open.card
  const grant = await askReach(open, terms)
  await details?.fill()
  while (await confirmed(open, grant)) {
    const body = { grant, args: subject.args, value: details?.value, comment: open.note, revision: request.revision }
    const approved = await callOrAskAgain(details, '/value', () =>
      open.api.call(approveRequest, { params: { id: request.id }, body }),
    )
    if (approved) return approved
  }
  return undefined
}

function allowSteps(open: OpenRequest, details: Form | undefined, edited: boolean): Step[] {
  const { request } = open.card
  const [first, presets] = [defaultTerms(request), presetsFor(request, open.card.subject.scopes)]
  const others = presets.map(({ terms }) => terms).filter((terms) => !sameLimits(terms, first))
  const steps = [first, ...others].map((terms) => ({
    key: terms === request.recommended_grant ? OFFER_KEY : undefined,
    label: `${allowLabel(request, terms)}${terms === request.grant ? ', as proposed' : ''}${edited ? ', as edited' : ''}`,
    value: () => allow(open, terms, details),
  }))
  const forTypedTime = async (): Decided => {
    const problem = (text: string): string | undefined => (readDuration(text) ? undefined : DURATION_HELP)
    const typed = await open.prompts.type('For how long?', { placeholder: '90m, 8h or 7d', problem })
    return allow(open, { lasts: 'standing', ttl_seconds: readDuration(typed) }, details)
  }
  return presets.length > 0 ? [...steps, { label: 'Allow for another time', value: forTypedTime }] : steps
}

function show(open: OpenRequest, card: Card): undefined {
  open.card = card
  log.message(cardLines(card))
}

async function edit(open: OpenRequest, action: Action): Promise<undefined> {
  const { api, prompts, card } = open
  const form = new Form(
    prompts,
    action.input_schema ?? schemaFromValue(card.subject.args),
    'Arguments',
    card.subject.args,
  )
  await form.fill()
  for (;;) {
    const subject = await callOrAskAgain(form, '/args', () =>
      editedSubject(api, card.request.id, form.value as JsonObject),
    )
    if (subject) return show(open, { ...card, subject })
  }
}

export function settleApproval(open: OpenRequest, myId: string): Decided {
  const original = open.card
  const { request } = original
  // Whoever gave the first of two approvals may still edit, which starts the count again.
  const mayEdit =
    !request.passkey_required &&
    (request.viewer?.can_decide || request.approvals.some(({ person }) => person.id === myId))
  const hasForm = request.schema !== undefined || request.options !== undefined
  const details = hasForm ? new Form(open.prompts, answerSchema(request), 'Details') : undefined
  const editable = !hasForm && request.kind !== 'confirmation' && mayEdit && request.action
  const obstacle = obstacleFor(request, myId, false) ?? (request.passkey_required && describePasskeyNeeded(request.url))
  if (obstacle) warn(obstacle)
  return runMenu(open, () => {
    const edited = !sameJson(open.card.subject.args ?? null, original.subject.args ?? null)
    return [
      ...((edited ? !mayEdit : obstacle) ? [] : allowSteps(open, details, edited)),
      ...(editable ? [{ label: 'Edit the arguments', value: () => edit(open, editable) }] : []),
      ...(edited ? [{ label: 'Discard the edit', value: async () => show(open, original) }] : []),
      noteStep(open),
      denyStep(open),
    ]
  })
}
