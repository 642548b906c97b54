import { expect, screenshot, test } from './fixtures/index.ts'
import { inspect } from './fixtures/looks.ts'

test('the API reference needs no sign-in and nothing from elsewhere', async ({ newPage, server }) => {
  const page = await newPage(null)
  const origins = new Set<string>()
  page.on('request', (request) => origins.add(new URL(request.url()).origin))
  await page.goto('/reference')
  await expect(page.getByRole('heading', { name: 'Errors' })).toBeVisible()
  await screenshot(page, 'reference')

  await page.getByRole('searchbox').fill('post call a person')
  await page.getByText('Call a person', { exact: true }).click()
  await page.getByText('Fields of grant').first().click()
  await expect(page.getByText('Idempotency-Key (header)')).toBeVisible()
  await expect(page.getByText('"once" | "session"', { exact: true })).toBeVisible()
  await inspect(page, 'reference-open')

  await page.getByRole('searchbox').fill('teleport')
  await expect(page.getByText('No operation matches')).toBeVisible()
  expect([...origins]).toEqual([server.url])
})
