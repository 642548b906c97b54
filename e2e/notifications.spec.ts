import { Webhook } from 'standardwebhooks'
import { pushBrowser, type Receiver, startReceiver } from '../lib/server/testing/receivers.ts'
import { ask, button } from './fixtures/inbox.ts'
import { test as base, expect, screenshot } from './fixtures/index.ts'
import { inspect } from './fixtures/looks.ts'

const test = base.extend<{ receiver: Receiver }>({
  receiver: async ({}, use) => {
    const receiver = await startReceiver()
    await use(receiver)
    receiver.close()
  },
})

test('a message survives kill -9, whether its send had begun or not', async ({ newTeam, receiver }) => {
  const { server, admin, addAgent } = await newTeam({ postgres: null })
  const agent = await addAgent()
  const channel = { kind: 'webhook', url: receiver.url, events: ['request.created'] }
  const { secret } = (await admin.post('/channels', channel)).body
  receiver.respond = () => {}
  const cutOff = await ask(agent, 'Being sent')
  await expect.poll(() => receiver.received).toHaveLength(1)
  const queued = await ask(agent, 'Committed, and waiting its turn')
  await server.stop('SIGKILL')

  receiver.respond = (response) => response.end()
  await server.start()
  await expect.poll(() => receiver.received).toHaveLength(3)
  const events = receiver.received.map(({ body, headers }) => new Webhook(secret).verify(body.toString(), headers))
  expect(events).toMatchObject([cutOff, cutOff, queued].map(({ id }) => ({ data: { id } })))
  expect(receiver.received[1]?.headers['webhook-id']).toBe(receiver.received[0]?.headers['webhook-id'])
})

test('an admin adds a channel, tests it, sees a failure and retries it', async ({ newTeam, newPage, receiver }) => {
  const { server, admin, addAgent } = await newTeam()
  const page = await newPage(admin, { server })
  await page.goto('/settings/channels')
  await expect(page.getByText('No channels yet')).toBeVisible()
  await screenshot(page, 'channels-empty')
  await button(page, 'Add a channel').click()
  await page.getByLabel('Kind').selectOption('Webhook')
  await page.getByLabel('Name').fill('Runner')
  await page.getByLabel('Address').fill('example.com')
  await button(page, 'Add channel').click()
  await expect(page.getByLabel('Address')).toHaveAccessibleDescription(/Must be an http or https address/)
  await inspect(page, 'channels-add')
  await page.getByLabel('Address').fill(receiver.url)
  await button(page, 'Add channel').click()
  const secret = /whsec_[\w+/]+=/.exec(await page.getByTestId('secret').innerText())?.[0] ?? ''
  await button(page, 'Done').click()

  await button(page, 'Send a test to Runner').click()
  await expect(page.getByRole('row', { name: /^Test/ })).toContainText('Sent')
  const tests = receiver.received.map(({ body, headers }) => new Webhook(secret).verify(body.toString(), headers))
  expect(tests).toMatchObject([{ type: 'channel.test' }])

  receiver.respond = (response) => response.writeHead(503, { 'retry-after': '3600' }).end()
  await ask(await addAgent(), 'Which region?')
  const delivery = page.getByRole('row', { name: /^Request created/ })
  await expect(delivery).toContainText('It answered 503')
  await inspect(page, 'channels')
  receiver.respond = (response) => response.end()
  await button(page, 'Retry now').click()
  await expect(delivery).toContainText('Sent')

  await button(page, 'Edit Runner').click()
  await page.getByRole('switch', { name: 'Send messages' }).uncheck()
  await button(page, 'Save channel').click()
  await expect(page.getByRole('list', { name: 'Channels' })).toContainText('Runner Off')
  await button(page, 'Remove Runner').click()
  await button(page, 'Remove').click()
  await expect(page.getByText('No channels yet')).toBeVisible()
})

test('a person turns on push, is shown a request, and sets quiet hours', async ({ newTeam, newPage, receiver }) => {
  const { server, admin, addAgent } = await newTeam()
  const page = await newPage(admin, { server, permissions: ['notifications'], timezoneId: 'Asia/Seoul' })
  const browser = pushBrowser()
  // The receiver stands in for the browser maker's push service, and DevTools carries its message the last step.
  await page.addInitScript(
    ({ endpoint, keys }) => {
      PushManager.prototype.subscribe = async () =>
        ({ endpoint, toJSON: () => ({ keys }) }) as unknown as PushSubscription
    },
    { endpoint: receiver.url, keys: browser.keys },
  )
  const devtools = await page.context().newCDPSession(page)
  let registrationId = ''
  devtools.on('ServiceWorker.workerRegistrationUpdated', ({ registrations }) => {
    registrationId = registrations[0]?.registrationId ?? registrationId
  })
  await page.goto('/settings/notifications')
  await devtools.send('ServiceWorker.enable')
  await button(page, 'Push to this browser').click()
  await expect(page.getByRole('list', { name: 'Your channels' })).toContainText('Chrome')

  const { url } = await ask(await addAgent({ name: 'Builder' }), 'Which region?')
  await expect.poll(() => receiver.received).toHaveLength(1)
  const [data = ''] = receiver.received.map(({ body }) => browser.decrypt(body))
  const [worker] = page.context().serviceWorkers()
  const shown = worker?.evaluate(
    'new Promise((done) => { registration.showNotification = async (title, options) => done({ title, ...options }) })',
  )
  await worker?.evaluate('0')
  await devtools.send('ServiceWorker.deliverPushMessage', { origin: server.url, registrationId, data })
  expect(await shown).toMatchObject({ title: 'Builder has a question', body: 'Which region?', data: { url } })

  const high = page.getByRole('group', { name: 'High urgency' })
  for (const name of ['Push', 'ntfy', 'Slack', 'Push']) await high.getByRole('button', { name }).click()
  await page.getByRole('switch', { name: 'Quiet hours' }).check()
  await page.getByLabel('Until').fill('06:30')
  await button(page, 'Save settings').click()
  await expect
    .poll(async () => (await admin.get('/notifications')).body)
    .toMatchObject({ channels: { high: ['email', 'push'] }, quiet_hours: { to: '06:30', time_zone: 'Asia/Seoul' } })
  await inspect(page, 'notifications')

  // Test profiles are private ones, in which nothing can be installed.
  const { installabilityErrors } = await devtools.send('Page.getInstallabilityErrors')
  expect(installabilityErrors.filter(({ errorId }) => errorId !== 'in-incognito')).toEqual([])
  for (const { src } of (await (await page.request.get('/manifest.webmanifest')).json()).icons)
    expect((await page.request.get(src)).headers()['content-type']).toBe('image/png')
})
