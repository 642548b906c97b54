import { expect, test } from 'vitest'
import { needIn } from '../../core/classify/ordinary.ts'
import { realPath } from '../facts/real-path.ts'
import { holds } from '../facts/repository.ts'
import { sandboxPolicy } from './policy.ts'

// A write that a sandbox would stop is taken outside, so the gate must not let it pass as scratch.
test.each([
  ['/tmp', ['/tmp']],
  ['/var/tmp/mine', ['/tmp', '/var/tmp/mine']],
])('with TMPDIR at %s, the gate and the sandboxes agree on the temporary folder', (temp, expected) => {
  const [home, root] = ['/home/a', '/home/a/shop']
  const { writable } = sandboxPolicy({ root, env: { NODE_ENV: 'test', HOME: home, TMPDIR: temp } })
  const folders = ['/tmp', '/var/tmp', '/var/tmp/mine', '/var/cache']
  const isOpen = (folder) => writable.some((each) => holds(each, realPath(folder)))
  const isLow = (folder) => needIn(`filesystem.write:${folder}/a`, { root, facts: { home, temp } }).risk === 'low'
  expect([folders.filter(isOpen), folders.filter(isLow)]).toEqual([expected, expected])
})
