import { DAY_SECONDS, type JsonObject } from '../../contract/common.ts'
import { BeckonError } from '../../contract/errors.ts'
import type { ConfirmationRecord, InteractionResult } from '../../contract/interactions.ts'
import { isJsonObject } from '../../contract/json.ts'
import type { BeckonRequest, Result } from '../../contract/requests.ts'
import type { Interaction } from '../../contract/skills.ts'
import type { Form } from './form.ts'
import { sentenceOf } from './sentence.ts'

const RESUME_MS = DAY_SECONDS * 1000

function statusOf(
  { status }: BeckonRequest,
  { confirms }: Interaction,
  missing: string[],
): InteractionResult['status'] {
  if (status === 'pending') return status
  if (confirms) return status === 'approved' ? status : status === 'expired' ? 'timeout' : 'denied'
  if (missing.length > 0) return 'incomplete'
  return status === 'answered' ? 'completed' : 'skipped'
}

function recordOf(request: BeckonRequest, interaction: Interaction, result: Result): ConfirmationRecord | null {
  const { id, skill, phase, confirms } = interaction
  if (!confirms) return null
  return {
    interaction_id: id,
    skill_id: skill.id,
    skill_version: skill.version ?? null,
    phase: phase ?? null,
    proposed_action: confirms.proposed_action,
    target_resource: confirms.target_resource,
    canonical_arguments_digest: confirms.action_digest,
    decision: result.approved ? 'approve' : request.status === 'expired' ? 'timeout' : 'deny',
    decided_at: result.provenance.timestamp,
    expires_at: result.authority_grants[0]?.expires_at ?? null,
    decision_ref: result.consent_receipt?.id ?? request.id,
  }
}

/** The request's id serves as the token, since only its own agent can read it. */
const resumeOf = (token: string, { id }: Interaction, { value, provenance }: Result): InteractionResult['resume'] => ({
  interaction_id: id,
  collected_values: value as JsonObject,
  resume_token: token,
  expires_at: new Date(Date.parse(provenance.timestamp) + RESUME_MS).toISOString(),
})

/** What a request means for the skill that it was compiled from. */
export function interactionResult(request: BeckonRequest, now: Date): InteractionResult {
  const { interaction, result } = request
  if (!interaction) throw new BeckonError('not_found', 'This request is not from a skill. Read it at /requests.')
  const form = request.schema as Form
  const answers = new Map(Object.entries(isJsonObject(result?.value) ? result.value : {}))
  const reference = (field: string): string => `${interaction.id}.${field}`
  // A no to a required confirmation is an answer, but not the one that is required.
  const missing = result ? form.required.filter((field) => !answers.get(field)).map(reference) : []
  const status = statusOf(request, interaction, missing)
  const record = result && recordOf(request, interaction, result)
  const authorized = status === 'approved' && Date.parse(record?.expires_at ?? '') > now.getTime()
  const mayBeSkipped = interaction.on_skip === 'continue' && status !== 'pending' && status !== 'approved'
  const fields = Object.entries(form.properties).filter(([field]) => answers.has(field))
  const facts = {
    interaction_id: interaction.id,
    request_id: request.id,
    request_status: request.status,
    url: request.url,
    status,
    proceed: status === 'completed' || authorized || mayBeSkipped,
    authorized,
    values: Object.fromEntries(fields.map(([field]) => [reference(field), answers.get(field)])),
    missing,
    comment: result?.comment ?? null,
    resume: result && interaction.resume && status === 'completed' ? resumeOf(request.id, interaction, result) : null,
    confirmation_record: record,
    consent_receipt: result?.consent_receipt ?? null,
  }
  const labels = new Map(fields.map(([field, property]) => [reference(field), property]))
  return { ...facts, sentence: sentenceOf(request.question, facts, labels) }
}
