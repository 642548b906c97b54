import { log } from '@clack/prompts'
import type { JsonObject } from '../../contract/common.ts'
import type { GrantTerms } from '../../contract/grants.ts'
import { approveRequest, previewApproval } from '../../contract/request-operations.ts'
import type { Action, BeckonRequest } from '../../contract/requests.ts'
import { allowLabel, defaultTerms, presetsFor, sameLimits, widerOffers } from '../../core/decisions/offered-terms.ts'
import { answerSchema, schemaFromValue } from '../../core/forms/answer-schema.ts'
import { sameJson } from '../../core/json-schema/json.ts'
import { describeAction } from '../../core/wording/action-words.ts'
import { CARD, describeReleases, obstacleFor, RISK_LABELS } from '../../core/wording/card-words.ts'
import { describeScope } from '../../core/wording/scope-words.ts'
import { DURATION_HELP, readDuration } from '../duration.ts'
import { type Card, cardLines, describeAllowed } from './card.ts'
import { Form } from './form.ts'
import { denyStep, noteStep, orMend, runMenu, type Sitting, type Step } from './menu.ts'
import { tell, warn } from './prompts.ts'
import { editedSubject } from './read-card.ts'

type Decided = Promise<BeckonRequest | undefined>

/** A lasting grant may reach the folder or the project, as on the card. */
async function askReach({ prompts, card: { request, subject } }: Sitting, terms: GrantTerms): Promise<GrantTerms> {
  const offers = widerOffers(subject.scopes, request.findings.root ?? null)
  if (terms.lasts === 'once' || terms.scopes || offers.length === 0) return terms
  const choices = [subject.scopes, ...offers].map((scopes) => ({
    label: scopes.map(describeScope).join('; '),
    value: scopes === subject.scopes ? terms : { ...terms, scopes },
  }))
  return prompts.pick('Within which scopes?', choices)
}

/** A whole word is typed, so that neither one key, a held Enter nor keys typed ahead can grant authority. */
async function confirmed({ link, prompts, card: { request, subject } }: Sitting, grant: GrantTerms): Promise<boolean> {
  const { id, action, agent } = request
  const { args, scopes, risk } = subject
  // A long command may have pushed the top of the card off the screen.
  const what = action && `${describeAction({ ...action, args })}${risk ? ` · ${RISK_LABELS[risk]}` : ''}`
  if (what) tell(what)
  tell(`${CARD.allows}: ${describeAllowed(request, scopes, grant)}`)
  if (grant.lasts !== 'once') {
    const { releases, covers_request } = await link.call(previewApproval, { params: { id }, body: { grant, args } })
    if (releases > 0) warn(describeReleases(releases))
    if (!covers_request) warn(CARD.tooNarrow)
    if (agent.level === 'manual') warn(CARD.suspended)
  }
  const typed = await prompts.type(`${allowLabel(request, grant)}? Type "yes"`)
  if (typed.trim().toLowerCase() === 'yes') return true
  warn('Nothing was approved.')
  return false
}

async function allow(sitting: Sitting, terms: GrantTerms, details: Form | undefined): Decided {
  const { request, subject } = sitting.card
  const grant = await askReach(sitting, terms)
  await details?.fill()
  while (await confirmed(sitting, grant)) {
    const body = { grant, args: subject.args, value: details?.value, comment: sitting.note, revision: request.revision }
    const approved = await orMend(details, '/value', () =>
      sitting.link.call(approveRequest, { params: { id: request.id }, body }),
    )
    if (approved) return approved
  }
  return undefined
}

function allowSteps(sitting: Sitting, details: Form | undefined, edited: boolean): Step[] {
  const { request } = sitting.card
  const [first, presets] = [defaultTerms(request), presetsFor(request)]
  const others = presets.map(({ terms }) => terms).filter((terms) => !sameLimits(terms, first))
  const steps = [first, ...others].map((terms) => ({
    label: `${allowLabel(request, terms)}${terms === request.grant ? ', as proposed' : ''}${edited ? ', as edited' : ''}`,
    value: () => allow(sitting, terms, details),
  }))
  const forTypedTime = async (): Decided => {
    const problem = (text: string): string | undefined => (readDuration(text) ? undefined : DURATION_HELP)
    const typed = await sitting.prompts.type('For how long?', { placeholder: '90m, 8h or 7d', problem })
    return allow(sitting, { lasts: 'standing', ttl_seconds: readDuration(typed) }, details)
  }
  return presets.length > 0 ? [...steps, { label: 'Allow for another time', value: forTypedTime }] : steps
}

function show(sitting: Sitting, card: Card): undefined {
  sitting.card = card
  log.message(cardLines(card))
}

async function edit(sitting: Sitting, action: Action): Promise<undefined> {
  const { link, prompts, card } = sitting
  const form = new Form(
    prompts,
    action.input_schema ?? schemaFromValue(card.subject.args),
    'Arguments',
    card.subject.args,
  )
  await form.fill()
  for (;;) {
    const subject = await orMend(form, '/args', () => editedSubject(link, card.request.id, form.value as JsonObject))
    if (subject) return show(sitting, { ...card, subject })
  }
}

export function settleApproval(sitting: Sitting, myId: string): Decided {
  const original = sitting.card
  const { request } = original
  // Whoever gave the first of two approvals may still edit, which starts the count again.
  const mayEdit = request.viewer?.can_decide || request.approvals.some(({ person }) => person.id === myId)
  const hasForm = request.schema !== undefined || request.options !== undefined
  const details = hasForm ? new Form(sitting.prompts, answerSchema(request), 'Details') : undefined
  const editable = !hasForm && request.kind !== 'confirmation' && mayEdit && request.action
  const obstacle = obstacleFor(request, myId, false)
  if (obstacle) warn(obstacle)
  return runMenu(sitting, () => {
    const edited = !sameJson(sitting.card.subject.args ?? null, original.subject.args ?? null)
    return [
      ...((edited ? !mayEdit : obstacle) ? [] : allowSteps(sitting, details, edited)),
      ...(editable ? [{ label: 'Edit the arguments', value: () => edit(sitting, editable) }] : []),
      ...(edited ? [{ label: 'Discard the edit', value: async () => show(sitting, original) }] : []),
      noteStep(sitting),
      denyStep(sitting),
    ]
  })
}
