import { SLACK_TOKENS, type SlackStandIn, startSlack } from '../lib/server/testing/slack.ts'
import { button } from './fixtures/inbox.ts'
import { test as base, expect, screenshot } from './fixtures/index.ts'
import { inspect } from './fixtures/looks.ts'

const test = base.extend<{ slack: SlackStandIn }>({
  slack: async ({}, use) => {
    const slack = await startSlack()
    await use(slack)
    slack.close()
  },
})

test('an admin sets Slack up and links, and a message from before a crash allows a call', async ({
  newTeam,
  newPage,
  slack,
}) => {
  const { server, admin, addAgent } = await newTeam({ env: { BECKON_SLACK_API_URL: slack.url } })
  const page = await newPage(admin, { server })
  await page.goto('/settings/channels')
  await expect(button(page, 'Set up the app')).toBeVisible()
  await screenshot(page, 'slack-none')
  await button(page, 'Set up the app').click()
  expect(
    JSON.parse(await page.getByRole('textbox', { name: 'The manifest' }).inputValue()).settings.socket_mode_enabled,
  ).toBe(true)
  await page.getByLabel('App-level token').fill(SLACK_TOKENS.app_token)
  await page.getByLabel('Bot token').fill('xoxb-wrong')
  await button(page, 'Connect').click()
  await expect(page.getByLabel('Bot token')).toHaveAccessibleDescription(/does not accept the token/)
  await inspect(page, 'slack-set-up')
  await page.getByLabel('Bot token').fill(SLACK_TOKENS.bot_token)
  await button(page, 'Connect').click()
  await expect(page.getByText('Connected', { exact: true })).toBeVisible()
  await button(page, 'Post in a channel').click()
  await page.getByLabel('Channel ID').fill('C123')
  await page.getByLabel('Name').fill('#approvals')
  await button(page, 'Add channel').click()
  await expect(button(page, 'Send a test to #approvals')).toBeVisible()
  await screenshot(page, 'slack-connected')

  await page.getByRole('link', { name: 'Link your account' }).click()
  await button(page, 'Link your Slack account').click()
  const command = await page.getByText(/^\/beckon link/).innerText()
  await inspect(page, 'slack-code')
  await slack.command('U1', command)
  await expect(page.getByText('Linked to @u1')).toBeVisible()
  await screenshot(page, 'slack-linked')

  const agent = await addAgent()
  const call = { call_id: 'publish', tool: 'shell', args: { command: 'npm publish' } }
  await agent.post('/gate', call)
  const direct = () => slack.messages.find(({ channel }) => channel === 'D1')
  await expect.poll(direct).toBeDefined()
  const message = direct()
  await server.stop('SIGKILL')
  await expect.poll(() => slack.sockets.size).toBe(0)
  await server.start()
  await expect.poll(() => slack.sockets.size).toBe(1)
  await slack.click('U1', message, 'Allow once')
  expect((await agent.post('/gate', call)).body.decision).toBe('allow')
  // A crash in the middle of an update leaves that message leased for a while.
  await expect.poll(() => JSON.stringify(direct()), { timeout: 30_000 }).toContain('Approved by')

  const [receipt] = (await admin.get('/receipts')).body.items
  await page.goto(`/receipts/${receipt.id}`)
  await expect(page.getByText(', in Slack')).toBeVisible()
  await page.goto('/settings/notifications')
  await button(page, 'Unlink').click()
  await expect(page.getByText('You are not linked')).toBeVisible()
})
