import { once } from 'node:events'
import { connect } from 'node:net'
import { button, card, heading, read, rows, run } from './fixtures/inbox.ts'
import { expect, runCli, test } from './fixtures/index.ts'
import { inspect } from './fixtures/looks.ts'
import { KEYS, NO_TERMINAL, Terminal } from './fixtures/terminal.ts'

test('a decision that was given up on while Beckon was frozen stays failed', async ({ newTeam, newPage }) => {
  const { server, admin, addAgent } = await newTeam({ postgres: null })
  const agent = await addAgent()
  const [clicked, typed, sent] = [await run(agent, 'make a'), await run(agent, 'make b'), await run(agent, 'make c')]
  const page = await newPage(admin, { server })
  await page.goto(clicked.request_url ?? '')
  await expect(button(page, 'Allow once')).toBeEnabled()

  server.process.child.kill('SIGSTOP')
  const socket = connect(Number(new URL(server.url).port), '127.0.0.1')
  const head = [`POST /api/v1/requests/${sent.request_id}/approve HTTP/1.1`, `Host: ${new URL(server.url).host}`]
  socket.end([...head, `Authorization: Bearer ${admin.token}`, 'Content-Length: 2', '', '{}'].join('\r\n'))
  await once(socket, 'finish')
  const env = { BECKON_URL: server.url, BECKON_TOKEN: admin.token }
  const command = await runCli(['inbox', 'approve', typed.request_id ?? '', '--for', 'once'], { env })
  expect(command.stderr).toContain('nothing was sent')
  await expect(page.getByText('Connection lost.')).toBeVisible()
  await button(page, 'Allow once').click()
  await expect(card(page)).toContainText('nothing was sent')
  server.process.child.kill('SIGCONT')

  await expect(page.getByText('Connection lost.')).toBeHidden()
  for (const { request_id } of [clicked, typed, sent]) expect((await read(agent, request_id, 1)).status).toBe('pending')
  socket.destroy()
  await button(page, 'Allow once').click()
  expect((await read(agent, clicked.request_id)).status).toBe('approved')
})

test('an approved edit is what Done, the next card and the trail show', async ({
  page,
  admin,
  addAgent,
  addPerson,
}) => {
  const [agent, first] = [await addAgent(), await addPerson('member', ['*'])]
  const rule = (await admin.post('/tool-rules', { tool: 'shell', approvals: 2 })).body
  const call = { call_id: 'push', session: 'run-1', cwd: '/repo', tool: 'shell', args: { command: 'git push --force' } }
  const { request_id } = (await agent.post('/gate', call)).body
  const args = { command: 'git push origin fix' }
  await first.post(`/requests/${request_id}/approve`, { args, comment: 'Not to main' })
  await admin.post(`/requests/${request_id}/approve`, { args })
  await agent.post('/gate', call)
  await admin.send('DELETE', `/tool-rules/${rule.id}`)
  await page.goto(`/inbox?view=all&status=settled&agent=${agent.id}`)
  await expect(rows(page)).toHaveText([/Run git push origin fix.*as edited/])
  await expect(heading(page)).toHaveText('Run git push origin fix')
  await page.goto((await run(agent, 'git push')).request_url ?? '')
  await expect(card(page).getByRole('link', { name: /as edited/ })).toContainText('Run git push origin fix')

  await page.goto(`/audit?agent_id=${agent.id}&decision=allow`)
  await expect(page.getByRole('link', { name: 'Public keys' })).toHaveAttribute('href', '/.well-known/jwks.json')
  await page.getByText(`Allowed by ${first.name} and Admin`).click()
  await inspect(page, 'allowed-by')
  await page.getByRole('link', { name: 'The receipt' }).click()
  await expect(page.getByText(`Note from ${first.name}`)).toBeVisible()
  await inspect(page, 'two-notes')
})

test.describe('in a terminal', () => {
  test.skip(...NO_TERMINAL)

  test('keys typed for a card that has gone decide no other', async ({ server, admin, addAgent }) => {
    const agent = await addAgent()
    const ask = async (question: string) =>
      (await agent.post('/requests', { dimension: 'information', question })).body.id
    const [first, second] = [await ask('First?'), await ask('Second?')]
    const terminal = new Terminal(['inbox', '--agent', agent.id], {
      env: { BECKON_URL: server.url, BECKON_TOKEN: admin.token },
    })
    await terminal.choose('2 requests waiting', '')
    await terminal.asks('What now?')
    await agent.post(`/requests/${first}/cancel`)
    await terminal.sees('Settled meanwhile')
    terminal.press(`ok${KEYS.enter}`)
    await terminal.asks('1 request waiting')
    terminal.press(KEYS.interrupt)
    await expect.poll(() => Promise.race([terminal.exited, 'running'])).toBe(0)
    expect(terminal.text).not.toContain('┃ Second?')
    expect((await read(agent, second, 0)).status).toBe('pending')
  })

  test('a card that changed while it was open is shown again, and not approved', async ({
    server,
    admin,
    addAgent,
  }) => {
    const agent = await addAgent()
    const { request_id } = await run(agent, '', { tool: 'migrate', args: { env: 'staging' } })
    const terminal = new Terminal(['inbox', request_id ?? ''], {
      env: { BECKON_URL: server.url, BECKON_TOKEN: admin.token },
    })
    await terminal.act('Allow once')
    await admin.post('/tool-rules', { tool: 'migrate', required_authority: ['db.drop'] })
    await terminal.confirm()
    await terminal.sees('This request has changed: it now needs db.drop')
    await terminal.sees('(db.drop)')
    expect((await read(agent, request_id, 0)).status).toBe('pending')
    await terminal.act('Allow once')
    await terminal.confirm()
    expect([await terminal.exited, (await read(agent, request_id)).status]).toEqual([0, 'approved'])
  })
})
