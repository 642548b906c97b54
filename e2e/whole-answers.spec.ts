import { realpathSync, writeFileSync } from 'node:fs'
import { nextPending } from '../lib/server/testing/pending.ts'
import { hookEvent } from './fixtures/hooks.ts'
import { expect, runCli, scratchDir, test } from './fixtures/index.ts'
import { inspect } from './fixtures/looks.ts'

const ID = '1234567890123456789'
const EDITED_ID = '1234567890123456790'

/** A reply as text, which nothing in the test can round. */
async function textOf(team, who, path) {
  const headers = { authorization: `Bearer ${who.secret}` }
  return (await fetch(`${team.server.url}/api/v1${path}`, { headers })).text()
}

const question = (schema) => `{"dimension":"information","question":"Drop the table?","schema":${schema}}`

test('a long id goes from the hook to the card, and its edit comes back and verifies', async ({
  page,
  team,
  addAgent,
}) => {
  const agent = await addAgent()
  const env = { BECKON_URL: team.server.url, BECKON_KEY: agent.key, BECKON_HOME: scratchDir() }
  const tool = ['mcp__chat__delete_message', { message_id: 'ID' }]
  const event = hookEvent('claude-code', 'run', realpathSync(scratchDir()), 'PreToolUse', tool)
  const hook = runCli(['hook', 'claude-code'], { env, input: JSON.stringify(event).replace('"ID"', ID) })
  const { id, url } = await nextPending(agent)
  const person = { BECKON_URL: team.server.url, BECKON_TOKEN: team.admin.secret, BECKON_HOME: scratchDir() }
  expect((await runCli(['inbox', 'show', id], { env: person })).stdout).toContain(ID)

  await page.goto(url)
  await expect(page.getByRole('main')).toContainText(ID)
  await page.getByRole('button', { name: /^Edit/ }).click()
  const box = page.getByRole('textbox', { name: 'message_id' })
  await expect(box).toHaveValue(ID)
  await box.fill(EDITED_ID)
  await page.getByRole('button', { name: 'Allow once, as edited' }).click()
  expect((await hook).stdout).toContain(`"updatedInput":{"message_id":${EDITED_ID}}`)

  const trail = `${scratchDir()}/trail.jsonl`
  await expect.poll(() => textOf(team, team.admin, '/audit/export')).toContain(`"message_id":${EDITED_ID}`)
  const exported = await textOf(team, team.admin, '/audit/export')
  const verify = (text) => {
    writeFileSync(trail, text)
    writeFileSync(`${trail}.keys`, keys)
    return runCli(['verify', trail, '--jwks', `${trail}.keys`])
  }
  const keys = await (await fetch(`${team.server.url}/.well-known/jwks.json`)).text()
  expect((await verify(exported)).code).toBe(0)
  expect((await verify(exported.replace(EDITED_ID, ID))).code).not.toBe(0)
})

test('a consent waits for its tick, a half-typed date stops the form, and numbers outlast a reload', async ({
  page,
  team,
  addAgent,
}) => {
  const agent = await addAgent()
  const schema = `{"required":["sure"],"properties":{
    "sure":{"const":true,"default":true,"title":"I know this cannot be undone"},
    "row":{"type":"integer","default":${ID}},
    "extra":{},
    "day":{"type":"string","format":"date"},
    "copy":{"type":"string","format":"email","default":""}}}`
  const { id, url } = (await agent.post('/requests', question(schema))).body
  await page.goto(url)
  const send = page.getByRole('button', { name: 'Send answer' })
  const sure = page.getByRole('checkbox', { name: 'I know this cannot be undone' })
  await expect(sure).not.toBeChecked()
  await page.getByRole('textbox', { name: 'extra' }).fill('[1e400, 0.12345678901234567890123]')
  await page.reload()
  await page.getByLabel('day', { exact: true }).pressSequentially('12')
  await send.click()
  await expect(page.getByText('This needs a yes.')).toBeVisible()
  await expect(page.getByText('Must be a date')).toBeVisible()
  await inspect(page, 'consent')

  await sure.check()
  await page.getByLabel('day', { exact: true }).fill('2030-01-31')
  await send.click()
  expect(await textOf(team, agent, `/requests/${id}?wait=20`)).toContain(
    `"value":{"sure":true,"row":${ID},"extra":[1e400,0.12345678901234567890123],"day":"2030-01-31"}`,
  )
})

test('a very long ranking is sent only once all of it is on the page', async ({ page, addAgent }) => {
  const agent = await addAgent()
  const options = Array.from({ length: 1001 }, (_, index) => index)
  const schema = JSON.stringify({ items: { enum: options }, 'x-beckon-widget': 'ranked' })
  const { id, url } = (await agent.post('/requests', question(schema))).body
  await page.goto(url)
  const send = page.locator('button', { hasText: 'Send answer' })
  await send.click()
  await expect(page.getByText('Show the rest of it before you send.')).toBeVisible()
  await page.locator('button', { hasText: 'Show more options (1 left)' }).click()
  await send.click()
  expect((await agent.get(`/requests/${id}?wait=20`)).body.result.value).toEqual(options)
})
