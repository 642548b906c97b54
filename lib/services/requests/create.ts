import { invalid, invalidField } from '../../contract/errors.ts'
import type { BeckonRequest, Kind, NewRequest } from '../../contract/requests.ts'
import { answerSchema } from '../../forms/answer-schema.ts'
import type { Context } from '../../platform/context.ts'
import { digest } from '../../proof/digest.ts'
import { canAct } from '../../rules/mandates.ts'
import { type Colleague, findColleague } from '../../rules/routing.ts'
import { openAt } from '../../rules/silence.ts'
import { valueProblems } from '../../schema/check.ts'
import { type AgentActor, SYSTEM } from '../actor.ts'
import { loadColleagues } from '../colleagues.ts'
import { recallAnswer } from '../memory/recall.ts'
import { openSession } from '../sessions/open.ts'
import { type Tx, transactAs } from '../transaction.ts'
import { checkRequest } from './check.ts'
import { raiseConsent } from './consent.ts'
import { insertRequest, requireRoom } from './insert.ts'
import { presentRequest } from './present.ts'
import { type RequestRow, WITH_AGENT } from './row.ts'
import { settle } from './settle.ts'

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
  checkRequest(body)
  const row = await transactAs(ctx, agent.id, async (tx) => {
    const earlier = await findEarlier(tx, agent.id, body, options)
    if (earlier) return earlier
    const people = await loadColleagues(tx.db)
    requireAddressee(people, body.to)
    const given = { body, people, idempotencyKey: options.idempotencyKey }
    return body.dimension === 'authority'
      ? raiseConsent(tx, agent, { ...given, kind: options.kind ?? 'consent' })
      : raiseQuestion(tx, agent, given)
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

async function raiseQuestion(
  tx: Tx,
  actor: AgentActor,
  given: { body: NewRequest; people: Colleague[]; idempotencyKey: string | undefined },
): Promise<RequestRow> {
  const { dimension, topic, question, url, session: name } = given.body
  const agent = await tx.db.agent.findUniqueOrThrow({ where: { id: actor.id } })
  const session = name === undefined ? null : await openSession(tx, actor, { agent, name })
  const fits = (value: unknown): boolean => valueProblems(answerSchema(given.body), value).length === 0
  // A step out of band has to be done each time, so no kept answer stands in for it.
  const kept = dimension === 'information' && topic && !url ? await recallAnswer(tx, { topic, question }, fits) : null
  if (!kept) await requireRoom(tx, agent)
  const row = await insertRequest(tx, actor, { ...given, kind: 'question', agent, session })
  if (!kept || !topic) return row
  const { value, kind, author } = kept
  const infoUpdates = [{ kind, key: topic, value }]
  return (
    (await settle(tx, SYSTEM, row, { status: 'answered', source: 'memory', by: author, value, infoUpdates })) ?? row
  )
}
