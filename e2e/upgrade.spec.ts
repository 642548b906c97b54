import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { logIn } from '../lib/contract/accounts.ts'
import { testClient } from '../lib/server/testing/http.ts'
import { ANSWER, push } from './fixtures/history.ts'
import { expect, runCli, scratchDir, test } from './fixtures/index.ts'
import { KEPT_HOMES, readLists, unpack } from './fixtures/kept-homes.ts'
import { expectVerified } from './fixtures/proof.ts'
import { ADMIN_EMAIL, PASSWORD } from './fixtures/team.ts'

for (const archive of readdirSync(KEPT_HOMES)) {
  test(`all that release ${archive.replace('.tar.br', '')} stored opens whole`, async ({ newServer }) => {
    const folder = unpack(join(KEPT_HOMES, archive))
    const kept = (name: string) => readFileSync(join(folder, name), 'utf8')
    const home = join(folder, 'home')
    const secrets = JSON.parse(kept('secrets.json'))
    const server = await newServer({ postgres: null, template: false, env: { BECKON_DATA_DIR: join(home, 'data') } })
    await server.start()
    const admin = testClient(server.url, JSON.parse(kept('home/credentials.json')).token)

    await test.step('every row is there', async () => {
      const lists = JSON.parse(kept('lists.json'))
      // A read had no scope, so whoever could approve one then holds the scope that it has now.
      for (const { authority, role } of lists.people)
        if (role !== 'auditor' && !authority.includes('*')) authority.push('secret.read')
      expect(await readLists(admin)).toMatchObject(lists)
      for (const { id, status, expires_at, result } of JSON.parse(kept('requests.json'))) {
        const now = (await admin.get(`/requests/${id}`)).body
        // Its session has been idle since the release, and what it waited to do ends with it.
        if (status === 'pending' && now.result?.comment === 'Its session ended.') continue
        expect(now.status).toBe(status === 'pending' && new Date(expires_at) < new Date() ? 'expired' : status)
        if (!result) continue
        const { approved, value, args, edited, comment } = result
        expect(now.result).toMatchObject({ approved, value, args, edited, comment })
      }
    })

    await test.step('its proofs verify, and the chain goes on from the same bytes', async () => {
      for (const proof of ['audit.jsonl', 'receipt.jws']) {
        expect((await runCli(['verify', proof, '--jwks', 'jwks.json'], { cwd: folder })).code).toBe(0)
        await expectVerified(server.url, kept(proof))
      }
      for (const { jws } of (await admin.get('/receipts')).body.items) await expectVerified(server.url, jws)
      await testClient(server.url).call(logIn, { body: { email: ADMIN_EMAIL, password: PASSWORD } })
      const trail = (await admin.get('/audit/export')).body
      await expectVerified(server.url, trail)
      const events = (text: string) => text.split('\n').filter((line) => line.startsWith('{"kind":"event"'))
      const before = events(kept('audit.jsonl'))
      expect(before.length).toBeGreaterThan(40)
      expect(events(trail).slice(0, before.length)).toEqual(before)
    })

    await test.step('keys, grants, rules and memory act as they did', async () => {
      const agent = testClient(server.url, secrets.key)
      const decide = async (call: object) => (await agent.post('/gate', call)).body.decision
      expect((await testClient(server.url, secrets.revokedKey).get('/context')).status).toBe(401)
      expect(await decide(push('pushed'))).toBe('deny')
      expect(await decide(push('last use'))).toBe('allow')
      expect(await decide(push('one too many'))).toBe('pending')
      expect(await decide({ call_id: 'again', tool: 'drop_database', args: {} })).toBe('deny')
      const question = { dimension: 'information', question: 'Where?', schema: { type: 'object' }, topic: 'region' }
      expect((await agent.post('/requests', question)).body.result.value).toEqual(ANSWER)
    })

    await test.step('the saved sign-in and the connected project work', async () => {
      const cwd = scratchDir()
      for (const name of ['credentials.json', 'projects.json'])
        writeFileSync(
          join(home, name),
          kept(`home/${name}`).replace(secrets.url, server.url).replace(secrets.project, cwd),
        )
      const options = { cwd, env: { BECKON_HOME: home, HOME: scratchDir() } }
      expect((await runCli(['inbox', 'list'], options)).stdout).toContain('git push')
      const call = { session_id: 'new', cwd, tool_name: 'Bash', tool_input: { command: 'ls' }, tool_use_id: 'use-2' }
      const input = JSON.stringify({ hook_event_name: 'PreToolUse', ...call })
      const { code, stdout } = await runCli(['hook', 'claude-code'], { ...options, input })
      expect(code).toBe(0)
      expect(stdout).not.toContain('deny')
      expect(JSON.stringify((await admin.get('/sessions')).body.items)).toContain('new"')
    })

    await test.step('its receipts are found and proved, and an erasure says what its events keep', async () => {
      const { id, request_id } = (await admin.get('/receipts?q=terraform')).body.items[0]
      await expectVerified(server.url, JSON.stringify((await admin.get(`/receipts/${id}/proof`)).body))
      expect((await admin.post(`/requests/${request_id}/erase`)).body.sealed_whole).toBeGreaterThan(1)
      await expectVerified(server.url, (await admin.get('/audit/export')).body)
    })
  })
}
