import { parse, type SyntaxNode } from 'unbash'
import type { Facts } from '../../contract/facts.ts'
import { normalizePath } from '../scopes/paths.ts'
import { type Analysis, Effects } from './effects.ts'
import { HOME, isUnknown, withoutMarks } from './marks.ts'
import { type Input, initialState, type Shell } from './state.ts'
import { walkNode } from './walk.ts'

/** In units of about one character handled: enough for a here-document of a megabyte, or thousands of commands. */
const MAX_WORK = 4_000_000
const COST_OF_A_NODE = 200
const COST_OF_A_CHARACTER = 30
const MAX_DEPTH = 200

/** The parser cannot be interrupted, so its work is counted beforehand. */
function costOfParsing(script: string): number {
  let open = 0
  let deepest = 0
  for (const [bracket] of script.matchAll(/[(){}]/g)) {
    open = Math.max(0, open + ('({'.includes(bracket) ? 1 : -1))
    deepest = Math.max(deepest, open)
  }
  // It may scan to the end once for each `$((` and each level of nesting. A here-document is cheap to pass over.
  const scans = 1 + (script.split('$((').length + deepest) / 10
  return script.length * scans + (script.split('<<', 1)[0] ?? '').length * COST_OF_A_CHARACTER
}

function createShell(cwd: string, facts: Facts): Shell {
  let work = 0
  let depth = 0
  const shell: Shell = {
    state: initialState(cwd),
    jumps: 0,
    effects: new Effects(facts),
    spend(units: number): void {
      work += units
      if (work > MAX_WORK || depth > MAX_DEPTH) throw new RangeError('The command is too large to analyse.')
    },
    walk(node: SyntaxNode, input: Input = {}): void {
      depth++
      shell.spend(COST_OF_A_NODE + 5 * (shell.state.values.size + shell.state.functions.size))
      walkNode(shell, node, input)
      depth--
    },
    source(script: string): void {
      shell.spend(costOfParsing(script))
      shell.walk(parse(script))
    },
  }
  return shell
}

/**
 * All the effects of a bash command. It never throws: what cannot be worked out is `shell.opaque`. With `skims`, only
 * what is certain and beyond the ordinary is found.
 */
export function analyzeCommand(
  command: string,
  cwd?: string | null,
  facts: Facts = {},
  { skims = false } = {},
): Analysis {
  const start = normalizePath(withoutMarks(cwd || '.'))
  const shell = createShell(start.replace(/^~/, HOME), facts)
  const script = withoutMarks(command)
  // Shells disagree about a NUL: some drop it and some stop there.
  if (script.includes('\0') || isUnknown(script)) shell.effects.opaque('it holds characters that are not text')
  try {
    if (skims) shell.effects.skim('', () => shell.source(script))
    else shell.source(script)
  } catch (error) {
    shell.effects.opaque(
      error instanceof RangeError ? 'it is too large or too deeply nested' : 'it could not be parsed',
    )
  }
  return shell.effects.result()
}
