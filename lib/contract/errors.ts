import type { z } from 'zod'
import { issueWords } from './issue-words.ts'
import { ExactNumber, isContainer } from './json.ts'
import { withoutOptionalNulls } from './nulls.ts'
import type { FieldError, PasskeyChallenge, Problem } from './problem.ts'

// The hook loads this on every tool call, so nothing that it imports may build a schema.

/** Every error that Beckon reports. REST, MCP and the CLI all derive theirs from this table. */
export const ERRORS = {
  unreadable: { status: 400, title: 'Unreadable request', retry: false },
  unauthenticated: { status: 401, title: 'Not signed in', retry: false },
  forbidden: { status: 403, title: 'Not allowed', retry: false },
  beyond_authority: { status: 403, title: 'Beyond your authority', retry: false },
  passkey_required: { status: 403, title: 'Passkey required', retry: false },
  not_found: { status: 404, title: 'Not found', retry: false },
  already_settled: { status: 409, title: 'Already settled', retry: false },
  conflict: { status: 409, title: 'Conflict', retry: false },
  too_large: { status: 413, title: 'Too large', retry: false },
  invalid: { status: 422, title: 'Invalid input', retry: false },
  too_many_pending: { status: 429, title: 'Too many pending requests', retry: false },
  rate_limited: { status: 429, title: 'Too many attempts', retry: true },
  internal: { status: 500, title: 'Internal error', retry: false },
  unavailable: { status: 503, title: 'Unavailable', retry: true },
} as const
export type ErrorCode = keyof typeof ERRORS

type Details = ErrorOptions & { retryAfterSeconds?: number; passkey?: PasskeyChallenge | undefined }

export class BeckonError extends Error {
  override readonly name: string = 'BeckonError'
  readonly code: ErrorCode
  readonly status: number
  readonly errors: FieldError[]
  /** How long to wait, where waiting is the mend. */
  readonly retryAfterSeconds: number | undefined
  /** Where a touch of a passkey is the mend. */
  readonly passkey: PasskeyChallenge | undefined

  constructor(code: ErrorCode, message: string, errors: FieldError[] = [], options?: Details) {
    super(message, options)
    this.code = code
    this.status = ERRORS[code].status
    this.errors = errors
    this.retryAfterSeconds = options?.retryAfterSeconds
    this.passkey = options?.passkey
  }

  toProblem(): Problem {
    const { code, status, errors } = this
    const problem = { type: `urn:beckon:error:${code}`, title: ERRORS[code].title, status, code, detail: this.message }
    if (this.passkey) return { ...problem, passkey: this.passkey }
    return errors.length > 0 ? { ...problem, errors } : problem
  }
}

export interface Issue {
  path: readonly PropertyKey[]
  message: string
}

const MAX_FIELD_ERRORS = 100

/** A 422 that names each field. `prefix` is where the checked value stands in the body. */
export function invalid(issues: readonly Issue[], ...prefix: PropertyKey[]): BeckonError {
  const errors = issues.slice(0, MAX_FIELD_ERRORS).map(({ path, message }) => {
    const parts = [...prefix, ...path].map(String)
    const pointer = parts.map((part) => `/${part.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('')
    return { path: parts.join('.'), pointer, message }
  })
  const shown = errors.slice(0, 3).map(({ path, message }) => (path ? `${path}: ${message}` : message))
  const more = issues.length > shown.length ? ` (and ${issues.length - shown.length} more)` : ''
  return new BeckonError('invalid', shown.join(' ') + more, errors)
}

export const invalidField = (path: string, message: string): BeckonError =>
  invalid([{ path: path.split('.'), message }])

export const notFound = (what: string, id: string): BeckonError =>
  new BeckonError('not_found', `There is no ${what} ${JSON.stringify(id.slice(0, 200))}. Check the id.`)

/** Beckon's own numbers are doubles: a confidence of 0.90000000000000002 is 0.9. False if there is nothing to round. */
function roundAt(input: unknown, path: readonly PropertyKey[]): boolean {
  const [key, ...rest] = path
  if (key === undefined || !isContainer(input)) return false
  const value: unknown = Reflect.get(input, key)
  return value instanceof ExactNumber ? Reflect.set(input, key, Number(value.text)) : roundAt(value, rest)
}

/** Parses `input`, or throws a 422 with one entry for each problem and each unknown field. */
export function parseInput<T extends z.ZodType>(schema: T, given: unknown): z.output<T> {
  const plain = schema.safeParse(given)
  if (plain.success) return plain.data
  const input = withoutOptionalNulls(schema, given)
  const parsed = schema.safeParse(input, { error: issueWords })
  if (parsed.success) return parsed.data
  if (parsed.error.issues.filter(({ path }) => roundAt(input, path)).length > 0) return parseInput(schema, input)
  throw invalid(
    parsed.error.issues.flatMap((issue): Issue[] =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => ({ path: [...issue.path, key], message: 'Unknown field. Check its spelling.' }))
        : [issue],
    ),
  )
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))
