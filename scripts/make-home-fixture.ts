// Keeps all that a release stores, which every later one must open. Run it once a release, on that release's build:
// npx tsx scripts/make-home-fixture.ts [CHECKOUT]
// The keys, tokens and passwords in it are throw-away ones.
import assert from 'node:assert/strict'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { runCli, scratchDir } from '../e2e/fixtures/cli.ts'
import { ANSWER, push } from '../e2e/fixtures/history.ts'
import { KEPT_HOMES, pack, readLists } from '../e2e/fixtures/kept-homes.ts'
import { BuiltServer } from '../e2e/fixtures/server.ts'
import { PASSWORD, startTeam } from '../e2e/fixtures/team.ts'
import type { Reply } from '../lib/server/testing/http.ts'
import { startReceiver } from '../lib/server/testing/receivers.ts'

const checkout = resolve(process.argv[2] ?? '.')
const bin = join(checkout, 'bin/beckon.js')
const folder = scratchDir()
const home = join(folder, 'home')
const env = { BECKON_HOME: home, BECKON_DATA_DIR: join(home, 'data'), BECKON_BACKUP_MINUTES: '0' }
const server = await BuiltServer.create({ bin, env, postgres: null, template: false })
const { admin, addAgent, addPerson } = await startTeam(server)

async function ok(sent: Promise<Reply>): Promise<Reply['body']> {
  const { status, body } = await sent
  assert(status < 300, JSON.stringify(body))
  return body
}

const member = await addPerson('member', ['release.publish'])
await addPerson('auditor')
await ok(admin.post('/invitations'))
await ok(admin.post(`/tokens/${(await ok(admin.post('/tokens', { name: 'Revoked' }))).id}/revoke`))
await ok(admin.patch('/team', { two_person_scopes: ['release.publish'] }))
await ok(admin.post('/tool-rules', { tool: 'drop_database', forbid: true }))
await ok(admin.post('/tool-rules', { tool: 'refund', required_authority: ['payment.send:{account}'], approvals: 2 }))
const receiver = await startReceiver()
const channels = [
  await ok(admin.post('/channels', { kind: 'webhook', url: `${receiver.url}/events` })),
  await ok(admin.post('/channels', { kind: 'slack', url: `${receiver.url}/slack` })),
  await ok(admin.post('/channels', { kind: 'ntfy', url: `${receiver.url}/topic`, person_id: member.id })),
]

const agent = await addAgent()
const revokedAgent = await addAgent({ level: 'manual' }, member)
await ok(admin.post(`/agents/${revokedAgent.id}/revoke-key`))
const ask = async (question: string, more: object = {}): Promise<string> => {
  const body = { dimension: 'information', question, session: 'run-1', timeout_ms: 30 * 86_400_000, ...more }
  return `/requests/${(await ok(agent.post('/requests', body))).id}`
}
const consent = (scope: string): object => ({ dimension: 'authority', scopes: [scope] })

const answered = await ask('Where?', { schema: { type: 'object' }, topic: 'region' })
await ok(admin.post(`${answered}/answer`, { value: ANSWER, remember: true }))
const twoPerson = await ask('Publish?', consent('release.publish'))
await ok(admin.post(`${twoPerson}/approve`, { comment: 'Looks right.' }))
await ok(member.post(`${twoPerson}/approve`))
await ok(admin.post(`${await ask('Publish again?', consent('release.publish'))}/approve`))
await ok(admin.post(`${await ask('Change it?', consent('infra.change'))}/deny`, { comment: 'Not today.' }))
await ok(agent.post(`${await ask('Never mind?')}/cancel`))
await ok(agent.get(`${await ask('Quick?', { timeout_ms: 1000 })}?wait=10`))
await ok(
  admin.post(`${await ask('When?', { options: ['now', 'later'] })}/snooze`, { until: new Date(Date.now() + 6e6) }),
)

const grant = (scope: string): Promise<Reply['body']> =>
  ok(admin.post('/grants', { agent_id: agent.id, scopes: [scope], lasts: 'standing', max_uses: 2 }))
await grant('git.push')
await ok(admin.post(`/grants/${(await grant('infra.change')).id}/revoke`))
await ok(agent.post('/gate', push('pushed')))
await ok(agent.post('/outcomes', { call_id: 'pushed', ok: true }))
await ok(agent.post('/gate', { call_id: 'dropped', tool: 'drop_database', args: {} }))
const apply = { ...push('edited'), args: { command: 'terraform apply' } }
const { request_id } = await ok(agent.post('/gate', apply))
await ok(admin.post(`/requests/${request_id}/approve`, { args: { command: 'terraform apply -target=web' } }))
await ok(agent.post('/gate', apply))
await ok(agent.post('/outcomes', { call_id: 'edited', ok: false }))
await ok(admin.post('/keys/rotate'))

const project = scratchDir()
const cli = async (args: string[], input?: string): Promise<void> => {
  const settings = { BECKON_HOME: home, HOME: scratchDir(), BECKON_URL: server.url, BECKON_PASSWORD: PASSWORD }
  const { code, stderr } = await runCli(args, { bin, cwd: project, env: settings, input })
  assert.equal(code, 0, stderr)
}
await cli(['login', '--email', admin.email])
await cli(['connect', 'claude-code', '--yes'])
const read = { tool_name: 'Bash', tool_input: { command: 'ls' }, tool_use_id: 'use-1' }
await cli(
  ['hook', 'claude-code'],
  JSON.stringify({ hook_event_name: 'PreToolUse', session_id: 's', cwd: project, ...read }),
)

while (receiver.received.length === 0) await sleep(100)
// Or whoever opens the data would send to a port that is no longer the receiver's.
for (const { id } of channels) await ok(admin.patch(`/channels/${id}`, { enabled: false }))
receiver.close()

const save = (name: string, value: unknown): void =>
  writeFileSync(join(folder, name), typeof value === 'string' ? value : JSON.stringify(value))
save('lists.json', await readLists(admin))
save('requests.json', (await ok(admin.get('/requests'))).items)
save('secrets.json', { key: agent.key, revokedKey: revokedAgent.key, url: server.url, project })
save(
  'receipt.jws',
  (await ok(admin.get(`/receipts/${(await ok(admin.get(twoPerson))).result.consent_receipt.id}`))).jws,
)
save('audit.jsonl', await ok(admin.get('/audit/export')))
save('jwks.json', await (await fetch(`${server.url}/.well-known/jwks.json`)).text())
await server.stop('SIGTERM')

const { version } = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'))
mkdirSync(KEPT_HOMES, { recursive: true })
pack(folder, join(KEPT_HOMES, `${version}.tar.br`))
