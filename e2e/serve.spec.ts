import { get } from 'node:http'
import { expect, expectAccessible, test } from './fixtures/index.ts'

const statusAs = (url: string, host: string) =>
  new Promise((resolve, reject) =>
    get(url, { headers: { host } }, (reply) => resolve(reply.resume().statusCode)).on('error', reject),
  )

test('a page runs under a strict policy with a fresh nonce, and cannot be framed', async ({ page, admin }) => {
  const response = await page.goto('/no-such-page')
  const headers = response?.headers() ?? {}
  const policy = headers['content-security-policy']
  expect(policy).toMatch(/script-src 'nonce-[^']+' 'strict-dynamic';/)
  expect(policy).toContain("frame-ancestors 'none'")
  expect(headers['x-content-type-options']).toBe('nosniff')
  expect((await page.reload())?.headers()['content-security-policy']).not.toBe(policy)
  expect(await page.evaluate(async () => (await (await fetch('/api/v1/people/me')).json()).id)).toBe(admin.id)
  await expectAccessible(page)
})

test('it answers only to its own host names', async ({ server, addPerson }) => {
  await addPerson('member')
  const { port } = new URL(server.url)
  expect(await statusAs(`${server.url}/api/health`, `localhost:${port}`)).toBe(200)
  expect(await statusAs(`${server.url}/api/health`, `other.example.com:${port}`)).toBe(403)
  expect(await statusAs(server.url, `other.example.com:${port}`)).toBe(403)
})
