import { excerpt, say } from '../json-schema/wording.ts'
import { either } from '../wording/grammar.ts'
import type { Notes } from './types.ts'

const MOST_EXAMPLES = 3
const LONGEST_RULE = 6

const ESCAPED_SIGN = String.raw`\\[^\w\s]`
const PLAIN_SIGN = String.raw`[^\\()[\]{}|^$*+?.]`
/** One character or class, and how often it repeats. The pattern is only read, never run. */
const PIECE = new RegExp(
  String.raw`(\[[^\]^][^\]]*\]|\\[dw]|\.|${ESCAPED_SIGN}|${PLAIN_SIGN})([*+?]|\{\d+(?:,\d*)?\})?`,
  'guy',
)
const CLASS_MEMBER = new RegExp(String.raw`\\[dw]|\w-\w|${ESCAPED_SIGN}|[^\\]`, 'guy')
const CLASS_ESCAPES: Record<string, string[]> = { '\\d': ['0-9'], '\\w': ['A-Z', 'a-z', '0-9', '_'] }
const COUNTS: Record<string, string> = { '': '1', '?': 'at most 1', '+': '1 or more', '*': 'any number' }

const quoted = (text: string): string => `“${excerpt(text)}”`
const unescaped = (sign: string): string => sign.replace(/^\\/, '')

/** The matches of a sticky expression, if together they are the whole text. */
function pieces(text: string, piece: RegExp): RegExpExecArray[] | undefined {
  const found = [...text.matchAll(piece)]
  return found.map(([whole]) => whole).join('') === text ? found : undefined
}

function membersOf(atom: string): string[] | undefined {
  const members = atom.startsWith('[') ? pieces(atom.slice(1, -1), CLASS_MEMBER)?.map(([whole]) => whole) : [atom]
  // A hyphen between two signs is a range by their codes, which has no plain words.
  if (members?.slice(1, -1).includes('-')) return undefined
  return members?.flatMap((member) => CLASS_ESCAPES[member] ?? unescaped(member))
}

function describeRun(atom: string, repeat: string): string | undefined {
  const count = COUNTS[repeat] ?? repeat.slice(1, -1).replace(/,$/, ' or more').replace(',', ' to ')
  if (atom === '.') return repeat === '*' ? 'anything' : `${count} of any character`
  const members = membersOf(atom)?.map((member) => (/^\w-\w$/.test(member) ? member.replace('-', '–') : quoted(member)))
  return members && `${count} of ${either(members)}`
}

/** A pattern that is a plain sequence, in words. One with groups or alternatives reads no better that way. */
function describePattern(pattern: string): string | undefined {
  const [, start, body = '', end] = /^(\^?)(.*?)((?<!\\)\$)?$/s.exec(pattern) ?? []
  const steps: (string | { literal: string })[] = []
  for (const [, atom = '', repeat = ''] of pieces(body, PIECE) ?? []) {
    const last = steps.at(-1)
    const isLiteral = repeat === '' && !/^(\[|\.|\\[dw])/.test(atom)
    if (isLiteral && typeof last === 'object') last.literal += unescaped(atom)
    else steps.push(isLiteral ? { literal: unescaped(atom) } : (describeRun(atom, repeat) ?? ''))
  }
  if (steps.length === 0 || steps.length > LONGEST_RULE || steps.includes('')) return undefined
  const verb = start ? (end ? 'be' : 'start with') : end ? 'end with' : 'contain'
  return `It must ${verb} ${steps.map((step) => (typeof step === 'string' ? step : quoted(step.literal))).join(', then ')}.`
}

function advice(pattern: string, { description, examples = [] }: Notes): string {
  const samples = examples.filter((example) => typeof example === 'string').slice(0, MOST_EXAMPLES)
  const rule = pattern.endsWith('…') ? undefined : describePattern(pattern)
  const told = description && excerpt(description.trim()).replace(/(?<![.!?…])$/, '.')
  const sample = samples.length > 0 && `For example: ${either(samples.map(quoted))}.`
  return (
    [told, rule, sample].filter(Boolean).join(' ') ||
    'The agent gave no example. If its pattern does not help, decline with a note that asks for one.'
  )
}

/**
 * The server's sentence for a missed pattern, which is meant for programs, as one that a person can act on.
 * The pattern follows on a line of its own. Any other message comes back as it is.
 */
export function rewordPatternProblem(message: string, notes: Notes): string {
  const lead = say.pattern('')
  const at = message.indexOf(lead)
  if (at < 0) return message
  const pattern = message.slice(at + lead.length)
  // After another sentence it is about an entry's name, which the notes on its value do not describe.
  const opening = at === 0 ? 'This is not in the expected form. ' : message.slice(0, at)
  return `${opening}${advice(pattern, at === 0 ? notes : {})}\nThe agent’s pattern: ${pattern}`
}
