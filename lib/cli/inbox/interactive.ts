import { intro, log, outro } from '@clack/prompts'
import type { Api } from '../../client/api.ts'
import { Handle } from '../../client/handle.ts'
import { getPerson, type Person } from '../../contract/people.ts'
import type { BeckonRequest, Kind } from '../../contract/requests.ts'
import { clip } from '../../core/wording/clip.ts'
import { plural } from '../../core/wording/grammar.ts'
import { KIND_LABELS, titleOf } from '../../core/wording/request-words.ts'
import { sessionOf } from '../../core/wording/session-words.ts'
import { settleApproval } from './approval.ts'
import { cardLines } from './card.ts'
import { describeDecided, type Filter, findRequests, stateOf } from './list.ts'
import { Changed, type OpenRequest } from './menu.ts'
import { Cancelled, Prompts, tell, warn } from './prompts.ts'
import { settleQuestion } from './question.ts'
import { readCard } from './read-card.ts'
import { settlePlan, settleTurn } from './session-cards.ts'
import { dropTypedAhead, PAUSE_MS } from './typed-ahead.ts'
import { watchRequests } from './watch.ts'

const ROW_LENGTH = 100
const SETTLERS: Partial<Record<Kind, typeof settleQuestion>> = { plan: settlePlan, turn: settleTurn }

const ignoreCancel = (error: unknown): undefined => {
  if (!(error instanceof Cancelled)) throw error
}

/** Shows one request and takes the decision. If it is settled elsewhere meanwhile, the prompts end and say so. */
async function showAndDecide(api: Api, me: Person, id: string, note?: string): Promise<void> {
  const card = await readCard(api, id)
  await dropTypedAhead()
  log.message(cardLines(card))
  if (card.request.status !== 'pending' || me.role === 'auditor') return
  const over = new AbortController()
  const settled = new Handle(api, id, undefined, card.request)
    .read({ signal: over.signal, waitSeconds: Infinity })
    .then(
      (request) => {
        over.abort()
        return request
      },
      // Only the notice is lost: the server still refuses a second decision.
      () => undefined,
    )
  const open: OpenRequest = { api, card, note, prompts: new Prompts(over.signal) }
  const deciding =
    card.request.dimension === 'authority'
      ? settleApproval(open, me.id)
      : (SETTLERS[card.request.kind] ?? settleQuestion)(open)
  const decided = await deciding
    .catch((error: unknown) => (error instanceof Changed ? error : ignoreCancel(error)))
    .finally(() => over.abort())
  const elsewhere = await settled
  if (decided instanceof Changed) {
    warn(decided.message)
    return showAndDecide(api, me, id, open.note)
  }
  if (decided) log.success(describeDecided(decided))
  else if (elsewhere) {
    warn(`Settled meanwhile: ${describeDecided(elsewhere)}`)
    // The person may still be typing an answer to it.
    await dropTypedAhead(PAUSE_MS)
  }
}

/** The list stays still while it is shown, so an arrival never moves another request under the cursor. */
function pickRequest(requests: BeckonRequest[]): Promise<string | null | undefined> {
  const rows = requests.map((request) => ({
    value: request.id,
    label: `${request.agent.name}: ${clip(titleOf(request), ROW_LENGTH)}`,
    hint: [KIND_LABELS[request.kind], stateOf(request), sessionOf(request)].filter(Boolean).join(', '),
  }))
  const choices = [...rows, { value: null, label: 'Look again' }, { value: undefined, label: 'Quit' }]
  return new Prompts().pick(`${plural(requests.length, 'request')} waiting`, choices).catch(ignoreCancel)
}

async function browse(api: Api, me: Person, filter: Filter): Promise<void> {
  for (;;) {
    const requests = await findRequests(api, filter)
    if (requests.length === 0) {
      tell('Nothing needs you. Waiting for the next request; Ctrl+C quits.')
      for await (const _arrival of watchRequests(api, filter)) break
      continue
    }
    await dropTypedAhead()
    const id = await pickRequest(requests)
    if (id === undefined) return
    if (id) await showAndDecide(api, me, id)
  }
}

/** With an id, that one request. Without, one after another until the person quits. */
export async function openInbox(api: Api, filter: Filter, id: string | undefined): Promise<void> {
  const me = await api.call(getPerson, { params: { id: 'me' } })
  intro('Beckon inbox')
  await (id === undefined ? browse(api, me, { ...filter, snoozed: 'hide' }) : showAndDecide(api, me, id))
  outro()
}
