import type { Call } from '../call.ts'
import { GLOB, isUnknown, UNKNOWN } from '../marks.ts'
import { parseLeadingOptions } from '../options.ts'

const STRING = /"(?:\\.|[^"\\\n])*"/sy
const REGEX = /\/(?:\\.|\[\^?\]?[^\]\n]{0,200}\]|[^/\\\n[])*\//sy
const OTHER = /#[^\n]*|\\\n|[\w.$]+|>>|>=|\|\||\|&|&&|\+\+|--|./sy

function tokenize(program: string): string[] {
  const tokens: string[] = []
  for (let at = 0; at < program.length; ) {
    // After a value, a slash divides.
    const divides = /^(?!(?:print|printf|return|else|case)$)(?:[\w.$")\]]|\+\+|--)/.test(tokens.at(-1) ?? '')
    const pattern = program[at] === '"' ? STRING : program[at] === '/' && !divides ? REGEX : OTHER
    pattern.lastIndex = at
    const token = pattern.exec(program)?.[0]
    if (token === undefined) return [...tokens, UNKNOWN]
    at += token.length
    if (!/^(?:[ \t\r#]|\\\n)/.test(token)) tokens.push(token)
  }
  return tokens
}

/** The text of the string at `at`, when it is the whole of its expression. */
function literalAt(tokens: readonly string[], at: number, neighbour: number): string {
  const token = tokens[at] ?? ''
  const standsAlone = /^[;{}()\n]$/.test(tokens[neighbour] ?? ';')
  return standsAlone && /^"[^\\]*"$/.test(token) ? token.slice(1, -1) : UNKNOWN
}

function readProgram(call: Call, program: string): void {
  const tokens = tokenize(program)
  let depth = 0
  let printDepth: number | null = null
  for (const [at, token] of tokens.entries()) {
    if (token === '(' || token === '[') depth++
    else if (token === ')' || token === ']') depth--
    else if (token === 'print' || token === 'printf') printDepth = depth
    else if (/^[;}]$/.test(token) || (token === '\n' && !/^(?:,|&&|\|\||[?:])$/.test(tokens[at - 1] ?? ''))) {
      printDepth = null
    }
    // Elsewhere, and inside brackets, `>` compares.
    else if ((token === '>' || token === '>>') && printDepth === depth) call.write([literalAt(tokens, at + 1, at + 2)])
    else if (token === 'system') call.script(literalAt(tokens, at + 2, at + 3))
    else if (token === '|' || token === '|&') {
      call.script(tokens[at + 1] === 'getline' ? literalAt(tokens, at - 1, at - 2) : literalAt(tokens, at + 1, at + 2))
    } else if (token === '<' && tokens.slice(Math.max(at - 2, 0), at).includes('getline')) {
      call.read([literalAt(tokens, at + 1, at + 2)])
    } else if (token === 'ENVIRON' && tokens[at - 1] === 'in') call.reveal('environment')
    else if (token === 'ENVIRON') call.printVariables([(tokens[at + 2] ?? '').replaceAll('"', '')])
    else if (token === '@' || token.startsWith('"/inet')) call.exec()
    else if (isUnknown(token) && !/^["/]/.test(token)) call.opaque('its awk program cannot be read')
  }
}

export function awk(call: Call): void {
  const options = parseLeadingOptions(
    call.args,
    '-F -v -f -e -i -l -E -W --field-separator --assign --file --source --include --load --exec',
  )
  const inline = options.has('-f -e -E --file --source --exec') ? [] : options.operands.slice(0, 1)
  const files = options.operands.slice(inline.length).filter((operand) => !/^\w+=/.test(operand))
  for (const program of [...inline, ...options.values('-e --source')]) readProgram(call, program.replaceAll(GLOB, ''))
  call.read([...files, ...options.values('-f --file')])
  const included = options.values('-i --include')
  if (included.some((name) => name.startsWith('inplace'))) call.write(files)
  const loadsCode =
    included.some((name) => !name.startsWith('inplace')) || options.has('-f -E -l -W --file --exec --load')
  if (loadsCode || options.has('-o -p -d -D --pretty-print --profile --dump-variables --debug')) call.exec()
}
