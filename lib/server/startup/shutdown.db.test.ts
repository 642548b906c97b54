import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createScratchDatabase } from '../testing/database.ts'
import { copyEmbeddedTemplate } from '../testing/template.ts'
import { readSettings } from './settings.ts'
import { startServer } from './start.ts'

test('the work of a caller who has hung up ends before the database closes', async () => {
  const dataDir = mkdtempSync(join(tmpdir(), 'beckon-test-'))
  const scratch = await createScratchDatabase()
  onTestFinished(async () => {
    rmSync(dataDir, { recursive: true })
    await scratch?.drop()
  })
  if (!scratch) await copyEmbeddedTemplate(join(dataDir, 'postgres'))
  const { url, ctx, close } = await startServer(readSettings({ port: '0', dataDir }, { DATABASE_URL: scratch?.url }))

  // The stop comes while the call has many statements still to send.
  const hangUp = new AbortController()
  const order: string[] = []
  const { check, close: closeDatabase } = ctx.database
  vi.spyOn(ctx.database, 'close').mockImplementation(() => {
    order.push('closed')
    return closeDatabase()
  })
  let closing: Promise<void> | undefined
  vi.spyOn(ctx.database, 'check').mockImplementation(async () => {
    hangUp.abort()
    closing = close()
    for (let count = 0; count < 200; count++) await check()
    order.push('worked')
  })
  await expect(fetch(`${url}/api/health`, { signal: hangUp.signal })).rejects.toThrow()
  await closing
  expect(order).toEqual(['worked', 'closed'])
})
