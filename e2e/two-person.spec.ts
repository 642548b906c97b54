import { startReceiver } from '../lib/server/testing/receivers.ts'
import { button, card, PHONE, read, run } from './fixtures/inbox.ts'
import { expect, test } from './fixtures/index.ts'

test('a release needs two people, and the second comes from a message on their phone', async ({ newTeam, newPage }) => {
  const { server, admin, addAgent, addPerson } = await newTeam()
  const second = await addPerson('member', ['release.publish'])
  const ntfy = await startReceiver()
  await admin.patch('/team', { two_person_scopes: ['release.publish'] })
  await admin.post('/channels', { kind: 'ntfy', url: `${ntfy.url}/releases`, person_id: second.id })
  const agent = await addAgent({ level: 'auto' })
  const publish = () => run(agent, 'npm publish', { call_id: 'release-1' })
  const { request_id, request_url } = await publish()
  await expect.poll(() => ntfy.received).toHaveLength(1)

  const desk = await newPage(admin, { server })
  await desk.goto(request_url ?? '')
  await expect(card(desk)).toContainText('Two people must approve: 0 of 2')
  await button(desk, 'Allow once').click()
  await expect(card(desk)).toContainText('A second person must approve too.')
  expect((await publish()).decision).toBe('pending')

  await expect.poll(() => ntfy.received.at(-1)?.body.toString()).toContain('Approvals: 1 of 2')
  ntfy.close()
  const phone = await newPage(null, { server, ...PHONE })
  await phone.goto(ntfy.received.at(-1)?.headers.click ?? '')
  await phone.getByLabel('Email').fill(second.email)
  await phone.getByLabel('Password', { exact: true }).fill(second.password)
  await button(phone, 'Sign in').tap()
  await expect(card(phone)).toContainText('Two people must approve: 1 of 2')
  await expect(card(phone)).toContainText('npm publish')
  await button(phone, 'Allow once').tap()

  const { result } = await read(agent, request_id)
  expect((await publish()).decision).toBe('allow')
  await expect(card(desk)).toContainText(`Approved by Admin and ${second.name}`)
  const { approvers } = (await admin.get(`/receipts/${result?.consent_receipt?.id}`)).body
  expect(approvers).toMatchObject([{ person: { id: admin.id } }, { person: { id: second.id } }])
})
