import { expect, test } from 'vitest'
import { createLog } from './log.ts'
import { AGENT_KEY_PREFIX, newSecret } from './secrets.ts'

test('a log line is JSON with no key, password or link token, wherever an error carried them', () => {
  const key = newSecret(AGENT_KEY_PREFIX).text
  const error = new Error(`Bad ${key} for postgres://beckon:hunter2@db/x at /reset?token=abc123`, {
    cause: new Error(key),
  })
  const lines: string[] = []
  const log = createLog('info', { write: (line) => void lines.push(line) })
  log.error(
    { err: Object.assign(error, { code: '23505', detail: 'hunter2', client: { password: 'hunter2' } }) },
    `Failed ${key}`,
  )
  expect(lines.join()).not.toMatch(new RegExp(`${key}|hunter2|abc123`))
  expect(JSON.parse(lines.join())).toMatchObject({
    level: 'error',
    err: { code: '23505', message: 'Bad [hidden] for postgres://beckon:[hidden]@db/x at /reset?token=[hidden]' },
  })
})
