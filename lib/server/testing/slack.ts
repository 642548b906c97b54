import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { WebSocketServer } from 'ws'

export const SLACK_TOKENS = { app_token: 'xapp-1-stand-in', bot_token: 'xoxb-stand-in' }
const TEAM = 'T1'

// biome-ignore lint/suspicious/noExplicitAny: tests reach into Slack's payloads freely
type Json = any

export interface SlackStandIn {
  url: string
  /** Each message as it now stands. */
  messages: { channel: string; ts: string; text: string; blocks: Json[] }[]
  ephemerals: { user: string; text: string; blocks: Json[] }[]
  views: Json[]
  /** Replace it to answer a method with an error code or an HTTP status. */
  failure(method: string, body: Json): string | number | undefined
  sockets: WebSocketServer['clients']
  /** Each of these resolves with Beckon's acknowledgement. */
  command(user: string, words: string, team?: string): Promise<Json>
  click(user: string, message: Json, label: string, team?: string): Promise<Json>
  /** `entries` are by label: text, or the labels of options. Other inputs keep what they were shown with. */
  submit(user: string, view: Json, entries?: Record<string, string | string[] | number>): Promise<Json>
  close(): void
}

export const objectsIn = (value: Json): Json[] =>
  typeof value === 'object' && value !== null ? [value, ...Object.values(value).flatMap(objectsIn)] : []

/** Whether blocks keep to the limits in Slack's reference. */
export function isDrawable(blocks: Json[], maxBlocks: number): boolean {
  const within = (words: Json, max: number): boolean => !words || (words.text.length > 0 && words.text.length <= max)
  const fits = (part: Json): boolean => {
    if (part.type === 'header') return within(part.text, 150)
    if (part.type === 'actions') return part.elements.length > 0 && part.elements.length <= 25
    if (part.type === 'input') return within(part.label, 2000) && within(part.hint, 2000)
    if (part.options) return part.options.length > 0 && part.options.length <= (/select/.test(part.type) ? 100 : 10)
    if (typeof part.value === 'string') return within(part.text, 75) && within(part.description, 75)
    return typeof part.text !== 'string' || within(part, 3000)
  }
  return blocks.length <= maxBlocks && objectsIn(blocks).every(fits)
}

function entryFor({ type, options, ...initial }: Json, given: Json): Json {
  const named = options?.filter((option: Json) => [given].flat().includes(option.text.text))
  if (type === 'checkboxes' || type === 'multi_static_select')
    return { selected_options: given ? named : (initial.initial_options ?? []) }
  if (options) return { selected_option: (given ? named[0] : initial.initial_option) ?? null }
  const key = { datepicker: 'date', timepicker: 'time', datetimepicker: 'date_time' }[type as string]
  if (key) return { [`selected_${key}`]: given ?? initial[`initial_${key}`] ?? null }
  return { value: (given ?? initial.initial_value) || null }
}

/** Slack's Web API and Socket Mode on loopback, for the real SDK to talk to. */
export async function startSlack(): Promise<SlackStandIn> {
  const acks = new Map<string, (payload: Json) => void>()
  function answer(method: string, body: Json, token: string | undefined): Json {
    const opens = method === 'apps.connections.open'
    if (token !== `Bearer ${opens ? SLACK_TOKENS.app_token : SLACK_TOKENS.bot_token}`) return { error: 'invalid_auth' }
    if (opens) return { url: slack.url.replace('http', 'ws') }
    if (method === 'auth.test') return { team: 'Acme', team_id: TEAM }
    if (method === 'views.open') {
      const view = JSON.parse(body.view)
      if (!isDrawable(view.blocks, 100) || view.title.text.length > 24) return { error: 'invalid_arguments' }
      slack.views.push(view)
      return {}
    }
    const content = { text: body.text, blocks: JSON.parse(body.blocks) }
    if (!isDrawable(content.blocks, 50)) return { error: 'invalid_blocks' }
    if (method === 'chat.postEphemeral') {
      slack.ephemerals.push({ user: body.user, ...content })
      return {}
    }
    if (method === 'chat.update') {
      const at = slack.messages.findIndex(({ channel, ts }) => channel === body.channel && ts === body.ts)
      if (at < 0) return { error: 'message_not_found' }
      slack.messages[at] = { channel: body.channel, ts: body.ts, ...content }
      return {}
    }
    // A message to a user goes to the app's conversation with them.
    const posted = { channel: body.channel.replace(/^U/, 'D'), ts: randomUUID() }
    slack.messages.push({ ...posted, ...content })
    return posted
  }
  const server = createServer(async (request, response) => {
    const method = request.url?.split('/').at(-1) ?? ''
    const body = Object.fromEntries(new URLSearchParams(await text(request)))
    const failure = slack.failure(method, body)
    if (typeof failure === 'number') return void response.writeHead(failure, { 'retry-after': '30' }).end()
    const reply = failure ? { error: failure } : answer(method, body, request.headers.authorization)
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ ok: !reply.error, ...reply }))
  }).listen(0, '127.0.0.1')
  const { clients: sockets } = new WebSocketServer({ server }).on('connection', (socket) => {
    socket.on('message', (data) => {
      const { envelope_id, payload } = JSON.parse(String(data))
      acks.get(envelope_id)?.(payload)
    })
    socket.send(JSON.stringify({ type: 'hello' }))
  })
  await once(server, 'listening')

  const send = (type: string, payload: Json): Promise<Json> =>
    new Promise((resolve, reject) => {
      const [envelope_id, socket] = [randomUUID(), [...sockets].at(-1)]
      acks.set(envelope_id, resolve)
      if (socket) socket.send(JSON.stringify({ envelope_id, type, payload }))
      else reject(new Error('No app is connected.'))
    })
  const from = (id: string, team: string): Json => ({ team: { id: team }, user: { id, team_id: team } })
  const slack: SlackStandIn = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/api/`,
    messages: [],
    ephemerals: [],
    views: [],
    failure: () => undefined,
    sockets,
    command: (user_id, words, team_id = TEAM) => {
      const [command, ...rest] = words.split(' ')
      return send('slash_commands', {
        command,
        text: rest.join(' '),
        team_id,
        user_id,
        user_name: user_id.toLowerCase(),
      })
    },
    click: (user, { channel, ts, blocks }, label, team = TEAM) => {
      const button = objectsIn(blocks).find((part) => part.type === 'button' && part.text.text === label)
      if (!button) throw new Error(`The message has no button "${label}".`)
      const where = { container: { channel_id: channel, message_ts: ts }, trigger_id: randomUUID() }
      return send('interactive', { type: 'block_actions', ...from(user, team), ...where, actions: [button] })
    },
    submit: (user, view, entries = {}) => {
      const values = view.blocks
        .filter((block: Json) => block.type === 'input')
        .map(({ block_id, label, element }: Json) => [
          block_id,
          { [element.action_id]: entryFor(element, entries[label.text]) },
        ])
      const sent = { ...view, state: { values: Object.fromEntries(values) } }
      return send('interactive', { type: 'view_submission', ...from(user, TEAM), view: sent })
    },
    close: () => {
      for (const socket of sockets) socket.terminate()
      server.close().closeAllConnections()
    },
  }
  return slack
}
