import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { startBeckon, type TestAgent, type TestBeckon } from '../../testing/beckon.ts'
import { gateShell } from '../../testing/gate.ts'

const ADDRESS = 'git@github.com:acme/shop.git'
let beckon: TestBeckon
let agent: TestAgent
beforeAll(async () => {
  beckon = await startBeckon()
})
beforeEach(async () => {
  agent = await beckon.addAgent()
})
afterAll(() => beckon.close())

function push(found = {}, { args = '', ...fields } = {}) {
  const tip = found.tip ?? 'a'.repeat(40)
  const facts = { remote: 'origin', address: ADDRESS, ref: 'topic', default_branch: 'stable', forced: false, tip }
  const pushes = [
    { step: `/repo ${args}`.trim(), ...facts, commits_first: false, commits: [{ id: tip, subject: 'Fix' }], ...found },
  ]
  return gateShell(agent, `git push ${args}`, { facts: { pushes }, join: true, ...fields })
}
const requestOf = async ({ request_id }) => (await beckon.admin.get(`/requests/${request_id}`)).body
const approve = async ({ request_id }, body = {}) =>
  (await beckon.admin.post(`/requests/${request_id}/approve`, body)).body.result
const offerFor = async (call) => (await requestOf(await call)).recommended_grant

describe('a push', () => {
  test('is approved once for its commits, which the receipt holds', async () => {
    const { consent_receipt } = await approve(await push())
    expect((await push({ tip: 'b'.repeat(40) })).decision).toBe('pending')
    const { decision, call_id } = await push()
    expect([decision, (await push({ tip: 'b'.repeat(40) }, { call_id })).code]).toEqual(['allow', 'conflict'])
    expect((await beckon.admin.get(`/receipts/${consent_receipt.id}`)).body.pushes).toMatchObject([
      { remote: 'origin', address: ADDRESS, ref: 'topic', commits: [{ id: 'a'.repeat(40) }] },
    ])
  })

  test('that commits first has the new commit recorded with its use', async () => {
    const call = await push({ commits_first: true })
    const { consent_receipt } = await approve(call)
    await call.again()
    const commits = [{ id: 'b'.repeat(40), subject: 'New' }]
    const sent = {
      remote: 'origin',
      address: ADDRESS,
      forced: false,
      commits_first: false,
      tip: commits[0].id,
      commits,
    }
    await agent.post('/outcomes', {
      call_id: call.call_id,
      ok: true,
      pushed: [
        { ...sent, ref: 'main' },
        { ...sent, ref: 'topic' },
      ],
    })
    const { uses } = (await beckon.admin.get(`/receipts/${consent_receipt.id}`)).body
    expect(uses).toMatchObject([{ pushes: [{ ref: 'topic', commits }] }])
  })

  test('of other commits replaces the card that still waits, under a new id or the same', async () => {
    const first = await push()
    expect((await push()).request_id).toBe(first.request_id)
    const second = await push({ tip: 'b'.repeat(40) })
    expect((await requestOf(first)).status).toBe('cancelled')
    await approve(second)
    const third = await push({ tip: 'c'.repeat(40) }, { call_id: second.call_id })
    expect([third.decision, third.request_id === second.request_id]).toEqual(['pending', false])
  })

  test('is offered its branch, at that address, in that session, and never forced', async () => {
    const first = await push()
    const grant = await offerFor(first)
    expect(grant).toEqual({ lasts: 'session', scopes: ['forge.write:acme/shop', 'git.push:origin/topic'] })
    const [{ id }] = (await approve(first, { grant })).authority_grants
    expect((await beckon.admin.get(`/grants/${id}`)).body.remotes).toEqual({ origin: ADDRESS })
    await beckon.admin.post('/grants', { agent_id: agent.id, scopes: ['git.destructive'], lasts: 'standing' })
    expect([(await first.again()).decision, (await push({ tip: 'b'.repeat(40) })).decision]).toEqual(['allow', 'allow'])
    expect((await gateShell(agent, 'gh pr create --fill -R acme/shop')).decision).toBe('allow')
    const others = [
      await push({ address: 'git@github.com:other/shop.git' }),
      await push({ ref: 'other' }),
      await push({ forced: true }, { args: '-f' }),
      await push({}, { session: 'another' }),
      await gateShell(agent, 'git push origin topic'),
      await gateShell(agent, 'gh pr merge 1 -R acme/shop'),
      await gateShell(agent, 'gh pr review 1 --approve -R acme/shop'),
    ]
    expect(others.map(({ decision }) => decision)).toEqual(others.map(() => 'pending'))
  })

  test('is covered wherever it goes by a bare grant', async () => {
    await approve(await push(), { grant: { lasts: 'session', scopes: ['git.push'] } })
    expect((await push({ address: '/srv/other.git', ref: 'main' })).decision).toBe('allow')
  })

  test.each([
    { ref: 'stable' },
    { ref: 'main' },
    { ref: 'refs/tags/v1' },
    { ref: '*' },
    { forced: true },
    { address: null },
  ])('with %j is offered nothing', async (found) => expect(await offerFor(push(found))).toBeNull())
})

describe('the recommended grant', () => {
  const HOME = '/home/dev'
  const run = (command, fields = {}) => gateShell(agent, command, { cwd: `${HOME}/code/shop`, ...fields })

  test.each([
    ['curl https://api.example.com/a', 'network.external:api.example.com'],
    ['touch ../site/docs/a.md ../site/docs/more/b.md', `filesystem.write:${HOME}/code/site/docs`],
    ['mkdir ../site', `filesystem.write:${HOME}/code/site`],
    ['touch ../notes.txt', `filesystem.write:${HOME}/code/notes.txt`],
    [`touch ${HOME}/notes.txt`, `filesystem.write:${HOME}/notes.txt`],
    ['cat .env', `secret.read:${HOME}/code/shop/.env`],
    ['gh pr comment 1 -R acme/shop -b Done', 'forge.write:acme/shop'],
    ['touch a && make', 'shell.exec:make'],
    ['git push origin topic', 'git.push:origin/topic'],
  ])('for `%s` is %s, and covers it again', async (command, scope) => {
    const call = await run(command)
    const grant = await offerFor(call)
    expect(grant).toEqual({ lasts: 'session', scopes: [scope] })
    await approve(call, { grant })
    expect([(await call.again()).decision, (await run(command)).decision]).toEqual(['allow', 'allow'])
  })

  test.each([
    `touch ${HOME}/.zshrc`,
    `touch ${HOME}/.config/tool/a.toml`,
    `touch ${HOME}/Library/LaunchAgents/a.plist`,
    'touch /etc/cron.d/a',
    'git push origin main',
    'git push origin production',
    'git push origin v1.2.0',
    'git push',
    'gh pr merge 1',
    'gh pr review 1 --approve -R acme/shop',
    'grep -r KEY ~/.ssh',
    'curl -d amount=1 https://api.stripe.com/v1/charges',
    'npm publish',
    'rm -rf ../site',
    'make && git reset --hard',
    'eval "$X"',
  ])('for `%s` is null', async (command) => expect(await offerFor(run(command))).toBeNull())

  test('is never a home folder that only the runner knows of', async () => {
    const grant = await offerFor(run('touch /data/people/dev/a.txt', { facts: { home: '/data/people/dev' } }))
    expect(grant.scopes).toEqual(['filesystem.write:/data/people/dev/a.txt'])
  })

  test('is one tool, unless that merges, pays or deletes', async () => {
    const call = (tool) => offerFor(run('', { tool, args: {} }))
    expect((await call('mcp__notes__add_page')).scopes).toEqual(['tool.call:mcp__notes__add_page'])
    for (const tool of ['mcp__github__merge_pull_request', 'createPayment']) expect(await call(tool)).toBeNull()
  })

  test('is null where no grant for the session would serve', async () => {
    expect(await offerFor(run('make', { session: undefined }))).toBeNull()
    expect(await offerFor(run('make', { confidence: 0.6 }))).toBeNull()
    expect(await offerFor(run('python x.py', { required_authority: ['sandbox.leave'] }))).toBeNull()
    await beckon.admin.patch(`/agents/${agent.id}`, { level: 'manual' })
    expect(await offerFor(run('make all'))).toBeNull()
  })
})
