import type { SyntaxNode } from 'unbash'
import { isEnvFile } from '../scopes/secrets.ts'
import type { Shell } from './state.ts'

// `cut -d= -f1 .env` is how a careful agent learns which variables are set. It shows no value.

const DROPS_VALUES =
  /^(?:cut (?:-d ?= -f ?1|-f ?1 -d ?=)|awk -F ?= \{ ?print \$1 ?\}|sed (?:-E )?s\/=\.[*+]\$?\/[^&\\/]*\/g?|grep (?:-[Eh] )?-[Eh]*o[Eh]* \^\[[\w-]+\]\\?[*+]=?)(?: [\w./][\w./-]*)*$/
const COUNTS = /^(?:wc -l|grep -[iE]*[cq][iE]* \S+)$/
const KEEPS_LINES = /^(?:env$|printenv$|(?:cat|sort|head|tail|e?grep)\b(?!.* -\S*[oz]))/
/** The second line of a value that runs over several, as a private key does. */
const STRAY_LINE = '^[^#=]{20,}=*$'

function lineOf(node: SyntaxNode): string {
  if (node.type !== 'Command' || !node.name) return ''
  const isDiverted = node.redirects.some(
    (each) => each.type !== 'Redirect' || each.descriptor?.type !== 'FileDescriptor' || each.descriptor.value !== 2,
  )
  const words = [node.name, ...node.args].map((word) =>
    word.type === 'Word' && !/\$\(|`|<\(/.test(word.text) ? word.value : '\n',
  )
  return isDiverted || node.prefix.length > 0 || words.includes('\n') ? '' : words.join(' ')
}

/** How many stages, from the first, end in one that drops each value. */
export function stagesShowingNames(stages: readonly SyntaxNode[]): number {
  const lines = stages.map(lineOf)
  const last = lines.findIndex((line) => DROPS_VALUES.test(line) || COUNTS.test(line))
  return lines.slice(0, Math.max(last, 0)).every((line) => KEEPS_LINES.test(line)) ? last + 1 : 0
}

/** Walks such a stage. Only the runner's side can tell that each line of a file has a name. */
export function walkShowingNames({ effects }: Shell, walk: () => void): void {
  const { secrets, questions, facts } = effects
  const showedEnvironment = secrets.shown.has('environment')
  for (const path of secrets.capture(walk))
    if (facts.home && isEnvFile(path)) questions.searches.push({ path, patterns: [STRAY_LINE], syntax: 'extended' })
    else secrets.read(path)
  if (!showedEnvironment) secrets.shown.delete('environment')
}
