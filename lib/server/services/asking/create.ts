import { invalid, invalidField } from '../../../contract/errors.ts'
import type { BeckonRequest, Kind, NewRequest } from '../../../contract/requests.ts'
import { canAct } from '../../../core/decisions/approvers.ts'
import { openAt } from '../../../core/decisions/deadlines.ts'
import { type Colleague, findColleague } from '../../../core/decisions/routing.ts'
import { digest } from '../../../core/proof/digest.ts'
import type { Context } from '../../context.ts'
import type { AgentActor } from '../actor.ts'
import { loadColleagues } from '../colleagues.ts'
import { type RequestRow, WITH_AGENT } from '../records/request.ts'
import { checkRequest } from '../requests/check.ts'
import { presentRequest } from '../requests/present.ts'
import { runCheck } from '../schema-checks.ts'
import { type Tx, withAgentLock } from '../transaction.ts'
import { raiseConsent } from './consent.ts'
import { loadAsker, raiseQuestion } from './question.ts'

export interface CreateOptions {
  idempotencyKey?: string | undefined
  /** Return the identical request that is still pending, if there is one. */
  join?: boolean | undefined
  /** For an authority request that is a skill's confirmation. */
  kind?: Extract<Kind, 'confirmation'> | undefined
}

const MAX_KEY_LENGTH = 255

export async function createRequest(
  ctx: Context,
  agent: AgentActor,
  body: NewRequest,
  options: CreateOptions = {},
): Promise<BeckonRequest> {
  if ((options.idempotencyKey?.length ?? 0) > MAX_KEY_LENGTH)
    throw invalidField('Idempotency-Key', `Use at most ${MAX_KEY_LENGTH} characters, such as a UUID.`)
  await checkRequest(agent.id, body)
  const findings = body.schema ? { unfit_defaults: await runCheck(agent.id, 'unfitDefaults', body.schema) } : {}
  const row = await withAgentLock(ctx, agent, async (tx) => {
    const [asker, people] = await Promise.all([
      body.dimension === 'authority' ? null : loadAsker(tx.sql, agent.id, body.session),
      loadColleagues(tx.sql),
    ])
    const earlier = await findEarlier(tx, agent.id, body, options)
    if (earlier) return earlier
    requireAddressee(people, body.to)
    const given = { body, people, findings, idempotencyKey: options.idempotencyKey }
    return asker
      ? raiseQuestion(tx, agent, asker, given)
      : raiseConsent(tx, agent, { ...given, kind: options.kind ?? 'consent' })
  })
  return presentRequest(ctx, row, ctx.now())
}

async function findEarlier(
  tx: Tx,
  agentId: string,
  body: NewRequest,
  { idempotencyKey, join }: CreateOptions,
): Promise<RequestRow | null> {
  if (idempotencyKey !== undefined) {
    const row = await tx.db.request.findFirst({ where: { agentId, idempotencyKey }, include: WITH_AGENT })
    if (row && row.bodyDigest !== digest(body))
      throw invalidField('Idempotency-Key', 'This key was used with another body. Use a new key for a new request.')
    if (row) return row
  }
  if (!join) return null
  return tx.db.request.findFirst({
    where: { agentId, bodyDigest: digest(body), ...openAt(tx.now) },
    include: WITH_AGENT,
  })
}

function requireAddressee(people: Colleague[], to: string | undefined): void {
  if (to === undefined || findColleague(people.filter(canAct), to)) return
  throw invalid([{ path: ['to'], message: 'No active member has this id or email. Leave it out to reach the owner.' }])
}
