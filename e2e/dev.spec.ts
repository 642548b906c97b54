import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { get } from 'node:http'
import { join } from 'node:path'
import { collectProblems } from './fixtures/browser.ts'
import { cleanEnv, expect, scratchDir, test } from './fixtures/index.ts'
import { freePort } from './fixtures/programs.ts'

const SOURCES = ['app', 'components', 'e2e/fixtures/programs.ts', 'lib', 'prisma', 'public', 'scripts']
const SLOW = { timeout: 120_000 }

test('npm run dev shows an edited component in the open page, and restarts for edited server code', async ({
  browser,
}, testInfo) => {
  test.slow()
  const checkout = testInfo.outputPath('checkout')
  const configs = readdirSync('.').filter((name) => /\.(json|mjs|ts)$/.test(name))
  for (const path of [...SOURCES, ...configs]) cpSync(path, join(checkout, path), { recursive: true })
  // Hard links, since Next follows no symbolic link out of a project.
  execFileSync('cp', ['-al', 'node_modules', checkout])
  const edit = (path, from, to) =>
    writeFileSync(join(checkout, path), readFileSync(join(checkout, path), 'utf8').replace(from, to))

  const real = scratchDir()
  const url = `http://localhost:${await freePort()}`
  const env = cleanEnv({ BECKON_HOME: real, BECKON_DATA_DIR: real, DATABASE_URL: 'never used' })
  const dev = spawn('npm', ['run', 'dev', '--', '--port', new URL(url).port], { cwd: checkout, env, detached: true })
  const closed = once(dev, 'close')
  let output = ''
  for (const stream of [dev.stdout, dev.stderr]) stream.on('data', (text) => (output += text))
  const page = await browser.newPage()
  try {
    await expect.poll(() => output, SLOW).toContain(`one-time link: ${url}/setup`)
    const problems = []
    await collectProblems(page.context(), problems)
    const response = await page.goto(`${url}/sign-in`, SLOW)
    expect(response.headers()['content-security-policy']).toContain("'strict-dynamic'")
    await page.getByLabel('Email').fill('kept@example.com', SLOW)
    // An edit that is made before the page has subscribed to updates is not sent to it.
    await expect(async () => {
      edit('components/auth/sign-in.tsx', /title="[^"]+"/, `title="Come in ${Date.now()}"`)
      await expect(page.getByRole('heading', { name: 'Come in' })).toBeVisible({ timeout: 15_000 })
    }).toPass(SLOW)
    await expect(page.getByLabel('Email')).toHaveValue('kept@example.com')

    edit('lib/server/startup/handler.ts', "'DENY'", "'SAMEORIGIN'")
    const framing = (headers) =>
      new Promise((resolve) =>
        get(`${url}/api/health`, { headers, agent: false }, (reply) =>
          resolve(reply.resume().headers['x-frame-options']),
        ).on('error', resolve),
      )
    await expect.poll(() => framing({}), SLOW).toBe('SAMEORIGIN')
    expect(await framing({ connection: 'Upgrade', upgrade: 'h2c' })).toBe('SAMEORIGIN')

    expect(problems).toEqual([])
    expect(existsSync(join(checkout, '.dev/postgres'))).toBe(true)
    expect(readdirSync(real)).toEqual([])
  } finally {
    await testInfo.attach('output', { body: output })
    await page.close()
    // As Ctrl+C does. The pipes close only once every process has gone.
    process.kill(-dev.pid, 'SIGINT')
    await closed
    rmSync(checkout, { recursive: true })
  }
})
