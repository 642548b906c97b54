import { expect, onTestFinished, test } from 'vitest'
import { passGate } from '../../client/routes.ts'
import { startBeckon } from '../../server/testing/beckon.ts'
import { HookApi } from './api.ts'

test('the hook says why an agent is stopped, where connecting again would not help', async () => {
  const beckon = await startBeckon()
  onTestFinished(() => beckon.close())
  const owner = await beckon.addPerson('member')
  const { key } = await beckon.addAgent({}, owner)
  await beckon.admin.patch(`/people/${owner.id}`, { active: false })
  const call = { call_id: 'read', tool: 'read_file', args: { path: '/a' } }
  const sent = new HookApi({ url: beckon.url, secret: key, deadline: 0 }).call(passGate, { body: call })
  await expect(sent).rejects.toThrow('its owner is deactivated')
})
