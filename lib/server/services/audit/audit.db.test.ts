import { compactVerify, createLocalJWKSet, createRemoteJWKSet, jwtVerify } from 'jose'
import { afterAll, describe, expect, test } from 'vitest'
import { type AuditEvent, checkChain, getMoment, listEvents } from '../../../contract/audit.ts'
import { JWKS_PATH, listKeys, rotateKey } from '../../../contract/keys.ts'
import { getReceipt, listReceipts, listUses } from '../../../contract/receipts.ts'
import { MAX_SPAN } from '../../../core/proof/chain.ts'
import { actionDigest, digest } from '../../../core/proof/digest.ts'
import { verifyLines } from '../../../core/proof/verify.ts'
import { startBeckon, type TestAgent } from '../../testing/beckon.ts'
import { SYSTEM } from '../actor.ts'
import type { NewEvent } from '../commit/events.ts'
import { currentKey } from '../signing-keys.ts'
import { transact } from '../transaction.ts'
import { exportEvents } from './export.ts'
import { sealEvents } from './seal.ts'

const beckon = await startBeckon({ madeUpEvents: true })
afterAll(() => beckon.close())
const { ctx, admin } = beckon

const readKeys = async () => (await fetch(beckon.url + JWKS_PATH)).json()
const verify = async (text: string) => verifyLines(text.split('\n'), createLocalJWKSet(await readKeys()))
const exported = async (): Promise<string> => (await admin.get('/audit/export?format=jsonl')).body
const sql = (text: string) => ctx.database.pool.query(text)

const record = (...events: Partial<NewEvent>[]) =>
  transact(ctx, async (tx) => {
    for (const event of events) tx.audit({ type: 'task.finished', actor: SYSTEM, ...event })
  })

const shell = async (agent: TestAgent, call_id: string, command: string) =>
  (await agent.post('/gate', { call_id, session: 'run', cwd: '/repo', tool: 'shell', args: { command } })).body

const grantTo = async (agent: TestAgent, terms: object = {}) =>
  (await admin.post('/grants', { agent_id: agent.id, scopes: ['git.push'], lasts: 'standing', ...terms })).body

test('those who race to sign first all use one key, and an empty trail verifies', async () => {
  const keys = await Promise.all(Array.from({ length: 8 }, () => transact(ctx, (tx) => currentKey(tx.db, tx.now))))
  expect((await readKeys()).keys).toEqual([
    { kty: 'OKP', crv: 'Ed25519', alg: 'EdDSA', use: 'sig', kid: keys[0]?.kid, x: keys[0]?.x },
  ])
  expect(new Set(keys.map(({ kid }) => kid)).size).toBe(1)
  expect(await verify(await exported())).toMatchObject({ ok: true, events: 0 })
  expect(await admin.call(checkChain, {})).toMatchObject({ ok: true, to: 0, sealed: 0 })
})

describe('a receipt', () => {
  test('binds the person, their authority then, the action and the limits, and lists each use', async () => {
    const member = await beckon.addPerson('member', ['git.*'])
    const agent = await beckon.addAgent({}, member)
    const { request_id } = await shell(agent, 'c1', 'git push')
    const approved = await member.post(`/requests/${request_id}/approve`, { grant: { lasts: 'session', max_uses: 5 } })
    const { id, jws } = approved.body.result.consent_receipt
    for (const callId of ['c1', 'c2', 'c3']) await shell(agent, callId, 'git push')
    await agent.post('/outcomes', { call_id: 'c1', ok: true })
    await agent.post('/outcomes', { call_id: 'c2', ok: false, error: 'https://ci:hunter2@example.com refused' })
    await admin.send('PUT', `/people/${member.id}/profile`, { authority: [] })

    const receipt = await agent.call(getReceipt, { params: { id } })
    const { payload } = await jwtVerify(jws, createRemoteJWKSet(new URL(beckon.url + JWKS_PATH)))
    expect(payload).toMatchObject({
      id,
      iss: beckon.url,
      sub: member.id,
      approvers: [{ person: { id: member.id }, authority: ['git.*'] }],
      agent: { id: agent.id },
      session: 'run',
      scopes: ['git.push'],
      limits: { lasts: 'session', max_uses: 5 },
      action_digest: actionDigest({ tool: 'shell', args: { command: 'git push' }, cwd: '/repo' }),
      shown_digest: digest(receipt.shown),
    })
    expect(receipt.uses).toMatchObject([
      { call_id: 'c1', ok: true, outcome: 'ok' },
      { call_id: 'c2', ok: false, error: 'https://ci:[masked]@example.com refused' },
      { call_id: 'c3', ok: null },
    ])
    expect(await verify(JSON.stringify(receipt))).toMatchObject({ ok: true, kind: 'receipt', shown_checked: true })

    const params = { id: receipt.grant_id as string }
    const first = await admin.call(listUses, { params, query: { limit: 2 } })
    const rest = await admin.call(listUses, { params, query: { cursor: first.next_cursor as string } })
    expect([...first.items, ...rest.items]).toEqual(receipt.uses)
    expect((await admin.call(listReceipts, { query: { person_id: member.id } })).items).toEqual([receipt])
  })

  test('keeps no key that stands in a scope', async () => {
    const agent = await beckon.addAgent()
    const grant = await admin.post('/grants', { agent_id: agent.id, scopes: [`team.use:${agent.key}`], lasts: 'once' })
    expect((await admin.get(`/receipts/${grant.body.receipt_id}`)).body.scopes).toEqual(['team.use:[masked]'])
  })

  test('is hidden from other agents', async () => {
    const [agent, other] = [await beckon.addAgent(), await beckon.addAgent()]
    const grant = await grantTo(agent)
    expect((await agent.get('/receipts')).body.items).toMatchObject([{ id: grant.receipt_id }])
    expect((await other.get(`/receipts?agent_id=${agent.id}`)).body.items).toEqual([])
    expect((await other.get(`/receipts/${grant.receipt_id}`)).status).toBe(404)
    expect((await other.get(`/grants/${grant.id}/uses`)).status).toBe(404)
    for (const path of ['/audit', '/audit/export', '/audit/chain']) expect((await agent.get(path)).status).toBe(403)
  })
})

test('after rotations the newest key signs, old signatures verify, and old private keys are gone', async () => {
  const agent = await beckon.addAgent()
  const signedBy = async ({ receipt_id }: { receipt_id: string }) => {
    const { jws } = await admin.call(getReceipt, { params: { id: receipt_id } })
    return (await compactVerify(jws, createLocalJWKSet(await readKeys()))).protectedHeader.kid
  }
  const before = await grantTo(agent)
  await sealEvents(ctx)
  expect((await (await beckon.addPerson('member')).post('/keys/rotate')).status).toBe(403)
  await Promise.all([admin.call(rotateKey, {}), admin.call(rotateKey, {})])
  const { items } = await admin.call(listKeys, {})
  expect(items.map(({ current }) => current)).toEqual([true, false, false])
  expect([await signedBy(await grantTo(agent)), await signedBy(before)]).toEqual([items[0]?.kid, items[2]?.kid])
  expect(await ctx.db.signingKey.count({ where: { privateKey: { not: null } } })).toBe(1)
  expect((await admin.get('/audit?type=key.rotated')).body.items).toHaveLength(2)
  expect(await verify(await exported())).toMatchObject({ ok: true })
})

test('credentials reach neither the trail nor a receipt, while the digest binds the original', async () => {
  const agent = await beckon.addAgent()
  const command = `DB_PASSWORD=swordfish KEY=${agent.key} git push https://ci:swordfish@example.com/a.git`
  const { request_id } = await shell(agent, 'c1', command)
  await admin.post(`/requests/${request_id}/approve`, { comment: `Mine is ${admin.secret}` })
  await shell(agent, 'c1', command)
  // A one-line summary cuts these two where the credential no longer looks like one.
  await shell(agent, 'c2', `echo ${'x'.repeat(85)} https://ci:swordfish-is-long-enough@example.com > /etc/a`)
  await admin.post(
    `/requests/${(await shell(agent, 'c3', `git push ${'x'.repeat(85)} https://ci:swordfish-is-long-enough@example.com`)).request_id}/approve`,
    {},
  )
  const texts = [
    await exported(),
    (await admin.get('/audit/export?format=csv')).body,
    JSON.stringify((await admin.get('/receipts')).body),
  ]
  for (const secret of ['swordfish', agent.key, admin.secret as string])
    for (const text of texts) expect(text).not.toContain(secret)
  expect(texts[0]).toContain(actionDigest({ tool: 'shell', args: { command }, cwd: '/repo' }))
})

test('a very long text keeps both ends and says that it was cut', async () => {
  await record({ session: 'long', data: { command: `a${'😀'.repeat(20_000)}; rm -rf /x` } })
  const [event] = (await admin.call(listEvents, { query: { session: 'long' } })).items
  expect(event?.data.command).toMatch(/^a😀+\uFFFD\[\d+ characters cut\]\uFFFD😀+; rm -rf \/x$/u)
})

describe('the list', () => {
  const found = async (query: string) =>
    (await admin.get(`/audit?agent_id=listed&${query}`)).body.items.map((event: AuditEvent) => event.data.n)

  test('filters by each field, alone and together', async () => {
    const actor = { type: 'person', id: 'per_a', name: 'A', role: 'admin' } as const
    const deep = `filesystem.write:/other/${'長'.repeat(3000)}`
    await record(
      { agentId: 'listed', session: 'a', scopes: ['git.push', 'git.commit'], decision: 'allow', data: { n: 1 } },
      {
        agentId: 'listed',
        session: 'b',
        scopes: ['filesystem.write:/repo/src/a.ts'],
        decision: 'deny',
        data: { n: 2 },
      },
      { agentId: 'listed', scopes: ['filesystem.write:/repo-docs/a', deep], actor, personId: 'per_b', data: { n: 3 } },
    )
    const between = new Date(ctx.now().getTime() + 1000).toISOString()
    beckon.advance(60_000)
    await record({ agentId: 'listed', type: 'grant.revoked', actor, requestId: 'req_1', data: { n: 4, grant_id: 'g' } })
    const cases = {
      '': [4, 3, 2, 1],
      'order=oldest': [1, 2, 3, 4],
      'session=a': [1],
      'decision=deny': [2],
      'type=grant.revoked': [4],
      'request_id=req_1&grant_id=g': [4],
      'person_id=per_a': [4, 3],
      'person_id=per_b': [3],
      'scope=git.push': [1],
      'scope=git.*': [1],
      'scope=filesystem.write': [3, 2],
      'scope=filesystem.write:/repo/': [2],
      [`scope=${encodeURIComponent(deep.slice(0, 400))}`]: [],
      'scope=filesystem.write&person_id=per_a': [3],
      "scope=%25'": [],
      [`from=${between}`]: [4],
      [`to=${between}`]: [3, 2, 1],
      [`from=2000-01-01&to=${ctx.now().toISOString().slice(0, 10)}`]: [4, 3, 2, 1],
      'to=2000-01-01': [],
    }
    for (const [query, expected] of Object.entries(cases))
      expect([query, await found(query)]).toEqual([query, expected])
  })

  test.each(['newest', 'oldest'] as const)('pages through one millisecond, %s first', async (order) => {
    await record(...[1, 2, 3, 4, 5].map((n) => ({ session: order, scopes: ['paged'], data: { n } })))
    const seen: unknown[] = []
    let cursor: string | undefined
    do {
      const page = await admin.call(listEvents, { query: { session: order, scope: 'paged', order, limit: 2, cursor } })
      seen.push(...page.items.map(({ data }) => data.n))
      cursor = page.next_cursor ?? undefined
    } while (cursor)
    expect(seen).toEqual(order === 'oldest' ? [1, 2, 3, 4, 5] : [5, 4, 3, 2, 1])
  })

  test.each([
    ['/audit?from=01/02/2026', 'from'],
    ['/audit?to=2026-02-30', 'to'],
    ['/audit?to=0000-01-01', 'to'],
    ['/audit?cursor=nonsense', 'cursor'],
    ['/audit?decision=maybe', 'decision'],
    ['/audit/export?format=xml', 'format'],
    ['/audit/export?format=jsonl&session=a', 'session'],
  ])('refuses %s', async (path, field) => {
    expect(await admin.get(path)).toMatchObject({ status: 422, body: { errors: [{ path: field }] } })
  })
})

test('a moment has the level, pause, owner and grants of its time, whatever changed since', async () => {
  const owner = await beckon.addPerson('member', ['git.*'])
  const mark = () => {
    beckon.advance(1000)
    const at = ctx.now().toISOString()
    beckon.advance(1000)
    return at
  }
  const unborn = mark()
  const agent = await beckon.addAgent({}, owner)
  const [grant, single] = [
    await grantTo(agent, { ttl_seconds: 3600 }),
    await grantTo(agent, { scopes: ['git.commit'], max_uses: 1 }),
  ]
  const granted = mark()
  await shell(agent, 'c1', 'git commit -m a && git push')
  await admin.post(`/grants/${grant.id}/shorten`, { ttl_seconds: 60, max_uses: 3 })
  await admin.patch(`/agents/${agent.id}`, { level: 'auto' })
  await admin.send('PUT', `/people/${owner.id}/profile`, { authority: ['git.commit'] })
  const shortened = mark()
  await admin.post(`/grants/${grant.id}/revoke`)
  await shell(agent, 'c2', 'cat /prod/config')
  await admin.patch('/team', { paused: true })
  const paused = mark()
  await admin.patch('/team', { paused: false })
  await admin.post(`/agents/${agent.id}/revoke-key`)

  const then = (at: string) => admin.call(getMoment, { query: { agent_id: agent.id, at } })
  expect(await then(unborn)).toMatchObject({ standing: null, grants: [] })
  expect(await then(granted)).toMatchObject({
    standing: { level: 'semi_auto', paused: false, key_revoked: false, owner: { authority: ['git.*'] } },
    grants: [{ id: single.id }, { id: grant.id, uses: 0, max_uses: null, expires_at: grant.expires_at }],
  })
  expect(await then(shortened)).toMatchObject({
    standing: { level: 'auto', owner: { authority: ['git.commit'] } },
    grants: [{ id: grant.id, uses: 1, max_uses: 3 }],
  })
  expect(await then(paused)).toMatchObject({ standing: { level: 'manual', pinned: true, paused: true }, grants: [] })
  expect(await then(mark())).toMatchObject({ standing: { key_revoked: true } })
})

test('CSV follows the filters, and keeps formulas as text', async () => {
  const formulas = ['=SUM(1,2)', '+1', '-1', '@a', '\t=1']
  await record(
    ...formulas.map((session) => ({
      agentId: 'sheet',
      session,
      type: 'call.decided' as const,
      data: { summary: 'a;=1\n"é"' },
    })),
  )
  const { body, headers } = await admin.get('/audit/export?format=csv&agent_id=sheet')
  const [header, ...rows] = body.trimEnd().split('\r\n')
  expect(headers.get('content-type')).toContain('text/csv')
  expect(header).toMatch(/^seq,at,type,/)
  expect(rows).toEqual(formulas.map((formula) => expect.stringContaining(`,"'${formula}","a;=1\n""é""",`)))
})

describe('the chain', () => {
  test('takes each event once while writers and sealers race', async () => {
    const writers = Array.from({ length: 30 }, (_, n) => record({ data: { n } }).then(() => sealEvents(ctx)))
    await Promise.all([record(...Array.from({ length: 2 * MAX_SPAN + 100 }, () => ({}))), ...writers])
    expect(await verify(await exported())).toMatchObject({ ok: true, events: await ctx.db.auditEvent.count() })
    const csv = (await admin.get('/audit/export?format=csv')).body.trimEnd().split('\r\n')
    expect(csv.length - 1).toBe(await ctx.db.auditEvent.count())
  })

  test('is exported as it stood at the start, in small chunks however large its events', async () => {
    const data = { parts: Array.from({ length: 60 }, () => 'a '.repeat(7500)) }
    await record(...Array.from({ length: 7 }, () => ({ data })))
    const events = await ctx.db.auditEvent.count()
    const chunks: string[] = []
    for await (const chunk of await exportEvents(ctx, { format: 'jsonl' })) {
      chunks.push(chunk)
      await record({})
      await sealEvents(ctx)
    }
    expect(Math.max(...chunks.map(({ length }) => length))).toBeLessThan(5_500_000)
    expect(await verify(chunks.join(''))).toMatchObject({ ok: true, events })
  })

  test.each([
    "UPDATE audit_events SET body = '{}'",
    "UPDATE audit_events SET agent_id = 'other'",
    "UPDATE audit_events SET hash = 'x'",
    "UPDATE audit_events SET text = '{}'",
    "UPDATE audit_events SET scopes = '{}'",
    "UPDATE receipts SET jws = 'x'",
    "UPDATE receipts SET shown = '{}'",
    "UPDATE signing_keys SET public_key = 'x'",
    ...['audit_events', 'audit_scopes', 'audit_checkpoints', 'receipts', 'signing_keys'].flatMap((table) => [
      `DELETE FROM ${table}`,
      `TRUNCATE ${table}`,
    ]),
  ])('is guarded by the database against %s', async (statement) => {
    await expect(ctx.db.$executeRawUnsafe(statement)).rejects.toThrow('append-only')
  })

  // Last, since it leaves this test's database damaged.
  test('says which stretch it checked, and finds rows that the database’s owner changed', async () => {
    const stretch = (after?: number) => admin.call(checkChain, { query: { after } })
    const first = await stretch(0)
    expect(first).toMatchObject({ ok: true, from: 1, unsealed_since: null })
    expect(first.to).toBeLessThan(first.sealed)
    expect(await stretch(first.to)).toMatchObject({ ok: true, from: first.to + 1, to: first.sealed })

    await sql(`ALTER TABLE audit_events DISABLE TRIGGER USER;
      UPDATE audit_events SET body = replace(body, '"v":', '"v":1') WHERE seq = 5`)
    expect(await stretch()).toMatchObject({ ok: true, from: expect.toSatisfy((from: number) => from > 5) })
    expect(await stretch(0)).toMatchObject({ ok: false, fault: { seq: 5 } })
    expect(await verify(await exported())).toMatchObject({ ok: false })

    await sql(`DELETE FROM audit_events WHERE seq = ${first.sealed}`)
    expect(await stretch()).toMatchObject({ ok: false, fault: { seq: first.sealed } })
    await record({})
    await sealEvents(ctx)
    expect(await stretch()).toMatchObject({ ok: false, sealed: first.sealed + 1, fault: { seq: first.sealed } })
  })
})
