import { type Command, forEachChild, parse, type SyntaxNode, type Word, type WordPart } from 'unbash'
import { GLOB, HOME, UNKNOWN, withoutMarks } from './marks.ts'

/** The simple commands of a command line, each as its words. */
export interface Steps {
  steps: string[][]
  /** Whether those words are all there is to it: no variable, function, glob or background job. */
  isPlain: boolean
}

const MAX_LENGTH = 200_000
const PLAIN_NODE =
  /^(?:Script|Statement|CompoundList|AndOr|Pipeline|Negation|Subshell|BraceGroup|If|Elif|While|Command|Redirected|Redirect|FileDescriptor|HereString|HereDoc\w*|Word|Literal|SingleQuoted|DoubleQuoted|CommandExpansion)$/

/** A substitution in quotes is one unknown word. Without them it may be any number of words, like a glob. */
function textOf(part: WordPart, quoted: boolean): string {
  if (part.type === 'Literal' || part.type === 'SingleQuoted') return part.value
  if (part.type === 'DoubleQuoted') return part.parts.map((child) => textOf(child, true)).join('')
  return quoted ? UNKNOWN : GLOB
}

function wordOf({ parts, value, text }: Word): string {
  const word = parts?.map((part) => textOf(part, false)).join('') ?? value
  return /^~(?:\/|$)/.test(text) ? HOME + word.slice(1) : word
}

const wordsOf = ({ name, args }: Command): string[] =>
  name ? [name, ...args].map((word) => (word.type === 'Word' ? wordOf(word) : GLOB)) : []

/** Unlike the analysis, this looks through nothing: `sudo git push` is a run of `sudo`. */
export function readSteps(command: string): Steps {
  const found: Steps = { steps: [], isPlain: true }
  function visit(node: SyntaxNode): void {
    const isPlain =
      node.type === 'SimpleExpansion'
        ? node.text === '$?'
        : PLAIN_NODE.test(node.type) && !(node.type === 'Statement' && node.background)
    if (!isPlain || (node.type === 'Script' && node.errors?.length)) found.isPlain = false
    if (node.type === 'Command' && node.name) found.steps.push(wordsOf(node))
    forEachChild(node, visit)
  }
  if (command.length > MAX_LENGTH) return { steps: [], isPlain: false }
  try {
    visit(parse(withoutMarks(command)))
  } catch {
    return { steps: [], isPlain: false }
  }
  return { ...found, isPlain: found.isPlain && !found.steps.flat().some((word) => word.includes(GLOB)) }
}
