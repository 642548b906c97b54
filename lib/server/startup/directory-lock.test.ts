import { mkdtemp, rm, stat } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { dialHolder, lockDirectory } from './directory-lock.ts'

test.each([
  ['a short path', 'data'],
  ['a path too long for a socket', 'long name '.repeat(15).trim()],
])('of several contenders for %s one wins, until it lets go', async (_, name) => {
  const parent = await mkdtemp(join(tmpdir(), 'beckon-lock-'))
  onTestFinished(() => rm(parent, { recursive: true }))
  const directory = join(parent, name)
  expect(await dialHolder(directory)).toBeNull()

  const winners = (await Promise.all(Array.from({ length: 4 }, () => lockDirectory(directory)))).filter(Boolean)
  expect(winners).toHaveLength(1)
  expect((await stat(directory)).mode & 0o777).toBe(0o700)
  expect((await dialHolder(directory))?.destroy()).toBeDefined()

  await winners[0]?.release()
  expect(await dialHolder(directory)).toBeNull()
  const next = await lockDirectory(directory)
  expect(next).not.toBeNull()
  await next?.release()
})
