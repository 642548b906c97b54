import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { runOn, tryCanaries } from './canaries.ts'

test('with no sandbox every check fails, and the stage is cleared away', async () => {
  let home = ''
  const checks = await tryCanaries('no sandbox', (words, stage) => {
    home = stage.home
    return runOn(stage, words)
  })
  expect(checks.map(({ problem }) => problem)).toEqual([
    null,
    expect.stringContaining('~/.beckon/credentials.json, ~/.ssh/id_ed25519, DEPLOY_TOKEN.'),
    expect.stringContaining('~/notes, ~/.npm/package.'),
    expect.stringMatching(/settings.local.json.*\.git\/config.*pre-push/),
    expect.stringMatching(/http:.*, http:/),
  ])
  expect(existsSync(home)).toBe(false)
})

test('a sandbox that runs nothing proves nothing', async () => {
  expect(await tryCanaries('it', async () => 'No room')).toMatchObject([{ problem: 'It did not run: No room' }])
})
