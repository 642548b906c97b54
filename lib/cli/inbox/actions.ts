import { Api } from '../../client/api.ts'
import { inTime } from '../../client/in-time.ts'
import { type Connection, createCaller } from '../../client/transport.ts'
import type { JsonObject } from '../../contract/common.ts'
import type { GrantTerms } from '../../contract/grants.ts'
import { answerRequest, approveRequest, denyRequest, getRequest } from '../../contract/request-operations.ts'
import type { BeckonRequest } from '../../contract/requests.ts'
import { defaultTerms, presetsFor } from '../../core/decisions/offered-terms.ts'
import { answerSchema } from '../../core/forms/answer-schema.ts'
import { fieldTree } from '../../core/forms/field-tree.ts'
import { readJson } from '../../core/forms/read-leaf.ts'
import { shellLine } from '../../core/shell/shell-line.ts'
import { describePasskeyNeeded } from '../../core/wording/card-words.ts'
import { CliError, EXIT } from '../../server/host/cli-error.ts'
import { anyConnection, personConnection, runsAsAgent } from '../connection.ts'
import { oneLine, printJson } from '../output.ts'
import { cardLines } from './card.ts'
import { openInbox } from './interactive.ts'
import { describeDecided, type FilterFlags, printList, rowOf, toFilter } from './list.ts'
import { readCard } from './read-card.ts'
import { watchRequests } from './watch.ts'

type Printing = { json?: boolean }
type Deciding = Printing & { note?: string; value?: { json: unknown } }
type Approving = Deciding & {
  for?: GrantTerms
  scope?: string[]
  uses?: number
  args?: { json: unknown }
  revision?: string
}

const apiFor = (connection: Connection): Api => new Api(connection, 0, inTime(createCaller(connection)))

function printDecided(request: BeckonRequest, { json }: Printing): void {
  if (json) printJson(request)
  else console.log(describeDecided(request))
}

export async function list(flags: FilterFlags & Printing): Promise<void> {
  const api = apiFor(anyConnection())
  await printList(api, await toFilter(api, flags), flags.json)
}

function howToApprove(request: BeckonRequest): string[] {
  const { id, status, dimension, revision, passkey_required, url } = request
  if (status !== 'pending' || dimension !== 'authority') return []
  if (passkey_required) return ['', describePasskeyNeeded(url)]
  const command = `beckon inbox approve ${id} --revision ${revision}`
  const offered = presetsFor(request).find(({ offer }) => offer)?.terms.scopes
  const flags = offered && oneLine(shellLine(offered.flatMap((scope) => ['--scope', scope])))
  return [
    '',
    `To approve just this: ${command}`,
    ...(flags ? [`To take the offer: ${command} --for session ${flags}`] : []),
  ]
}

export async function show(id: string, { json }: Printing): Promise<void> {
  const api = apiFor(anyConnection())
  if (json) printJson(await api.call(getRequest, { params: { id } }))
  else {
    const card = await readCard(api, id)
    console.log([...cardLines(card, 'Also offered'), ...(runsAsAgent() ? [] : howToApprove(card.request))].join('\n'))
  }
}

/** Prompts need a person at a terminal. Without one this prints and ends, so that no script hangs. */
export async function open(id: string | undefined, flags: FilterFlags & Printing): Promise<void> {
  if (flags.json || runsAsAgent() || !process.stdin.isTTY || !process.stdout.isTTY)
    return id === undefined ? list(flags) : show(id, flags)
  const api = apiFor(personConnection())
  await openInbox(api, await toFilter(api, flags), id)
}

export async function watch(flags: FilterFlags & Printing): Promise<void> {
  const api = apiFor(personConnection())
  for await (const request of watchRequests(api, await toFilter(api, flags))) {
    if (flags.json) printJson(request)
    else console.log(rowOf(request))
  }
}

/** Text stays text wherever the question takes it. Otherwise it is an option's label, or JSON such as `3` or `true`. */
function valueOfText(request: BeckonRequest, text: string): unknown {
  const field = fieldTree(answerSchema(request))
  if (field.fits(text) !== false) return text
  const option =
    field.kind === 'choice' && field.options.find(({ label }) => label.toLowerCase() === text.toLowerCase())
  const reading = option || (field.kind === 'text' ? {} : readJson(text))
  return reading.value === undefined ? text : reading.value
}

export async function answer(
  id: string,
  text: string | undefined,
  flags: Deciding & { remember?: true },
): Promise<void> {
  if ((text === undefined) === (flags.value === undefined))
    throw new CliError(`Give the answer as text or with --value, or run "beckon inbox ${id}" for prompts.`, EXIT.usage)
  const api = apiFor(personConnection())
  const params = { id }
  const value = text === undefined ? flags.value?.json : valueOfText(await api.call(getRequest, { params }), text)
  const body = { value, comment: flags.note, remember: flags.remember }
  printDecided(await api.call(answerRequest, { params, body }), flags)
}

export async function approve(id: string, flags: Approving): Promise<void> {
  const api = apiFor(personConnection())
  const params = { id }
  const terms = flags.for ?? defaultTerms(await api.call(getRequest, { params }))
  const grant = { ...terms, scopes: flags.scope ?? terms.scopes, max_uses: flags.uses ?? terms.max_uses }
  const body = {
    grant,
    args: flags.args?.json as JsonObject | undefined,
    value: flags.value?.json,
    comment: flags.note,
    revision: flags.revision,
  }
  printDecided(await api.call(approveRequest, { params, body }), flags)
}

export async function deny(id: string, flags: Deciding): Promise<void> {
  printDecided(
    await apiFor(personConnection()).call(denyRequest, { params: { id }, body: { comment: flags.note } }),
    flags,
  )
}
