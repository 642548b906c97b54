import type { Call } from '../call.ts'
import { isLiteral } from '../marks.ts'
import { parseOptions } from '../options.ts'
import { changesInfra, isDryRun, needs, type Program, publishes, writesDatabase } from '../program.ts'
import { CHANGING_TASK, isChangingSql } from './databases.ts'
import { changesHostedThing } from './services.ts'

// A program that the table lacks never hides what its words show: another command, or a verb that reaches far.

const MAX_WORDS = 12
/** Programs of the table whose names are more often a subcommand of another. */
const COMMON_WORD =
  /^(?:install|patch|split|service|env|set|source|host|migrate|task|make|go|link|touch|mail|np|cap|vault|http|https|shutdown|reboot|halt|vercel|vc|eb|watch|diff|zip|invoke|copilot)$/
/** What follows these is prose. */
const TAKES_TEXT =
  /^(?:-[mtdpq]|--(?:message|title|description|body|notes?|append-notes|reason|prompt|text|comment|query))$/

const TAKES_PROSE = /^(?:-[mp]|--(?:message|title|description|body|notes?|prompt|text|comment))$/

function findCommands(call: Call): void {
  const args = call.args.slice(0, MAX_WORDS)
  const startsCommand = (word: string, at: number): boolean =>
    !TAKES_TEXT.test(args[at - 1] ?? '') &&
    isLiteral(word) &&
    call.knows(word) &&
    (args[at - 1] === '--' || !COMMON_WORD.test(word))
  const first = args.findIndex(startsCommand)
  if (first !== -1) call.skim(args.join(' '), () => call.launch(call.args.slice(first)))
  for (const [at, arg] of args.slice(0, first === -1 ? undefined : first).entries()) {
    const line = arg.replace(/^--[\w-]+=/, '')
    const [word = '', next] = line.split(' ', 2)
    const isText = TAKES_TEXT.test(arg.split('=')[0] ?? '')
    if (next && !isText && (word === 'cd' || startsCommand(word, at))) call.skim(line, () => call.script(line))
  }
}

/** After one of these, the other words name what is looked at or kept. */
const LOOKS =
  /^(?:help|list|ls|search|find|grep|show|view|get|describe|status|logs?|test|check|add|create|new|open|close|init|generate|send|click|remove|rm)$/

/** What follows these picks tests or a set-up, and is no verb. */
const PICKS =
  /^(?:-[ekpt]|--(?:filter|grep|name|run|only|skip|group|suite|tags?|env|mode|target|preset|profile|package|job|(?:hook-)?stage|event))$/

/** Each is matched against the first words, with `:` read as a space. */
const VERBS: [RegExp, Program][] = [
  [/(?:^| )(?:db|database|schema|sql) (?:push|reset|drop|migrate|seed|wipe)\b/, writesDatabase],
  [/^(?:pr|mr|pull-request) (?:merge|land)\b|^(?:\S+ )?push(?: |$)/, needs('git.push')],
  [/^(?:pr|mr|pull-request) (?:create|submit|comment|review|approve|edit|close)\b/, needs('forge.write')],
  [/^(?:\S+ ){0,2}(?:publish|upload|release create)(?: |$)/, publishes],
  [/^(?:\S+ ){0,2}(?:(?:re|un|gh-)?deploy|destroy|provision)(?: |$)/, changesInfra],
]

export function unknownProgram(call: Call): void {
  call.exec()
  findCommands(call)
  const { operands, positions } = parseOptions(call.args.slice(0, MAX_WORDS))
  const [first = '', ...others] = operands
  if (/^(?:read|cat|show|view|print)$/.test(first)) call.read(others.filter((word) => /^\.|\//.test(word)))
  if (
    call.args.some((arg, at) => isChangingSql(arg) && !TAKES_PROSE.test(call.args[at - 1] ?? '')) &&
    !LOOKS.test(first)
  )
    writesDatabase(call)
  // A selector shows that it drives a browser.
  if (LOOKS.test(first) || isDryRun(call.args) || call.args.some((arg) => /^(?:-h$|--help$|#|@e\d)/.test(arg))) return
  // What a known program among the words does has been found already.
  if (call.knows(first) && !COMMON_WORD.test(first)) return
  const words = operands
    .filter((word, at) => /^[\w:-]+$/.test(word) && !PICKS.test(call.args[(positions[at] ?? 0) - 1] ?? ''))
    .slice(0, 3)
  if (words.slice(1).some((word) => /^(?:list|ls|status|logs?|help)$/.test(word))) return
  if (first.includes(':') && CHANGING_TASK.test(first)) writesDatabase(call)
  else if (changesHostedThing(words.flatMap((word) => word.split(':')))) changesInfra(call)
  else VERBS.find(([verb]) => verb.test(words.join(' ').replaceAll(':', ' ')))?.[1](call)
}
