import { LIMITS } from '../contract/common.ts'
import { type Issue, invalid } from '../contract/errors.ts'
import { decimalOf, ExactNumber, isContainer } from '../contract/json.ts'

const LONE_SURROGATE = /\p{Surrogate}/u
const MAX_ISSUES = 20

function textProblem(text: string): string | null {
  if (text.includes('\0')) return 'holds a NUL character. Remove it, or send the text as base64.'
  if (LONE_SURROGATE.test(text)) return 'holds half of a surrogate pair. Cut text between characters, not inside one.'
  return null
}

const isTooLong = (number: ExactNumber): boolean =>
  number.text.length > LIMITS.numberDigits || Math.abs(decimalOf(number).power) > LIMITS.numberDigits

/** The parts of parsed JSON that Postgres cannot store or that have no canonical form to sign. */
function unstorableParts(root: unknown): Issue[] {
  const issues: Issue[] = []
  const path: string[] = []
  const report = (message: string): void => void issues.push({ path: [...path], message })

  function visit(value: unknown): void {
    if (typeof value === 'string') {
      const problem = textProblem(value)
      if (problem) report(`The text ${problem}`)
    } else if (typeof value === 'number') {
      if (!Number.isFinite(value)) report('The number is too large. Send it as text.')
    } else if (value instanceof ExactNumber) {
      if (isTooLong(value)) report(`The number has more than ${LIMITS.numberDigits} digits. Send it as text.`)
    } else if (isContainer(value)) {
      if (path.length >= LIMITS.bodyDepth) report(`Nested more than ${LIMITS.bodyDepth} deep. Flatten it.`)
      else visitEntries(value)
    }
  }

  function visitEntries(container: object): void {
    for (const [key, item] of Object.entries(container)) {
      if (issues.length >= MAX_ISSUES) return
      const problem = textProblem(key)
      if (problem) report(`The name ${JSON.stringify(key)} ${problem}`)
      path.push(key)
      visit(item)
      path.pop()
    }
  }

  visit(root)
  return issues
}

export function requireStorable<T>(value: T): T {
  const issues = unstorableParts(value)
  if (issues.length > 0) throw invalid(issues)
  return value
}
