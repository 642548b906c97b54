import { afterAll, beforeAll, expect, test } from 'vitest'
import { API_BASE } from '../../contract/operation.ts'
import { startBeckon, type TestAgent, type TestBeckon } from '../testing/beckon.ts'
import { gateShell } from '../testing/gate.ts'
import { createApi } from './api.ts'

const CALL = { tool: 'shell', args: { command: 'ls' } }
const RULE = { tool: 'wipe', forbid: true }
const INTERACTION = {
  skill: { id: 'skill', version: '1' },
  block: { id: 'name', trigger: 'on-demand', title: 'Name it', fields: [{ id: 'name', type: 'text', label: 'Name' }] },
}
const FACT = { kind: 'fact', topic: 'region', value: 'eu' }

/**
 * The status for nobody, another agent, an auditor and a member, then the body to send. Every `:id` is of something
 * that belongs to the admin or the admin's agent. A 422 means that the caller got as far as the check of an empty body.
 */
const ACCESS = {
  'GET /api/health': '200 200 200 200',
  'GET /.well-known/jwks.json': '200 200 200 200',
  'ALL /api/mcp': '401 400 401 401',
  'POST /api/auth/sign-in/email': '422 422 422 422',
  'POST /api/auth/sign-out': '200 200 200 200',
  'GET /openapi.json': '200 200 200 200',
  'GET /events': '401 403 200 200',

  'POST /requests': ['401 201 403 403', { dimension: 'information', question: 'Mine?' }],
  'GET /requests': '401 200 200 200',
  'GET /requests/deadline': '401 403 403 200',
  'GET /requests/counts': '401 403 200 200',
  'GET /requests/:id': '401 404 200 200',
  'POST /requests/:id/answer': ['401 403 403 422', { value: 'yes' }],
  'POST /requests/:id/approve': '401 403 403 403',
  'POST /requests/:id/preview': '401 403 403 403',
  'POST /requests/:id/deny': '401 403 403 200',
  'POST /requests/:id/cancel': '401 404 403 403',
  'POST /requests/:id/snooze': ['401 403 403 200', { until: null }],
  'POST /requests/:id/extend': '401 403 403 200',
  'POST /requests/:id/assign': '401 403 403 422',
  'POST /requests/decide': '401 403 403 422',
  'POST /requests/test': '401 403 403 201',
  'POST /interactions': ['401 201 403 403', INTERACTION],
  'GET /interactions/:id': '401 404 200 200',

  'POST /gate': ['401 200 403 403', { call_id: 'own', ...CALL }],
  'POST /gate/explain': ['401 200 403 403', CALL],
  'POST /outcomes': ['401 404 403 403', { call_id: 'theirs', ok: false }],
  'GET /context': '401 200 403 403',
  'GET /sessions': '401 200 200 200',
  'GET /sessions/:id': '401 404 200 200',
  'GET /sessions/:id/timeline': '401 403 200 200',
  'GET /sessions/:id/messages': '401 403 200 200',
  'POST /sessions/:id/messages': ['401 403 403 403', { text: 'Go on' }],
  'POST /sessions/:id/pause': '401 403 403 200',
  'POST /sessions/:id/resume': '401 403 403 403',
  'POST /sessions/report': ['401 200 403 403', { session: 'own' }],
  'POST /sessions/plan': ['401 201 403 403', { session: 'own', plan: 'Do it' }],
  'POST /sessions/seen': ['401 403 403 200', { request_ids: [] }],
  'GET /messages': '401 422 403 403',
  'POST /messages/:id/ack': '401 404 403 403',
  'POST /sessions/end': ['401 200 403 200', { session: 'none' }],

  'POST /grants': '401 403 403 422',
  'GET /grants': '401 200 200 200',
  'GET /grants/:id': '401 404 200 200',
  'GET /grants/:id/uses': '401 404 200 200',
  'POST /grants/:id/shorten': ['401 403 403 200', { ttl_seconds: 600 }],
  'POST /grants/:id/revoke': '401 403 403 200',
  'POST /grants/revoke-all': '401 403 403 200',
  'GET /receipts': '401 200 200 200',
  'GET /receipts/:id': '401 404 200 200',
  'GET /receipts/:id/proof': '401 404 200 200',
  'POST /requests/:id/erase': '401 403 403 403',

  'POST /agents': ['401 403 403 201', { name: 'Mine' }],
  'GET /identity': '422 422 422 422',
  'GET /agents': '401 403 200 200',
  'GET /agents/:id': '401 403 200 200',
  'GET /agents/:id/history': '401 403 200 200',
  'POST /agents/:id/explain': ['401 403 200 200', CALL],
  'PATCH /agents/:id': ['401 403 403 403', { level: 'auto' }],
  'POST /agents/:id/restore-session': ['401 403 403 403', { session: 'run' }],
  'GET /level-rises': '401 403 200 200',
  'POST /agents/:id/dismiss-rise': '401 403 403 403',
  'POST /agents/:id/rotate-key': '401 403 403 403',
  'POST /agents/:id/revoke-key': '401 403 403 200',

  'GET /team': '401 403 200 200',
  'PATCH /team': ['401 403 403 403', { two_person_scopes: [] }],
  'GET /team/unconfirmed': '401 403 403 403',
  'POST /team/unconfirmed/confirm': '401 403 403 403',
  'POST /team/unconfirmed/reject': '401 403 403 403',
  'GET /team/sign-in': '200 200 200 200',
  'PATCH /team/sign-in': ['401 403 403 403', { passwords: true }],
  'GET /policy': '401 403 200 200',
  'PATCH /policy': '401 403 403 403',
  'POST /policy/dry-run': '401 403 403 403',
  'GET /tool-rules': '401 403 200 200',
  'POST /tool-rules': ['401 403 403 403', RULE],
  'PUT /tool-rules/:id': ['401 403 403 403', RULE],
  'DELETE /tool-rules/:id': '401 403 403 403',

  'POST /setup': '422 422 422 422',
  'POST /login': '422 422 422 422',
  'POST /links/inspect': '422 422 422 422',
  'POST /invitations': ['401 403 403 403', { role: 'admin' }],
  'GET /invitations': '401 403 200 200',
  'POST /invitations/:id/revoke': '401 403 403 403',
  'POST /invitations/accept': '422 422 422 422',
  'POST /password/reset': '422 422 422 422',
  'POST /password/change': '401 403 422 422',
  'POST /tokens': ['401 403 201 201', { name: 'Mine' }],
  'GET /tokens': '401 403 200 200',
  'POST /tokens/:id/revoke': '401 403 404 404',
  'POST /phones/link': '401 403 403 403',
  'DELETE /phones/link': '401 403 200 200',
  'POST /phones': '422 422 422 422',
  'GET /phones': '401 403 200 200',
  'POST /phones/:id/revoke': '401 403 404 404',
  'GET /people/:id/passkeys': '401 403 200 200',
  'GET /people/:id/passkeys/public': '401 403 200 200',
  'POST /people/:id/passkeys/code': '401 403 403 403',
  'POST /passkeys/options': '401 403 422 422',
  'POST /passkeys': '401 403 422 422',
  'DELETE /passkeys/:id': '401 403 404 404',
  'PUT /passkeys/requirement': ['401 403 403 403', { required: true }],
  'POST /passkeys/sign-in/options': '422 422 422 422',
  'POST /passkeys/sign-in': '422 422 422 422',
  'GET /people': '401 403 200 200',
  'GET /people/:id': '401 403 200 200',
  'PATCH /people/:id': ['401 403 403 403', { role: 'member' }],
  'PUT /people/:id/profile': ['401 403 403 403', { authority: [] }],
  'PUT /people/:id/away': ['401 403 403 403', { until: '2999-01-01T00:00:00Z', stand_in_id: 'me' }],
  'DELETE /people/:id/away': '401 403 403 403',

  'GET /memories': '401 403 200 200',
  'POST /memories': ['401 403 403 201', { ...FACT, topic: 'mine' }],
  'PATCH /memories/:id': ['401 403 403 200', { value: 'us' }],
  'DELETE /memories/:id': '401 403 403 200',
  'GET /insights': '401 403 200 200',
  'GET /insights/suggestions': '401 403 200 200',

  'GET /channels': '401 403 200 200',
  'GET /channels/:id': '401 403 200 200',
  'POST /channels': '401 403 403 403',
  'PATCH /channels/:id': '401 403 403 403',
  'DELETE /channels/:id': '401 403 403 403',
  'POST /channels/:id/test': '401 403 403 403',
  'GET /deliveries': '401 403 200 200',
  'POST /deliveries/:id/retry': '401 403 403 403',
  'GET /notifications': '401 403 200 200',
  'PUT /notifications': '401 403 403 200',
  'POST /notifications/push-key': '401 403 403 200',
  'POST /notifications/push': '401 403 403 422',
  'GET /slack': '401 403 200 200',
  'PUT /slack/app': '401 403 403 403',
  'POST /slack/channels': '401 403 403 403',
  'POST /slack/link': '401 403 403 403',
  'DELETE /slack/link': '401 403 200 200',

  'GET /audit': '401 403 200 200',
  'GET /audit/chain': '401 403 200 200',
  'GET /audit/moment': '401 403 422 422',
  'GET /audit/export': '401 403 200 200',
  'GET /keys': '401 403 200 200',
  'POST /keys/rotate': '401 403 403 403',
}

let beckon: TestBeckon
let theirs: TestAgent
let callers: { secret: string | undefined }[]
beforeAll(async () => {
  beckon = await startBeckon()
  theirs = await beckon.addAgent()
  await gateShell(theirs, 'ls', { call_id: 'theirs' })
  callers = [
    beckon.nobody,
    await beckon.addAgent(),
    await beckon.addPerson('auditor'),
    await beckon.addPerson('member'),
  ]
})
afterAll(() => beckon.close())

const created = async (who, path, body) => (await who.post(path, body)).body
const grant = () => created(beckon.admin, '/grants', { agent_id: theirs.id, scopes: ['git.push'], lasts: 'standing' })

/** A fresh thing for each kind of `:id`. */
const THINGS = {
  requests: () => created(theirs, '/requests', { dimension: 'authority', question: 'Push?', scopes: ['git.push'] }),
  interactions: () => created(theirs, '/interactions', INTERACTION),
  sessions: async () => {
    const { id } = await created(theirs, '/sessions/report', { session: crypto.randomUUID() })
    return created(beckon.admin, `/sessions/${id}/pause`)
  },
  messages: async () => created(beckon.admin, `/sessions/${(await THINGS.sessions()).id}/messages`, { text: 'Go on' }),
  grants: grant,
  receipts: async () => ({ id: (await grant()).receipt_id }),
  agents: () => beckon.addAgent(),
  'tool-rules': () => created(beckon.admin, '/tool-rules', RULE),
  invitations: () => created(beckon.admin, '/invitations', { role: 'member' }),
  tokens: () => created(beckon.admin, '/tokens', { name: 'Theirs' }),
  phones: () => {
    const [id, now] = [crypto.randomUUID(), new Date()]
    const times = { createdAt: now, updatedAt: now, expiresAt: now }
    return beckon.ctx.db.signIn.create({
      data: { id, token: id, userId: beckon.admin.id, method: 'pairing', phoneName: 'Theirs', ...times },
    })
  },
  // Nothing is sent to it: this Beckon runs no jobs.
  channels: () => created(beckon.admin, '/channels', { kind: 'webhook', url: `${beckon.url}/unused` }),
  deliveries: async () => {
    await THINGS.requests()
    return (await beckon.admin.get('/deliveries')).body.items[0]
  },
  people: () => beckon.admin,
  passkeys: () => {
    const key = { host: 'localhost', origin: 'http://localhost', credentialId: 'theirs', publicKey: '', counter: 0 }
    const data = { id: 'pky_theirs', personId: beckon.admin.id, name: 'Theirs', createdAt: new Date(), ...key }
    return beckon.ctx.db.passkey.create({ data })
  },
  memories: () => created(beckon.admin, '/memories', { ...FACT, topic: crypto.randomUUID() }),
}

test('the table has every route', () => {
  const served = createApi(beckon.ctx).routes.map(({ method, path }) => `${method} ${path.replace(API_BASE, '')}`)
  expect(Object.keys(ACCESS).sort()).toEqual([...new Set(served)].sort())
})

test.each(Object.entries(ACCESS))('%s', async (route, row) => {
  const [expected, body] = [row].flat()
  const [method, pattern] = route.replace('ALL', 'POST').split(' ')
  const id = pattern.includes(':id') ? (await THINGS[pattern.split('/')[1]]()).id : ''
  const url = beckon.url + (/^\/(api|\.well-known)\//.test(pattern) ? '' : API_BASE) + pattern.replace(':id', id)
  const statuses = []
  for (const { secret } of callers) {
    const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' }
    if (secret) headers.authorization = `Bearer ${secret}`
    const response = await fetch(url, { method, headers, body: method === 'GET' ? null : JSON.stringify(body ?? {}) })
    statuses.push(response.status)
    // Whatever another agent is given, it holds nothing of the first agent's.
    if (secret === callers[1].secret) expect(await response.text()).not.toContain(theirs.id)
    else await response.body?.cancel()
  }
  expect(statuses.join(' ')).toBe(expected)
})
