import { gunzipSync } from 'node:zlib'
import { createLocalJWKSet } from 'jose'
import { afterAll, expect, test } from 'vitest'
import { DAY_MS } from '../../../contract/common.ts'
import { JWKS_PATH } from '../../../contract/keys.ts'
import { canonicalJson } from '../../../core/proof/digest.ts'
import { verifyLines } from '../../../core/proof/verify.ts'
import { dumpDatabase } from '../../db/backup/dump.ts'
import { startBeckon } from '../../testing/beckon.ts'
import { gateShell } from '../../testing/gate.ts'
import { readBody } from '../audit/body.ts'
import { applyRetention } from './retention.ts'

const beckon = await startBeckon()
afterAll(() => beckon.close())
const { ctx, admin } = beckon

const verify = async (text) =>
  verifyLines(text.split('\n'), createLocalJWKSet(await (await fetch(beckon.url + JWKS_PATH)).json()))
const exported = async () => (await admin.get('/audit/export')).body
const erase = (id) => admin.post(`/requests/${id}/erase`)
const decide = async (id, verb, body = {}, who = admin) => (await who.post(`/requests/${id}/${verb}`, body)).body

/** Where the word is to be found: in any table, inside a signature too, or through the API. */
async function placesOf(word) {
  const searches = ['audit', 'receipts', 'requests']
  const found = await Promise.all(searches.map(async (list) => (await admin.get(`/${list}?q=${word}`)).body.items))
  const texts = {
    export: await exported(),
    csv: (await admin.get('/audit/export?format=csv')).body,
    backup: String(gunzipSync(Buffer.concat(await dumpDatabase(ctx.database, ctx.now()).toArray()))),
  }
  for (const { tablename } of await ctx.sql`SELECT tablename FROM pg_tables WHERE schemaname = current_schema()`)
    texts[tablename] = JSON.stringify((await ctx.database.pool.query(`SELECT t::text FROM "${tablename}" t`)).rows)
  const decoded = (text) => text.replace(/eyJ[\w-]+/g, (part) => Buffer.from(part, 'base64url'))
  return [
    ...searches.filter((_, at) => found[at].length > 0).map((list) => `search of ${list}`),
    ...Object.keys(texts).filter((name) => decoded(texts[name]).toLowerCase().includes(word)),
  ]
}

async function expectGone(word, id) {
  expect(await placesOf(word)).toEqual(expect.arrayContaining(['export', 'backup', 'search of audit']))
  const { status, body } = await erase(id)
  expect([status, body]).toMatchObject([200, { question: '[erased]', erased_at: expect.any(String), sealed_whole: 0 }])
  expect(await placesOf(word)).toEqual([])
  expect(await verify(await exported())).toMatchObject({ ok: true })
}

test('a question goes with its answer, the kept answer, and the requests which that answered', async () => {
  const [agent, other, colleague] = [await beckon.addAgent(), await beckon.addAgent(), await beckon.addPerson('member')]
  const asked = { dimension: 'information', question: 'Where does Okapi live?', topic: 'okapi', context: 'For okapi' }
  const send = (who) => who.post('/requests', asked, { 'idempotency-key': 'first' })
  const { id } = (await send(agent)).body
  const kept = (await agent.post('/requests', { dimension: 'information', question: 'And the ibex?' })).body.id
  await decide(id, 'assign', { to: colleague.id, comment: 'You know okapi' })
  await decide(id, 'answer', { value: '1 Okapi Road', comment: 'okapi moved', remember: true })
  expect((await send(other)).body.result.provenance.source).toBe('memory')
  expect((await colleague.post(`/requests/${id}/erase`)).status).toBe(403)
  await expectGone('okapi', id)

  expect((await send(agent)).body).toMatchObject({ id, status: 'answered', result: { value: null } })
  expect((await erase(id)).status).toBe(200)
  expect(await placesOf('okapi')).toEqual([])
  expect((await admin.get(`/audit?type=request.erased&request_id=${id}`)).body.items).toMatchObject([
    { actor: { id: admin.id }, data: { reason: 'asked', memory_ids: [expect.any(String)] } },
  ])
  expect((await agent.get(`/requests/${kept}`)).body).toMatchObject({ question: 'And the ibex?', status: 'pending' })
})

test('an approved push goes with its edit, notes and error, and its receipt and proof still verify', async () => {
  await admin.post('/tool-rules', { tool: 'pay', approvals: 2, required_authority: ['payment.send'] })
  const [agent, second] = [
    await beckon.addAgent({ policy: { failure_limit: 2 } }),
    await beckon.addPerson('member', ['*']),
  ]
  const tip = 'c0ffee'.padEnd(40, '1')
  const commits = [{ id: tip, subject: 'Feed the tapir' }]
  const place = { step: '/repo origin main', remote: 'origin', address: 'git@example.com:a/b' }
  const facts = {
    pushes: [{ ...place, ref: 'main', forced: false, commits_first: false, tip, commits, commit_count: 1 }],
  }
  const push = await gateShell(agent, 'echo tapir && git push origin main', { facts, context: 'tapir' })
  const receipt = (await decide(push.request_id, 'approve', { comment: 'Fine, tapir' })).result.consent_receipt
  await push.again()
  await push.report(false, 'tapir refused')

  const pay = await gateShell(agent, '', { tool: 'pay', args: { to: 'quokka' } })
  const { revision } = await decide(pay.request_id, 'approve', { args: { to: 'quokka 2' }, comment: 'quokka' }, second)
  await decide(pay.request_id, 'approve', { revision, comment: 'quokka too' })
  await pay.again()
  // The second failure raises an offer to restore the level, which quotes both.
  await pay.report(false)

  await expectGone('tapir', push.request_id)
  await expectGone('quokka', pay.request_id)
  const found = (await admin.get('/receipts?commit=c0ffee')).body.items
  expect(found).toMatchObject([{ ...receipt, shown: null, uses: [{ summary: '[erased]', outcome: 'failed' }] }])
  for (const file of [found[0], (await admin.get(`/receipts/${receipt.id}/proof`)).body])
    expect(await verify(JSON.stringify(file))).toMatchObject({ ok: true, shown_checked: false })
})

test('a pending call is withdrawn, and goes with the paths in its scopes and the trigger that it set off', async () => {
  const agent = await beckon.addAgent({ policy: { sensitive_paths: ['/srv/**'] } })
  const call = await gateShell(agent, 'rm -rf /srv/numbat/data')
  expect(call.scopes.join()).toContain('numbat')
  await expectGone('numbat', call.request_id)
  expect(await call.again()).toMatchObject({ decision: 'deny' })
  expect(await placesOf('numbat')).toEqual([])
  expect(
    (await admin.get(`/audit?request_id=${call.request_id}&scope=filesystem.*`)).body.items.length,
  ).toBeGreaterThan(1)
})

test('an erased edit never lets the original run, and a late outcome brings no text back', async () => {
  const agent = await beckon.addAgent()
  const [waiting, running] = [await gateShell(agent, 'git push -f a b'), await gateShell(agent, 'git push -f c d')]
  for (const { request_id } of [waiting, running])
    await decide(request_id, 'approve', { args: { command: 'echo dugong' } })
  expect(await running.again()).toMatchObject({ decision: 'allow', edited: true })
  for (const call of [waiting, running]) {
    expect((await erase(call.request_id)).body.result).toMatchObject({ approved: false, args: null })
    expect(await call.again()).toMatchObject({ decision: 'deny' })
  }
  await running.report(false, 'echo dugong failed')
  expect(await placesOf('dugong')).toEqual([])
})

test('a consent goes with the call that ran its action', async () => {
  const agent = await beckon.addAgent()
  const action = { tool: 'shell', cwd: '/repo', args: { command: 'echo gharial; git push' } }
  const { id } = (await agent.post('/requests', { dimension: 'authority', question: 'May I?', action, session: 'run' }))
    .body
  await decide(id, 'approve')
  const call = await gateShell(agent, action.args.command)
  expect(call).toMatchObject({ decision: 'allow', request_id: null })
  await call.report(true)
  await expectGone('gharial', id)
})

test('an export is refused if its text was edited, or taken out as if it had been erased', async () => {
  await gateShell(await beckon.addAgent(), 'cat /repo/saola')
  const lines = (await exported()).split('\n')
  const at = lines.findIndex((line) => line.includes('saola'))
  const { seq, hash } = JSON.parse(lines[at])
  for (const [from, to] of [
    ['saola', 'other'],
    ['"salt":"', '"salt":"0'],
    ['"scopes":[', '"scopes":["a","a"'],
    ['"data":{', '"data":{"__proto__":1,'],
  ])
    expect(await verify(lines.with(at, lines[at].replace(from, to)).join('\n'))).toMatchObject({
      ok: false,
      line: at + 1,
    })
  const { body } = await ctx.db.auditEvent.findUniqueOrThrow({ where: { seq } })
  const stripped = lines.with(at, JSON.stringify({ kind: 'event', seq, hash, ...JSON.parse(body) }))
  expect(await verify(stripped.join('\n'))).toMatchObject({
    ok: false,
    problem: expect.stringContaining('lost or regained'),
  })
})

test('an event that was sealed whole keeps its text, and the reply says so', async () => {
  const agent = await beckon.addAgent()
  const { id } = (await agent.post('/requests', { dimension: 'information', question: 'Old kakapo?' })).body
  const [row] = await ctx.db.auditEvent.findMany({ where: { requestId: id } })
  const old = { ...readBody(row), v: 1, id: `${row.id.slice(0, -8)}00000000` }
  await ctx.db.auditEvent.create({ data: { ...row, id: old.id, body: canonicalJson(old), text: null } })
  expect((await erase(id)).body.sealed_whole).toBe(1)
  expect(await placesOf('kakapo')).toEqual(['export', 'csv', 'backup', 'audit_events'])
  expect(await verify(await exported())).toMatchObject({ ok: true })
})

// Last, since it erases all that the others left.
test('retention erases what is old, unasked calls too, and leaves what is young or still waiting', async () => {
  const agent = await beckon.addAgent()
  const ask = async (question, fields = {}) =>
    (await agent.post('/requests', { dimension: 'information', question, topic: 'zoo', ...fields })).body.id
  const old = await ask('Old vaquita?')
  await decide(old, 'answer', { value: 'vaquita', remember: true })
  await ask('Unanswered vaquita?')
  for (let count = 0; count < 30; count += 1) await (await gateShell(agent, 'cat vaquita')).report(true)
  const waiting = await gateShell(agent, 'git push origin axolotl', { timeout_ms: 20 * DAY_MS })
  beckon.advance(10 * DAY_MS)
  await decide(await ask('Young pangolin?'), 'answer', { value: 'yes' })
  await applyRetention(ctx)
  expect(await placesOf('vaquita')).toContain('calls')

  expect((await admin.patch('/team', { retention_days: 7 })).body.retention_days).toBe(7)
  await applyRetention(ctx)
  expect(await placesOf('vaquita')).toEqual([])
  for (const word of ['pangolin', 'axolotl'])
    expect(await placesOf(word)).toEqual(expect.arrayContaining(['requests', 'export']))
  expect((await admin.get(`/audit?type=request.erased&request_id=${old}`)).body.items).toMatchObject([
    { data: { reason: 'retention' } },
  ])
  expect((await admin.get('/audit?type=call.erased')).body.items.length).toBeGreaterThan(0)

  await decide(waiting.request_id, 'deny')
  beckon.advance(8 * DAY_MS)
  await applyRetention(ctx)
  expect([...(await placesOf('pangolin')), ...(await placesOf('axolotl'))]).toEqual([])
  expect(await verify(await exported())).toMatchObject({ ok: true })
})
