import { execFileSync, spawn } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { createRemoteJWKSet, jwtVerify } from 'jose'
import { cleanEnv, expect, runCli, scratchDir, test } from './fixtures/index.ts'

/** For each line that it reads, it commits and pushes through the built client. */
const SCRIPT = `
import { execSync } from 'node:child_process'
import { createInterface } from 'node:readline'
import { guard, NotAllowedError } from ${JSON.stringify(new URL('../dist/lib/client/index.js', import.meta.url))}

const shell = guard(({ command }) => execSync(command, { stdio: 'ignore' }), {
  name: 'shell',
  session: 'release',
  cwd: process.cwd(),
  onPending: () => console.log('waiting'),
})
for await (const message of createInterface({ input: process.stdin })) {
  try {
    await shell({ command: 'git commit --allow-empty -m ' + message })
    await shell({ command: 'git push origin main' })
    console.log('pushed')
  } catch (error) {
    console.log(error instanceof NotAllowedError ? 'refused' : error)
  }
}`

function scratchRepository() {
  const [remote, work] = [scratchDir(), scratchDir()]
  const config = join(scratchDir(), 'gitconfig')
  writeFileSync(config, '[user]\nname = Agent\nemail = agent@example.com\n')
  const env = { GIT_CONFIG_GLOBAL: config, GIT_CONFIG_NOSYSTEM: '1' }
  const git = (cwd: string, ...args: string[]) =>
    execFileSync('git', args, { cwd, env: cleanEnv(env), encoding: 'utf8' })
  git(remote, 'init', '--bare', '--initial-branch=main')
  git(work, 'init', '--initial-branch=main')
  git(work, 'remote', 'add', 'origin', remote)
  const log = (cwd: string) => git(cwd, 'log', '--all', '--reverse', '--format=%s').split('\n').filter(Boolean)
  return { work, env, committed: () => log(work), pushed: () => log(remote) }
}

test('a guarded push waits for approval, runs unasked for the session, and asks again once revoked', async ({
  page,
  server,
  admin,
  addAgent,
}) => {
  const agent = await addAgent({ name: 'Release script', level: 'auto' })
  const { work, env, committed, pushed } = scratchRepository()
  const script = spawn(process.execPath, ['--input-type=module', '--eval', SCRIPT], {
    cwd: work,
    env: cleanEnv({ ...env, BECKON_URL: server.url, BECKON_KEY: agent.key }),
    stdio: ['pipe', 'pipe', 'inherit'],
  })
  const lines = createInterface({ input: script.stdout })[Symbol.asyncIterator]()
  const said = async () => (await lines.next()).value
  const requests = async () => (await agent.get('/requests')).body.items

  try {
    script.stdin.write('one\n')
    expect(await said()).toBe('waiting')
    expect([committed(), pushed()]).toEqual([['one'], []])

    await page.goto((await requests())[0].url)
    await expect(page.getByRole('figure', { name: 'The exact action' })).toContainText('git push origin main')
    await page.getByRole('radio', { name: 'This session' }).check()
    await page.getByRole('button', { name: 'Allow for this session' }).click()
    expect(await said()).toBe('pushed')

    script.stdin.write('two\n')
    expect(await said()).toBe('pushed')
    expect(pushed()).toEqual(['one', 'two'])
    expect(await requests()).toHaveLength(1)

    await page.goto(`/grants?agent_id=${agent.id}`)
    await page
      .getByRole('row', { name: /May push to origin\/main.*2 used/ })
      .getByRole('button', { name: 'Revoke' })
      .click()
    await expect(page.getByText('It holds no grants.')).toBeVisible()

    script.stdin.write('three\n')
    expect(await said()).toBe('waiting')
    await page.goto((await requests())[0].url)
    await page.getByRole('button', { name: 'Deny' }).click()
    expect(await said()).toBe('refused')
    expect([committed(), pushed()]).toEqual([
      ['one', 'two', 'three'],
      ['one', 'two'],
    ])
  } finally {
    script.kill()
  }

  const { id, jws } = (await requests())[1].result.consent_receipt
  const { payload } = await jwtVerify(jws, createRemoteJWKSet(new URL('/.well-known/jwks.json', server.url)))
  expect(payload).toMatchObject({
    sub: admin.id,
    agent: { id: agent.id },
    session: 'release',
    scopes: ['git.push:origin/main'],
  })

  await page.goto(`/receipts/${id}`)
  await expect(page.getByRole('row', { name: /git push origin main.*Succeeded/ })).toHaveCount(2)
  const folder = scratchDir()
  for (const name of ['Proof', 'Public keys']) {
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('link', { name, exact: true }).click(),
    ])
    await download.saveAs(join(folder, download.suggestedFilename()))
  }
  expect(await runCli(['verify', 'proof.json', '--jwks', 'jwks.json'], { cwd: folder })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`OK: this proof of receipt ${id}`),
  })
})
