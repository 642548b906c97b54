import { createLocalJWKSet } from 'jose'
import { afterAll, expect, test } from 'vitest'
import { JWKS_PATH } from '../../../contract/keys.ts'
import { bestFirst, commitsMatching } from '../../../core/proof/commit-receipts.ts'
import { sign } from '../../../core/proof/signature.ts'
import { verifyLines } from '../../../core/proof/verify.ts'
import { pinSchema } from '../../../core/proof/verify-consent.ts'
import { describeConsent } from '../../../core/wording/proof-words.ts'
import { startBeckon } from '../../testing/beckon.ts'
import { gateShell } from '../../testing/gate.ts'
import { TestBrowser } from '../../testing/passkeys.ts'
import { currentKey } from '../signing-keys.ts'

const beckon = await startBeckon()
afterAll(() => beckon.close())
const { admin } = beckon

const verify = async (file, pins = []) =>
  verifyLines(
    (typeof file === 'string' ? file : JSON.stringify(file, null, 2)).split('\n'),
    createLocalJWKSet(await (await fetch(beckon.url + JWKS_PATH)).json()),
    pins,
  )
const items = async (path, who = admin) => (await who.get(path)).body.items
const ids = async (path, who = admin) => (await items(path, who)).map(({ id }) => id)
const proofOf = async (id) => (await admin.get(`/receipts/${id}/proof`)).body
const approve = async ({ request_id }, body = {}) =>
  (await admin.post(`/requests/${request_id}/approve`, body)).body.result.consent_receipt.id

const hash = (start) => start.padEnd(40, '0')
const pushOf = (ref, start) => ({
  ...{ remote: 'origin', address: 'git@example.com:shop.git', ref, default_branch: 'main' },
  ...{ forced: false, commits_first: false, tip: hash(start), commit_count: 1 },
  commits: [{ id: hash(start), subject: `Mend ${start}` }],
})
const push = (agent, ref, start) =>
  gateShell(agent, `git push origin ${ref}`, {
    facts: { pushes: [{ step: `/repo origin ${ref}`, ...pushOf(ref, start) }] },
  })

test('a proof says who allowed which commits to which branch, has nothing else, and fails after any edit', async () => {
  const [agent, stranger] = [await beckon.addAgent({ name: 'Builder' }), await beckon.addAgent()]
  const other = await gateShell(agent, 'npm publish --tag unrelated')
  const call = await push(agent, 'main', 'abc123')
  const id = await approve(call, { comment: 'Ship it' })
  await call.again()
  await call.report(true)
  const proof = await proofOf(id)
  expect(JSON.stringify(proof)).not.toMatch(new RegExp(`unrelated|${other.request_id}`))
  expect((await stranger.get(`/receipts/${id}/proof`)).status).toBe(404)

  const words = describeConsent(await verify(`\uFEFF${JSON.stringify(proof, null, 2).replaceAll('\n', '\r\n')}`)).join(
    '\n',
  )
  for (const part of [
    `${admin.name} allowed Builder, in the session run, at ${proof.receipt.decided_at}`,
    `To push 1 commit to the branch main on origin (git@example.com:shop.git):\n    ${hash('abc123')} Mend abc123`,
    'Note: Ship it',
    'no passkey signed it',
    'Run git push origin main. It succeeded.',
  ])
    expect(words).toContain(part)

  for (const edited of [
    { ...proof, uses: [] },
    { ...proof, uses: [{ ...proof.uses[0], outcome: 'failed' }] },
    { ...proof, shown: null },
    { ...proof, receipt: { ...proof.receipt, scopes: ['*'] } },
    { ...proof, jws: proof.receipt.jws },
    { ...proof, kind: undefined },
    JSON.stringify(proof).replace('{', '{"use_count":9,'),
  ])
    expect(await verify(edited)).toMatchObject({ ok: false, kind: 'proof' })
  const pin = { person: { id: admin.id, name: admin.name }, passkeys: [{ public_key: 'key' }] }
  expect(await verify(proof, [pin])).toMatchObject({ ok: false, problem: expect.stringContaining('no passkey') })
})

test('a commit leads to its receipts, also under a lasting grant or when the call itself made it', async () => {
  const agent = await beckon.addAgent()
  const first = await push(agent, 'topic', 'd1')
  const session = await approve(first, { grant: { lasts: 'session' } })
  await first.again()
  await (await push(agent, 'topic', 'dead01')).report(true)
  const toMain = await push(agent, 'main', 'dead01')
  const once = await approve(toMain)
  await toMain.again()
  await toMain.report(true)

  const terms = { agent_id: agent.id, scopes: ['git.push', 'git.commit'], lasts: 'standing', ttl_seconds: 3600 }
  const standing = (await admin.post('/grants', terms)).body.receipt_id
  await gateShell(agent, 'git commit -m "Revert dead01"')
  const facts = { pushes: [{ step: '/repo origin next', ...pushOf('next', 'e1'), commits_first: true }] }
  const { call_id } = await gateShell(agent, 'git commit -m x && git push origin next', { facts })
  await agent.post('/outcomes', { call_id, ok: true, pushed: [pushOf('next', 'dead02')] })

  expect(await ids('/receipts?commit=DEAD01')).toEqual([once, session])
  expect(await ids('/receipts?q=dead01')).toEqual([standing, once, session])
  expect(await ids(`/receipts?commit=${hash('dead02')}`)).toEqual([standing])
  const proofs = await Promise.all([standing, session, once].map(proofOf))
  expect(bestFirst(proofs, 'dead01').map(({ receipt }) => receipt.id)).toEqual([once, session, standing])
  expect(commitsMatching(proofs, 'dead')).toEqual([hash('dead02'), hash('dead01')])
  expect((await admin.get('/receipts?commit=main')).status).toBe(422)
})

test('a search takes words as text, in any case, with other filters and pages, and only in what the caller may see', async () => {
  const [agent, other] = [await beckon.addAgent(), await beckon.addAgent()]
  const id = await approve(await gateShell(agent, 'API_TOKEN=swordfish git push origin feature/größe_100%'), {
    comment: 'Für ÖZGE',
  })
  for (const who of [agent, other, other]) await gateShell(who, 'cat größe_100%.txt')
  const search = (q, rest = '', list = 'audit', who = admin) => ids(`/${list}?q=${encodeURIComponent(q)}${rest}`, who)

  for (const q of ['özge', 'GRÖßE_100%', ' push  feature/ ']) {
    expect(await search(q, '', 'receipts', agent)).toEqual([id])
    expect(await search(q, '', 'receipts', other)).toEqual([])
    expect(await search(q, '&type=request.settled')).toHaveLength(1)
  }
  for (const q of ['swordfish', 'gr_ße', 'größe%txt', 'özge absent', '\\']) expect(await search(q)).toEqual([])
  const all = await search('größe_100%.txt')
  expect([all.length, await search('größe', `&agent_id=${other.id}`)]).toEqual([3, all.slice(0, 2)])
  expect(await search('100%.txt', '&session=run&order=oldest')).toEqual(all.toReversed())
  const { next_cursor } = (await admin.get('/audit?q=100%25.txt&limit=2')).body
  expect(await search('100%.txt', `&cursor=${next_cursor}`)).toEqual(all.slice(2))
  expect(await search('özge', `&person_id=${admin.id}`)).toHaveLength(1)
  expect((await admin.get('/audit/export?format=csv&q=özge')).body.trim().split('\r\n')).toHaveLength(2)
})

test('with a person’s key pinned, not even the server’s key forges their consent', async () => {
  const [dana, mallory] = [await beckon.addPerson('member', ['*']), await beckon.addPerson('member', ['*'])]
  const agent = await beckon.addAgent()
  async function signedBy(person, ...starts) {
    const browser = await new TestBrowser(beckon.ctx).signIn(person)
    await browser.addPasskey()
    const proofs = []
    for (const start of starts) {
      const { body } = await browser.touch(
        'POST',
        `/requests/${(await push(agent, 'main', start)).request_id}/approve`,
        {},
      )
      proofs.push(await proofOf(body.result.consent_receipt.id))
    }
    return { proofs, pin: pinSchema.parse((await admin.get(`/people/${person.id}/passkeys/public`)).body) }
  }
  const { proofs, pin } = await signedBy(dana, 'f1', 'f2')
  const theirs = await signedBy(mallory, 'f3')
  const said = async (file, pins) => {
    const verdict = await verify(file, pins)
    return verdict.ok ? describeConsent(verdict).join('\n') : `FAILED: ${verdict.problem}`
  }
  expect(await said(proofs[0], [])).toMatch(/own passkey signed it \(key .*server’s word/)
  expect(await said(proofs[0], [pin])).toContain(`own passkey signed it, with the key that you pinned for ${dana.name}`)

  const [{ jws, ...claims }, other] = proofs.map(({ receipt }) => receipt)
  const forged = async (change) =>
    sign('receipt', { ...claims, ...change }, await currentKey(beckon.ctx.db, new Date()))
  const unsigned = await forged({ approvers: [{ ...claims.approvers[0], passkey: undefined }] })
  expect(await said(await forged({ pushes: other.pushes }), [])).toMatch(/^FAILED.*another decision/)
  expect(await said(await forged({ approvers: other.approvers }), [])).toMatch(/^FAILED.*another decision/)
  expect(await said(unsigned, [])).toContain('no passkey signed it')
  expect(await said(unsigned, [pin])).toMatch(/^FAILED.*no passkey/)
  expect(await said(theirs.proofs[0], [pin])).toMatch(/^FAILED.*nobody whose key you pinned/)
  expect(await said(proofs[0], [{ ...pin, passkeys: theirs.pin.passkeys }])).toMatch(/^FAILED.*not one that you pinned/)

  await admin.post(`/requests/${claims.request_id}/erase`)
  expect(await said(await proofOf(claims.id), [pin])).toMatch(/key that you pinned.*has been erased/s)
})
