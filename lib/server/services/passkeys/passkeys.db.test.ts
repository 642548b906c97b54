import { decodeJwt } from 'jose'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { checkPasskeys } from '../../../core/proof/passkey.ts'
import { startBeckon, type TestBeckon } from '../../testing/beckon.ts'
import { gateShell } from '../../testing/gate.ts'
import { Authenticator, TestBrowser } from '../../testing/passkeys.ts'
import { resetPasskeys } from '../people/passkey-codes.ts'
import { createResetLink } from '../people/passwords.ts'

let beckon: TestBeckon
beforeAll(async () => {
  beckon = await startBeckon()
})
afterAll(() => beckon.close())

const PHONE = 'https://beckon.example.com'
const NEEDED = { status: 403, body: { code: 'passkey_required' } }
const browserOf = (person, origin?, method?) => new TestBrowser(beckon.ctx, origin).signIn(person, method)

async function holder(role = 'member', { required = false } = {}) {
  const person = await beckon.addPerson(role, ['*'])
  const browser = await browserOf(person)
  const passkey = (await browser.addPasskey()).body
  if (required) expect((await browser.touch('PUT', '/passkeys/requirement', { required })).status).toBe(200)
  return { ...person, browser, passkey, agent: await beckon.addAgent({}, person) }
}

async function asked({ agent }, command = 'git push origin main', fields = {}) {
  const call = await gateShell(agent, command, fields)
  expect(call.decision).toBe('pending')
  return { call, path: `/requests/${call.request_id}/approve` }
}

async function receiptOf(id) {
  const { jws, shown } = (await beckon.admin.get(`/receipts/${id}`)).body
  return { claims: decodeJwt(jws), shown }
}
const receiptIn = ({ body }) => receiptOf(body.result.consent_receipt.id)
const signersOf = async ({ claims, shown }) =>
  (await checkPasskeys(claims, shown)).signers?.map(({ person }) => person.id)
const eventsOf = async ({ id }, type) => (await beckon.admin.get(`/audit?person_id=${id}&type=${type}`)).body.items

/** A copy of `value` for each of its leaves, with that leaf changed. */
function* edits(value, path = '') {
  if (value === null || typeof value !== 'object')
    yield [path, typeof value === 'number' ? value + 1 : typeof value === 'boolean' ? !value : `x${value ?? ''}`]
  else
    for (const key of Object.keys(value))
      for (const [at, leaf] of edits(value[key], `${path}/${key}`))
        yield [at, Object.assign(structuredClone(value), { [key]: leaf })]
}

describe('passkeys', () => {
  test('one signs in at its own host, once for each challenge, until it is removed', async () => {
    const person = await holder()
    const other = Object.assign(new TestBrowser(beckon.ctx), { key: person.browser.key })
    expect((await other.signInWithPasskey()).body.id).toBe(person.id)
    expect((await other.send('GET', '/people/me')).body.id).toBe(person.id)
    expect((await eventsOf(person, 'person.signed_in'))[0].data).toEqual({ method: 'passkey' })

    const credential = other.key.get((await other.send('POST', '/passkeys/sign-in/options')).body, other.origin)
    expect((await other.send('POST', '/passkeys/sign-in', { credential })).status).toBe(200)
    expect((await other.send('POST', '/passkeys/sign-in', { credential })).status).toBe(403)
    for (const origin of [PHONE, 'http://localhost:3000'])
      expect(
        await Object.assign(new TestBrowser(beckon.ctx, origin), { key: other.key }).signInWithPasskey(),
      ).toMatchObject(NEEDED)
    other.key.verifiesUser = false
    expect(await Object.assign(new TestBrowser(beckon.ctx), { key: other.key }).signInWithPasskey()).toMatchObject(
      NEEDED,
    )
    other.key.verifiesUser = true

    const path = `/passkeys/${person.passkey.id}`
    expect(await person.browser.send('DELETE', path)).toMatchObject(NEEDED)
    expect((await person.browser.touch('DELETE', path)).status).toBe(200)
    expect((await other.send('GET', '/people/me')).status).toBe(401)
    expect((await other.signInWithPasskey()).body.detail).toMatch(/removed/)
  })

  test('the first takes a fresh sign-in, and each further one a passkey or a code', async () => {
    const person = await beckon.addPerson('member')
    expect(await (await browserOf(person, PHONE, 'pairing')).addPasskey()).toMatchObject(NEEDED)
    const stale = await browserOf(person)
    beckon.advance(31 * 60_000)
    expect((await stale.addPasskey()).body.detail).toMatch(/sign out and in/)
    expect((await (await browserOf(person, 'http://127.0.0.1:4680')).addPasskey()).body.detail).toMatch(/IP address/)
    const [desk, rival] = [await browserOf(person), await browserOf(person)]
    const early = (await rival.send('POST', '/passkeys/options', {})).body
    expect((await desk.addPasskey()).status).toBe(201)
    expect(
      await rival.send('POST', '/passkeys', { name: 'Late', credential: rival.key.create(early, rival.origin) }),
    ).toMatchObject(NEEDED)
    expect(await rival.addPasskey()).toMatchObject(NEEDED)

    const options = (await desk.touch('POST', '/passkeys/options', {})).body
    const credential = new Authenticator().create(options, desk.origin)
    expect((await desk.send('POST', '/passkeys', { name: 'Spare', credential })).status).toBe(201)

    const phone = await browserOf(person, PHONE, 'pairing')
    expect((await phone.addPasskey()).body.detail).toMatch(/takes a code/)
    expect(await desk.send('POST', '/people/me/passkeys/code', {})).toMatchObject(NEEDED)
    const { code } = (await desk.touch('POST', '/people/me/passkeys/code', {})).body
    expect((await (await browserOf(beckon.admin, PHONE)).addPasskey(code)).status).toBe(422)
    expect((await phone.addPasskey(` ${code.toLowerCase().replaceAll('-', ' ')}\n`)).body.host).toBe(
      'beckon.example.com',
    )
    expect((await rival.addPasskey(code)).status).toBe(422)
    expect((await eventsOf(person, 'person.passkey_added')).map(({ data }) => data.by)).toEqual([
      'code',
      'passkey',
      'sign_in',
    ])
    expect((await beckon.admin.get(`/people/${person.id}/passkeys/public`)).body.passkeys).toHaveLength(3)

    expect((await phone.signInWithPasskey()).status).toBe(200)
    for (const { id } of (await desk.send('GET', '/phones')).body.items)
      await desk.send('POST', `/phones/${id}/revoke`, {})
    expect((await phone.send('GET', '/people/me')).status).toBe(401)
    expect((await beckon.admin.get(`/people/${person.id}/passkeys/public`)).body.passkeys).toHaveLength(2)
  })

  test('after a loss, an admin’s passkey or the operator gives a code, and the requirement stays', async () => {
    const [person, admin] = [await holder('member', { required: true }), await holder('admin')]
    const path = `/people/${person.id}/passkeys/code`
    expect(await admin.post(path, { lost: true })).toMatchObject(NEEDED)
    const ways = [
      async () => (await admin.browser.touch('POST', path, { lost: true })).body,
      () => resetPasskeys(beckon.ctx, person.email),
    ]
    for (const reset of ways) {
      const { code } = await reset()
      expect((await person.get('/people/me/passkeys')).body).toEqual({ items: [], required: true })
      const browser = await browserOf(person)
      expect(await browser.addPasskey()).toMatchObject(NEEDED)
      expect((await browser.addPasskey(code)).status).toBe(201)
    }
    expect(await eventsOf(person, 'person.passkey_offered')).toMatchObject([
      { actor: { type: 'system' }, data: { lost: true } },
      { actor: { id: admin.id }, data: { lost: true } },
    ])
    expect(await eventsOf(person, 'person.passkey_removed')).toHaveLength(2)
  })

  test('deactivation removes them', async () => {
    const person = await holder()
    for (const active of [false, true]) await beckon.admin.patch(`/people/${person.id}`, { active })
    expect(await person.browser.signInWithPasskey()).toMatchObject(NEEDED)
  })
})

describe('a signed approval', () => {
  test('covers every claim of its receipt, and no other receipt', async () => {
    const person = await holder()
    const { call, path } = await asked(person)
    const receipt = await receiptIn(await person.browser.touch('POST', path, { comment: 'Go' }))
    expect((await call.again()).decision).toBe('allow')
    expect((await checkPasskeys(receipt.claims)).signers).toMatchObject([{ fingerprint: person.passkey.fingerprint }])
    for (const [at, edited] of edits(receipt.claims)) expect((await checkPasskeys(edited)).problem, at).toBeDefined()

    const terms = { agent_id: person.agent.id, scopes: ['git.push'], lasts: 'standing' }
    const grant = async () => receiptOf((await person.browser.touch('POST', '/grants', terms)).body.receipt_id)
    const [one, twin] = [await grant(), await grant()]
    expect(await signersOf(twin)).toEqual([person.id])
    twin.claims.approvers = one.claims.approvers
    expect((await checkPasskeys(twin.claims)).problem).toMatch(/moved from another/)
  })

  test('a touch is good once, soon, and only for the call that asked', async () => {
    const [person, other] = [await holder(), await holder()]
    const { browser } = person
    const [{ call, path }, second] = [await asked(person), await asked(person, 'npm publish')]
    const answer = await browser.answer('POST', path, {})
    expect((await call.again()).decision).toBe('pending')
    expect(await browser.send('POST', second.path, {}, answer)).toMatchObject(NEEDED)
    expect(await browser.send('POST', path, { grant: { lasts: 'standing' } }, answer)).toMatchObject(NEEDED)
    expect(await other.browser.send('POST', path, {}, answer)).toMatchObject(NEEDED)
    expect((await browser.send('POST', path, {}, '{')).status).toBe(400)
    beckon.advance(5 * 60_000)
    expect(await browser.send('POST', path, {}, answer)).toMatchObject(NEEDED)
    const { options } = (await browser.send('POST', path, {}, 'high')).body.passkey
    expect(
      await browser.send('POST', path, {}, JSON.stringify(other.browser.key.get(options, browser.origin))),
    ).toMatchObject(NEEDED)

    const fresh = await browser.answer('POST', path, {})
    await person.patch(`/agents/${person.agent.id}`, { name: 'Renamed' })
    expect((await browser.send('POST', path, {}, fresh)).body.detail).toMatch(/changed while you were signing/)
    expect(await signersOf(await receiptIn(await browser.send('POST', path, {}, 'required')))).toEqual([])
  })

  test('one touch signs a batch', async () => {
    const person = await holder()
    const ids = []
    for (const command of ['npm install a', 'npm install b']) ids.push((await asked(person, command)).call.request_id)
    const { body } = await person.browser.touch('POST', '/requests/decide', { ids, decision: 'approve' }, 'all')
    expect(body).toEqual({ decided: ids, failed: [] })
    for (const id of ids)
      expect(await signersOf(await receiptIn(await person.get(`/requests/${id}`)))).toEqual([person.id])
  })

  test('two people each sign an edit, and the first is protected when only they sign', async () => {
    await beckon.admin.patch('/team', { two_person_scopes: ['release.publish'] })
    onTestFinished(() => beckon.admin.patch('/team', { two_person_scopes: [] }))
    const [first, second] = [await holder(), await holder()]
    const edit = { args: { command: 'npm publish --tag next' } }
    const both = await asked(first, 'npm publish')
    expect((await first.browser.touch('POST', both.path, edit)).body.status).toBe('pending')
    expect(await signersOf(await receiptIn(await second.browser.touch('POST', both.path, edit)))).toEqual([
      first.id,
      second.id,
    ])

    const one = await asked(first, 'npm publish --tag old')
    await first.browser.touch('POST', one.path, {})
    const { claims, shown } = await receiptIn(await second.post(one.path, {}))
    expect(await signersOf({ claims, shown })).toEqual([first.id])
    const longer = { ...claims.limits, expires_at: '2999-01-01T00:00:00Z' }
    const changes = [{ scopes: ['git.push'] }, { request_id: 'x' }, { action_digest: 'x' }, { limits: longer }]
    for (const change of [...changes, { pushes: [{ ref: 'main' }] }, { approvers: claims.approvers.slice(0, 1) }])
      expect(await signersOf({ claims: { ...claims, ...change }, shown })).toBeUndefined()
    expect(await signersOf({ claims, shown: { ...shown, action: {} } })).toBeUndefined()

    const unsigned = await asked(first, 'npm publish --tag early')
    await first.post(unsigned.path, {})
    await first.browser.touch('PUT', '/passkeys/requirement', { required: true })
    expect((await second.post(unsigned.path, {})).body).toMatchObject({
      status: 'pending',
      approvals: [{ person: { id: second.id } }],
    })
  })
})

describe('where a passkey is required', () => {
  test('a token or a cookie alone does nothing that amounts to approving high risk, and a touch does each', async () => {
    const admin = await holder('admin', { required: true })
    const colleague = await beckon.addPerson('member')
    const rule = (await beckon.admin.post('/tool-rules', { tool: 'deploy', risk_level: 'high' })).body
    const push = await asked(admin)
    const install = async (name) => (await asked(admin, `npm install ${name}`)).path
    const terms = { agent_id: admin.agent.id, lasts: 'standing' }
    await admin.patch(`/agents/${admin.agent.id}`, { level: 'manual' })
    expect((await admin.get(`/requests/${push.call.request_id}`)).body.passkey_required).toBe(true)
    expect((await admin.post(push.path, {})).body.detail).toContain(push.call.request_url)
    const changes = [
      ['POST', push.path, {}],
      ['POST', await install('a'), { args: { command: 'npm publish' } }],
      ['POST', await install('b'), { grant: { lasts: 'session', scopes: ['package.install', 'infra.change'] } }],
      ['POST', '/grants', { ...terms, scopes: ['git.push'] }],
      ['POST', '/grants', { ...terms, scopes: ['tool.call:deploy'] }],
      ['PATCH', `/agents/${admin.agent.id}`, { level: 'auto' }],
      ['POST', '/tool-rules', { tool: 'wipe', risk_level: 'none' }],
      ['PUT', `/tool-rules/${rule.id}`, { tool: 'deploy', risk_level: 'low' }],
      ['DELETE', `/tool-rules/${rule.id}`],
      ['PATCH', '/team', { trusted_servers: ['any'] }],
      ['PATCH', '/policy', { tool_rules: [{ tool: 'wipe', risk_level: 'low' }] }],
      ['POST', '/invitations', { authority: ['*'] }],
      ['PUT', `/people/${colleague.id}/profile`, { authority: ['git.push'] }],
      ['PATCH', `/people/${colleague.id}`, { role: 'admin' }],
      ['PUT', '/people/me/away', { until: new Date(Date.now() + 86_400_000).toISOString(), stand_in_id: colleague.id }],
      ['PUT', '/passkeys/requirement', { required: false }],
    ]
    for (const [method, path, body] of changes) {
      for (const caller of [admin, admin.browser])
        expect(await caller.send(method, path, body), path).toMatchObject(NEEDED)
      expect(await admin.browser.send(method, path, body, 'required'), path).toMatchObject(NEEDED)
      expect((await admin.browser.touch(method, path, body)).status, path).toBeLessThan(300)
    }
  })

  test('lesser approvals, denials and tightening need none, and a new password lifts nothing', async () => {
    const admin = await holder('admin', { required: true })
    expect((await admin.post((await asked(admin, 'npm install a')).path, {})).body.status).toBe('approved')
    expect((await admin.post((await asked(admin)).path.replace('approve', 'deny'), {})).body.status).toBe('denied')
    expect((await admin.post('/tool-rules', { tool: 'never', forbid: true })).status).toBe(201)
    expect((await admin.browser.send('DELETE', `/passkeys/${admin.passkey.id}`)).status).toBe(409)
    const token = new URL(await createResetLink(beckon.ctx, admin.email)).searchParams.get('token')
    expect((await beckon.nobody.post('/password/reset', { token, password: 'a brand new passphrase' })).status).toBe(
      200,
    )
    const browser = await browserOf(admin)
    expect(await browser.addPasskey()).toMatchObject(NEEDED)
    expect(await browser.send('POST', (await asked(admin)).path, {})).toMatchObject(NEEDED)
  })

  test('an unsigned grant, a level and silence let no high risk through', async () => {
    const person = await holder('admin')
    const { agent } = person
    const scopes = ['git.commit', 'git.push', 'sandbox.port:5432', 'tool.call:pay']
    const grant = (await person.post('/grants', { agent_id: agent.id, lasts: 'standing', scopes })).body
    const approved = await asked(person, 'npm publish')
    await person.post(approved.path, {})
    await person.browser.touch('PUT', '/passkeys/requirement', { required: true })
    const decisionOn = async (command, fields?) => (await gateShell(agent, command, fields)).decision
    expect((await approved.call.again()).decision).not.toBe('allow')
    expect(await decisionOn('git commit -m a')).toBe('allow')
    expect(await decisionOn('', { tool: 'pay', args: {} })).toBe('allow')
    expect(await decisionOn('', { tool: 'pay', args: {}, risk_level: 'high' })).toBe('pending')
    expect((await person.get(`/grants/${grant.id}`)).body.exceptions[0]).toMatch(/git.push.*without a passkey/)
    expect((await agent.get('/context')).body.grants.flatMap(({ scopes }) => scopes)).toEqual([
      'git.commit',
      'tool.call:pay',
    ])

    await person.patch(`/agents/${agent.id}`, {
      level: 'auto',
      policy: { on_timeout: 'by_urgency', min_wait_seconds: 0 },
    })
    const { call } = await asked(person)
    expect((await person.get(`/requests/${call.request_id}`)).body.on_timeout).toBe('expire')
    await person.browser.touch('POST', '/grants', { agent_id: agent.id, lasts: 'standing', scopes: ['git.push'] })
    expect(await decisionOn('git commit -m b && git push origin main')).toBe('allow')
  })

  test('a stand-in needs a passkey of their own, which their cookie cannot add', async () => {
    const [person, standIn] = [await holder('admin', { required: true }), await beckon.addPerson('member')]
    const until = new Date(Date.now() + 86_400_000).toISOString()
    await person.browser.touch('PUT', '/people/me/away', { until, stand_in_id: standIn.id })
    const [{ call, path }, browser] = [await asked(person), await browserOf(standIn)]
    expect(await standIn.post(path, {})).toMatchObject(NEEDED)
    expect(await browser.addPasskey()).toMatchObject(NEEDED)
    await browser.addPasskey((await person.browser.touch('POST', `/people/${standIn.id}/passkeys/code`, {})).body.code)
    expect(await signersOf(await receiptIn(await browser.touch('POST', path, {})))).toEqual([standIn.id])
    expect((await call.again()).decision).toBe('allow')
  })

  test('the team’s requirement binds everyone, and only an admin’s passkey starts or lifts it', async () => {
    const [admin, member] = [await holder('admin'), await beckon.addPerson('member', ['*'])]
    await member.post('/grants', { agent_id: admin.agent.id, lasts: 'standing', scopes: ['git.push'] })
    expect(await beckon.admin.patch('/team', { passkey_required: true })).toMatchObject(NEEDED)
    await admin.browser.touch('PATCH', '/team', { passkey_required: true })
    const [{ path }, browser] = [await asked(admin), await browserOf(member)]
    expect(await member.post(path, {})).toMatchObject(NEEDED)
    expect((await browser.send('POST', path, {}, 'high')).body.detail).toMatch(/you have none for localhost/)
    expect(await browser.addPasskey()).toMatchObject(NEEDED)
    expect(await admin.patch('/team', { passkey_required: false })).toMatchObject(NEEDED)
    await admin.browser.touch('PATCH', '/team', { passkey_required: false })
    expect((await gateShell(admin.agent, 'git push origin next')).decision).toBe('allow')
  })
})
