import type { Page } from '@playwright/test'
import { z } from 'zod'
import { connectMcp, ERAS, mcpOverHttp } from '../lib/server/testing/mcp.ts'
import { decideNext, nextPending, requestsOf } from '../lib/server/testing/pending.ts'
import { expect, test } from './fixtures/index.ts'
import { connectToCommand } from './fixtures/mcp.ts'

const staging = z.object({ region: z.enum(['eu', 'us']), replicas: z.int().min(1) })
const ask = (question: string) => ({ name: 'human_ask', arguments: { question, schema: z.toJSONSchema(staging) } })
const ANSWERED = { status: 'answered', result: { value: { region: 'us', replicas: 3 }, approved: false } }

async function openInbox(page: Page): Promise<void> {
  await page.goto('/inbox')
  await expect(page.getByRole('heading', { name: 'Inbox' })).toBeVisible()
}

async function answerInBrowser(page: Page, question: string): Promise<void> {
  await page.getByRole('link', { name: question }).click()
  await page.getByRole('radio', { name: 'us' }).check()
  await page.getByLabel('Replicas').fill('3')
  await page.getByRole('button', { name: 'Send answer' }).click()
}

for (const era of ERAS) {
  test(`a ${era} client asks, the form appears without a reload, and the client has the typed value`, async ({
    page,
    server,
    addAgent,
  }) => {
    const client = await connectMcp(era, mcpOverHttp(server.url, (await addAgent()).key))
    await client.listTools()
    await openInbox(page)
    const question = `Where should the ${era} staging run?`
    const reply = client.callTool(ask(question))
    await answerInBrowser(page, question)
    expect((await reply).structuredContent).toMatchObject(ANSWERED)
    await client.close()
  })

  test(`beckon mcp serves a ${era} client, joins a repeat, and offers the page`, async ({
    server,
    admin,
    addAgent,
  }) => {
    const agent = await addAgent()
    const args = ['mcp', '--session', 'desk', '--offer-page']
    const client = await connectToCommand(era, args, server.url, agent.key, { elicitation: { url: {} } })
    const offered = new Promise((resolve) =>
      client.setRequestHandler('elicitation/create', ({ params }) => {
        resolve(params)
        return { action: 'decline' }
      }),
    )
    await client.callTool({ name: 'human_ask', arguments: { ...ask('Where?').arguments, wait_seconds: 0 } })
    const reply = client.callTool(ask('Where?'))
    expect(await offered).toMatchObject({ mode: 'url', url: (await nextPending(agent)).url })
    await decideNext(admin, agent, 'answer', { value: ANSWERED.result.value })
    expect((await reply).structuredContent).toMatchObject(ANSWERED)
    expect(await requestsOf(agent)).toMatchObject([{ session: 'desk' }])
    expect((await client.callTool({ name: 'human_profile' })).structuredContent).toMatchObject({ level: 'semi_auto' })
    await client.close()
  })
}

test('every kind of client gets its answer though Beckon is killed while it waits', async ({ newTeam, newPage }) => {
  const { server, admin, addAgent } = await newTeam()
  const agent = await addAgent()
  const page = await newPage(admin, { server })
  await openInbox(page)
  const { Beckon } = await import('beckon-inbox')
  const overHttp = await Promise.all(ERAS.map((era) => connectMcp(era, mcpOverHttp(server.url, agent.key))))
  const overStdio = await connectToCommand('legacy', ['mcp'], server.url, agent.key)

  const cutOff = overHttp.map((client, index) =>
    client.callTool(ask(`Over ${ERAS[index]} HTTP?`)).catch((error) => error),
  )
  const stdio = overStdio.callTool(
    { name: 'human_ask', arguments: { ...ask('Over stdio?').arguments, wait_seconds: 120 } },
    { timeout: 120_000 },
  )
  const typed = new Beckon({ url: server.url, key: agent.key }).ask({ question: 'From TypeScript?', schema: staging })
  await expect.poll(() => requestsOf(agent)).toHaveLength(4)
  await server.restart()

  // An HTTP call dies with the server, at once and not by a timeout. Its repeat joins the request that is still pending.
  for (const error of await Promise.all(cutOff)) expect(error.message).toContain('fetch failed')
  for (const [index, client] of overHttp.entries()) {
    const { name, arguments: args } = ask(`Over ${ERAS[index]} HTTP?`)
    const { request_id } = (await client.callTool({ name, arguments: { ...args, wait_seconds: 0 } })).structuredContent
    const reply = client.callTool({ name: 'human_wait', arguments: { request_id } })
    await answerInBrowser(page, args.question)
    expect((await reply).structuredContent).toMatchObject(ANSWERED)
  }
  await answerInBrowser(page, 'Over stdio?')
  expect((await stdio).structuredContent).toMatchObject(ANSWERED)
  await answerInBrowser(page, 'From TypeScript?')
  expect(staging.parse((await typed).value)).toEqual(ANSWERED.result.value)
  expect(await requestsOf(agent)).toHaveLength(4)
  await Promise.all([...overHttp, overStdio].map((client) => client.close()))
})
