import { isDeepStrictEqual } from 'node:util'
import type { JsonObject } from '../../contract/common.ts'
import { BeckonError, invalid } from '../../contract/errors.ts'
import type { Expected } from '../../contract/expected.ts'

/** Refuses an edit that rests on an outdated read. `current` is as the API shows it, read under the edit's lock. */
export function requireExpected(current: object, expected: Expected = {}): void {
  const names = Object.keys(expected)
  const problems = (fields: string[], message: string): BeckonError =>
    invalid(
      fields.map((name) => ({ path: [name], message })),
      'expected',
    )
  const unknown = names.filter((name) => !Object.hasOwn(current, name))
  if (unknown.length > 0) throw problems(unknown, 'Unknown field. Check its spelling.')
  const changed = names.filter((name) => !isDeepStrictEqual((current as JsonObject)[name], expected[name]))
  if (changed.length === 0) return
  throw new BeckonError(
    'conflict',
    `Nothing was saved, because ${changed.join(', ')} changed after you read it. Read it again, and redo your change.`,
    problems(changed, 'It has another value now.').errors,
  )
}
