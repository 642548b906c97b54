import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { decodeJwt } from 'jose'
import type { ReceiptClaims } from '../lib/contract/receipts.ts'
import { generateSigningKey, publicJwk, sign } from '../lib/core/proof/signature.ts'
import { button, card, PHONE, press, read, run } from './fixtures/inbox.ts'
import { expect, runCli, scratchDir, test } from './fixtures/index.ts'
import { inspect, screenshot } from './fixtures/looks.ts'
import { expectVerified } from './fixtures/proof.ts'

test.use({ actionTimeout: 20_000 })

/** Gives the page Chromium's virtual authenticator, and counts its touches. */
async function plugIn(page: Page) {
  const cdp = await page.context().newCDPSession(page)
  await cdp.send('WebAuthn.enable')
  const { authenticatorId } = await cdp.send('WebAuthn.addVirtualAuthenticator', {
    options: {
      protocol: 'ctap2',
      transport: 'internal',
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
    },
  })
  const device = {
    touches: 0,
    recognises: (isUserVerified) => cdp.send('WebAuthn.setUserVerified', { authenticatorId, isUserVerified }),
  }
  cdp.on('WebAuthn.credentialAsserted', () => device.touches++)
  return device
}

/** What `beckon verify` makes of claims that were signed by someone whose key it trusts as the server's. */
async function verifyResigned(claims: ReceiptClaims, pin: object) {
  const [cwd, key] = [scratchDir(), await generateSigningKey()]
  const files = { receipt: await sign('receipt', claims, key), keys: { keys: [publicJwk(key)] }, pin }
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), JSON.stringify(content))
  const { code, stdout, stderr } = await runCli(['verify', 'receipt', '--jwks', 'keys', '--pin', 'pin'], { cwd })
  return `${code === 0 ? 'passed' : 'failed'}: ${stdout}${stderr}`
}

async function addPasskey(page: Page, name: string, code?: string) {
  await page.goto('/settings/account')
  await press(page, 'Add a passkey')
  await page.getByLabel('Passkey name').fill(name)
  if (code) await page.getByLabel('Code', { exact: true }).fill(code)
  await screenshot(page, `passkey-add-${name}`)
  await press(page, 'Create passkey')
  await expect(page.getByRole('table', { name: 'Passkeys' })).toContainText(name)
}

test('a passkey signs in, signs a push, is required, reaches a phone, and is replaced after a loss', async ({
  newTeam,
  newPage,
}) => {
  test.slow()
  const { server, admin, addAgent } = await newTeam()
  expect(server.url).toMatch(/^http:\/\/localhost:/)
  const agent = await addAgent()
  const desk = await newPage(admin, { server })
  const laptop = await plugIn(desk)
  await addPasskey(desk, 'Laptop')

  const push = await run(agent, 'git push origin main')
  await desk.context().clearCookies()
  await desk.goto(push.request_url ?? '')
  await expect(button(desk, 'Use a passkey')).toBeVisible()
  await screenshot(desk, 'passkey-sign-in')
  await press(desk, 'Use a passkey')
  await expect(card(desk)).toContainText('git push origin main')

  await laptop.recognises(false)
  await press(desk, 'Allow once')
  await expect(button(desk, 'Allow without signing')).toBeVisible()
  await screenshot(desk, 'passkey-missed')
  await press(desk, 'Cancel')
  await expect(card(desk)).toContainText('nothing was done')
  expect((await read(agent, push.request_id, 0)).status).toBe('pending')
  await laptop.recognises(true)
  laptop.touches = 0
  await press(desk, 'Allow once')
  const { result } = await read(agent, push.request_id)
  expect(laptop.touches).toBe(1)
  const receipt = (await admin.get(`/receipts/${result?.consent_receipt?.id}`)).body
  const pin = (await admin.get('/people/me/passkeys/public')).body
  const [{ public_key }] = pin.passkeys
  expect(receipt.approvers).toMatchObject([{ passkey: { public_key, origin: server.url } }])
  await expectVerified(server.url, JSON.stringify(receipt))
  const claims = decodeJwt<ReceiptClaims>(receipt.jws)
  expect(await verifyResigned(claims, pin)).toMatch(/^passed.*passkey/s)
  expect(await verifyResigned({ ...claims, scopes: ['git.push'] }, pin)).toMatch(/^failed.*signed another decision/s)
  const unsigned = claims.approvers.map(({ passkey, ...approver }) => approver)
  expect(await verifyResigned({ ...claims, approvers: unsigned }, pin)).toMatch(/^failed.*no passkey of theirs/s)

  await desk.goto('/settings/account')
  const requirement = desk.getByRole('switch', { name: 'Require my passkey for high risk' })
  await requirement.click()
  await expect(requirement).toBeChecked()
  await inspect(desk, 'passkey-account')
  const publish = await run(agent, 'npm publish')
  const env = { BECKON_URL: server.url, BECKON_TOKEN: admin.token }
  const refused = await runCli(['inbox', 'approve', publish.request_id ?? ''], { env })
  expect(refused.code).not.toBe(0)
  expect(refused.stderr).toContain(`It takes a passkey to allow this. Do it at ${publish.request_url}`)

  await press(desk, 'Add on another device')
  await press(desk, 'Make a code')
  const code = await desk.getByTestId('secret').locator('pre').innerText()
  await screenshot(desk, 'passkey-code')
  const phone = await newPage(null, { server, ...PHONE, baseURL: server.url.replace('localhost', 'phone.localhost') })
  await plugIn(phone)
  await phone.goto(`/requests/${publish.request_id}`)
  await phone.getByLabel('Email').fill(admin.email)
  await phone.getByLabel('Password', { exact: true }).fill(admin.password)
  await press(phone, 'Sign in')
  await press(phone, 'Allow once')
  await expect(card(phone)).toContainText('you have none for phone.localhost')
  await screenshot(phone, 'passkey-card')
  await addPasskey(phone, 'Phone', code)
  await phone.goto(`/requests/${publish.request_id}`)
  await press(phone, 'Allow once')
  const published = decodeJwt<ReceiptClaims>((await read(agent, publish.request_id)).result?.consent_receipt?.jws ?? '')
  expect(await verifyResigned(published, pin)).toMatch(/^failed.*not one that you pinned/s)
  expect(await verifyResigned({ ...published, approvers: claims.approvers }, pin)).toMatch(
    /^failed.*moved from another/s,
  )

  const reset = await server.run(['reset-passkeys', '--email', admin.email, '--json'])
  await expect(desk).toHaveURL(/sign-in/)
  await addPasskey(phone, 'Replacement', JSON.parse(reset.stdout).code)
  await phone.goto('/settings/rules')
  await phone.getByRole('switch', { name: 'Require a passkey of everyone for high risk' }).click()
  await expect.poll(async () => (await admin.get('/team')).body.passkey_required).toBe(true)
  await screenshot(phone, 'passkey-rules')
  await phone.goto(`/people/${admin.id}`)
  await expect(phone.getByRole('table', { name: 'Passkeys' })).not.toContainText('Laptop')
  await screenshot(phone, 'passkey-person')
  await phone.goto('/audit')
  await expect(phone.getByText('Passkeys reset after a loss')).toBeVisible()
})
