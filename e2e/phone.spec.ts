import { devices } from '@playwright/test'
import { encode } from 'uqr'
import { pushBrowser, startReceiver } from '../lib/server/testing/receivers.ts'
import { collectProblems, findBrowser } from './fixtures/browser.ts'
import { button, card, press, read, run } from './fixtures/inbox.ts'
import { expect, test } from './fixtures/index.ts'
import { inspect } from './fixtures/looks.ts'
import { NGINX, startTunnel } from './fixtures/nginx.ts'
import { freePort } from './fixtures/programs.ts'
import { TOPIC_PUSH } from './fixtures/push.ts'

const HOST = 'desk.tailnet.test'

test('through a tunnel, a phone is paired, notified, decides and replies, and is revoked', async ({
  playwright,
  newTeam,
  pageProblems,
}) => {
  test.skip(!NGINX, 'nginx is not installed.')
  test.slow()
  const port = await freePort()
  const origin = `https://${HOST}:${port}`
  const { server, admin, addAgent } = await newTeam({ env: { BECKON_PUBLIC_URL: origin } })
  const stopTunnel = await startTunnel(HOST, port, server.url)
  const receiver = await startReceiver()
  const browser = await playwright.chromium.launch({
    executablePath: findBrowser(),
    args: [`--host-resolver-rules=MAP ${HOST} 127.0.0.1`, '--no-proxy-server', '--ignore-certificate-errors'],
  })
  async function open(options) {
    const context = await browser.newContext({ baseURL: origin, ...options })
    await collectProblems(context, pageProblems)
    return context.newPage()
  }
  try {
    const desk = await open({})
    await desk.goto('/sessions')
    await desk.getByLabel('Email').fill(admin.email)
    await desk.getByLabel('Password').fill(admin.password)
    await press(desk, 'Sign in')
    const made = desk.waitForResponse('**/phones/link')
    await press(desk, 'Pair a phone')
    const { url } = await (await made).json()
    const drawn = (await desk.getByRole('img', { name: 'Pairing code' }).locator('path').getAttribute('d')) ?? ''
    const squares = encode(url, { ecc: 'M', border: 4 }).data.flatMap((row, y) =>
      row.flatMap((dark, x) => (dark ? `${x} ${y}` : [])),
    )
    expect(drawn.match(/\d+ \d+/g)).toEqual(squares)
    await inspect(desk, 'pairing-code')

    const phone = await open({ ...devices['Pixel 7'], deviceScaleFactor: 1, permissions: ['notifications'] })
    const push = pushBrowser()
    // The receiver stands in for the browser maker's push service.
    await phone.addInitScript(
      ({ endpoint, keys }) => {
        PushManager.prototype.subscribe = async () =>
          ({ endpoint, toJSON: () => ({ keys }) }) as unknown as PushSubscription
      },
      { endpoint: receiver.url, keys: push.keys },
    )
    await phone.goto(url)
    await expect(phone.getByLabel('Name')).toHaveValue('Chrome on Android')
    await inspect(phone, 'pair')
    await press(phone, 'Pair this phone')
    await expect(desk.getByText('Chrome on Android is paired')).toBeVisible()
    await press(phone, 'Notify me')
    await expect(button(phone, 'Notify me')).toHaveCount(0)
    expect(await phone.context().cookies()).toMatchObject([{ secure: true, httpOnly: true }])

    // Agents stay on loopback.
    const agent = await addAgent()
    await agent.post('/sessions/report', { session: 'run-1', prompt: 'Retry uploads', branch: 'retry-uploads' })
    await expect(phone.getByRole('link', { name: 'Retry uploads' })).toBeVisible()
    const { request_id } = await run(agent, 'git push', { facts: { pushes: [TOPIC_PUSH] } })
    await expect.poll(() => receiver.received).toHaveLength(1)
    const [notification] = receiver.received.map(({ body }) => JSON.parse(push.decrypt(body)))
    expect(notification).toMatchObject({
      title: '“Retry uploads” needs approval',
      body: expect.stringContaining('git.push'),
      url: `${origin}/requests/${request_id}`,
    })
    await phone.goto(notification.url)
    await expect(card(phone)).toContainText('Retry a failed upload three times')
    await inspect(phone, 'push-card')
    await press(phone, 'Allow once')
    expect((await read(agent, request_id)).status).toBe('approved')

    await agent.post('/sessions/report', { session: 'run-1', state: 'finished', message: 'It is pushed.' })
    await phone.getByRole('link', { name: 'Sessions' }).tap()
    await phone.getByRole('link', { name: 'Reply: Retry uploads' }).tap()
    await phone.getByRole('textbox').fill('Open a pull request')
    await press(phone, 'Send')
    const { items } = (await agent.get('/messages?session=run-1&wait=20')).body
    expect(items.map(({ text }) => text)).toContain('Open a pull request')

    await phone.goto(url)
    await expect(phone.getByText('already been used')).toBeVisible()
    await phone.goto('/settings/account')
    await expect(phone.getByText('This phone', { exact: true })).toBeVisible()
    await expect(button(phone, 'New token')).toHaveCount(0)
    await phone.goto('/settings/rules')
    await expect(phone.getByText('A paired phone cannot change these')).toBeVisible()
    await expect(phone.getByLabel('Highest level')).toBeDisabled()
    await expect(phone.getByRole('button', { name: /^(Add a rule|Save|Apply)/ })).toHaveCount(0)
    await phone.goto(`/agents/${agent.id}`)
    await expect(button(phone, 'Revoke key')).toBeVisible()
    await expect(phone.getByRole('button', { name: /^(Edit|Rotate key|Save policy)$/ })).toHaveCount(0)

    await desk.goto('/settings/account')
    await expect(button(desk, 'New token')).toBeVisible()
    await inspect(desk, 'phones')
    await press(desk, 'Revoke Chrome on Android')
    await press(desk, 'Revoke phone')
    await expect(phone).toHaveURL(/\/sign-in/)
  } finally {
    await browser.close()
    receiver.close()
    await stopTunnel()
  }
})

test('without a tunnel the code says what a phone needs, and closing it withdraws it', async ({ page, newPage }) => {
  await page.goto('/sessions')
  const made = page.waitForResponse('**/phones/link')
  await press(page, 'Pair a phone')
  const { url } = await (await made).json()
  await expect(page.getByRole('dialog')).toContainText('A phone cannot open localhost')
  await inspect(page, 'pairing-on-loopback')
  const withdrawn = page.waitForResponse('**/phones/link')
  await page.keyboard.press('Escape')
  await withdrawn
  const phone = await newPage(null)
  await phone.goto(url)
  await expect(phone.getByText('has been withdrawn')).toBeVisible()
})
