import type { Page } from '@playwright/test'
import { press } from './fixtures/inbox.ts'
import { expect, screenshot, test } from './fixtures/index.ts'
import { inspect } from './fixtures/looks.ts'

const PASSWORD = 'a password to remember'

async function submit(page: Page, fields: Record<string, string>, button: string) {
  for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value)
  await press(page, button)
}

test('the set-up link makes the first admin, and the operator resets a lost password', async ({
  newServer,
  newPage,
}) => {
  const server = await newServer()
  await server.start()
  const page = await newPage(null, { server })
  const link = await server.setupLink()
  await page.goto(link)
  await submit(page, { Name: 'First Admin', Email: 'Admin@Example.com', Password: 'short' }, 'Create account')
  await expect(page.getByText('Use at least 8 characters.')).toBeVisible()
  await inspect(page, 'setup')
  await submit(page, { Password: PASSWORD }, 'Create account')
  await expect(page).toHaveURL('/inbox')
  await page.goto(link)
  await expect(page.getByText('This set-up link has already been used')).toBeVisible()
  await screenshot(page, 'link-used')

  await server.stop('SIGTERM')
  // With Beckon stopped, only the settings can say which address the link should have.
  const settings = { BECKON_PUBLIC_URL: server.url }
  const { stdout } = await server.run(['reset-password', '--email', 'admin@example.com', '--json'], settings)
  await server.start()
  const elsewhere = await newPage(null, { server })
  await elsewhere.goto(JSON.parse(stdout).url)
  await submit(elsewhere, { 'New password': 'another password' }, 'Save and sign in')
  await expect(elsewhere).toHaveURL('/inbox')
  await page.goto('/people')
  await expect(page).toHaveURL('/sign-in?next=%2Fpeople')
})

test('signing in at 127.0.0.1 leads to the page asked for, and never to another origin', async ({
  server,
  newPage,
  addPerson,
}) => {
  const person = await addPerson('member')
  const origin = server.url.replace('localhost', '127.0.0.1')
  const page = await newPage(null)
  await page.goto(`${origin}/settings/account`)
  await submit(page, { Email: person.email, Password: 'not this one' }, 'Sign in')
  await expect(page.getByText('The email address or the password is wrong.')).toBeVisible()
  await inspect(page, 'sign-in')
  await submit(page, { Password: person.password }, 'Sign in')
  await expect(page).toHaveURL(`${origin}/settings/account`)
  await submit(page, { Name: 'Night Shift' }, 'Save name')
  await expect(page.getByText('Name saved')).toBeVisible()
  await page.goto(`${origin}/sign-in?next=${encodeURIComponent(`${server.url}/people`)}`)
  await expect(page).toHaveURL(`${origin}/inbox`)
})

test('an invited member fills in a profile, goes away, and is deactivated', async ({ page, newPage, admin }) => {
  await page.goto('/people')
  await press(page, 'Invite someone')
  await page.getByLabel('Email').fill('designer@example.com')
  await inspect(page, 'invite-form')
  await press(page, 'Create the link')
  const link = await page.getByTestId('secret').locator('pre').innerText()
  await press(page, 'Done')
  await expect(page.getByRole('table', { name: 'Open invitations' })).toContainText('designer@example.com')
  await inspect(page, 'people')

  const member = await newPage(null)
  await member.goto(link)
  await expect(member.getByText('Admin invited you as a member')).toBeVisible()
  await submit(member, { Name: 'Design Lead', Password: PASSWORD }, 'Create account')
  await expect(member).toHaveURL('/inbox')
  await member.goto('/people/me')
  await press(member, 'Add a capability')
  await press(member, 'Save profile')
  await expect(member.getByText('Must not be blank.')).toBeVisible()
  await member.getByLabel('Capability 1: topic').fill('design')
  await member.getByLabel('Capability 1: description').fill('Judges <b>wording</b> and layout')
  const preview = member.getByRole('complementary', { name: 'Preview' })
  await expect(preview).toContainText('Judges: "design"')

  // The member's unsaved edit must neither be lost to this change nor undo it.
  await page.getByRole('link', { name: 'Design Lead' }).click()
  await press(page, 'Remove git.push')
  await submit(page, { 'Scope to add': 'release.publish' }, 'Add scope')
  await press(page, 'Save profile')
  await expect(preview).toContainText('release.publish')
  await press(member, 'Save profile')
  await expect(page.getByLabel('Capability 1: description')).toHaveValue('Judges <b>wording</b> and layout')
  await expect(preview).not.toContainText('git.push')
  await inspect(page, 'profile-admin')

  await press(member, 'Name a stand-in')
  await member.getByLabel('Stand-in', { exact: true }).selectOption(admin.id)
  const day = new Date(Date.now() + 3 * 86_400_000).toISOString().slice(0, 10)
  await member.getByLabel('Until').fill(day)
  await inspect(member, 'away-form')
  await member.getByLabel('Time (optional)').pressSequentially('09')
  await press(member, 'Save stand-in')
  await expect(member.getByLabel('Time (optional)')).toHaveAccessibleDescription(/Must be a time/)
  await member.keyboard.press('Backspace')
  await press(member, 'Save stand-in')
  await expect(page.getByText('Covered by Admin')).toBeVisible()
  const { items } = (await admin.get('/people')).body
  expect(items.find(({ name }) => name === 'Design Lead').away.until).toBe(new Date(`${day}T23:59:59`).toISOString())
  await screenshot(member, 'profile-away')
  await press(member, 'End now')
  await expect(page.getByText('Covered by Admin')).toBeHidden()

  await press(page, 'Deactivate')
  await page.getByRole('dialog').getByRole('button', { name: 'Deactivate' }).click()
  await expect(member).toHaveURL(/\/sign-in/)
  await press(page, 'Reactivate')
  await press(page, 'Change role')
  await page.getByRole('radio', { name: 'Auditor' }).check()
  await press(page, 'Save role')
  await expect(page.getByText('Auditor · designer@example.com')).toBeVisible()
})

test('an auditor manages their own tokens and password, and no profile', async ({ newPage, addPerson, admin }) => {
  const auditor = await addPerson('auditor')
  const page = await newPage(auditor)
  await page.goto(`/people/${admin.id}`)
  await expect(page.getByRole('heading', { name: 'What agents are told' })).toBeVisible()
  await expect(page.getByRole('button', { name: /Save|Deactivate|stand-in/ })).toHaveCount(0)

  await page.goto('/settings/account')
  await press(page, 'New token')
  await submit(page, { 'Token name': 'Exports' }, 'Create token')
  const authorization = `Bearer ${await page.getByTestId('secret').locator('pre').innerText()}`
  const status = async () => (await auditor.send('GET', '/people/me', undefined, { authorization })).status
  await press(page, 'Done')
  expect(await status()).toBe(200)
  await inspect(page, 'account')
  await press(page, 'Revoke Exports')
  await press(page, 'Revoke token')
  await expect.poll(status).toBe(401)

  await submit(page, { 'Current password': 'not this one', 'New password': PASSWORD }, 'Change password')
  await expect(page.getByText('This is not your current password.')).toBeVisible()
  await submit(page, { 'Current password': auditor.password }, 'Change password')
  await expect(page.getByText('Password changed')).toBeVisible()
})
