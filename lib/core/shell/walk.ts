import { type AndOr, type Case, type For, forEachChild, type If, type Pipeline, type SyntaxNode } from 'unbash'
import { applyRedirects, runSimpleCommand } from './command.ts'
import { isLiteral, isUnknown, UNKNOWN } from './marks.ts'
import { stagesShowingNames, walkShowingNames } from './names-only.ts'
import { type Input, isolated, merge, noteRead, type Shell, type State, update } from './state.ts'
import { assign, checkSubscript, forgetValues } from './variables.ts'
import { expandText, expandWord } from './words.ts'

const MAX_UNROLLED = 32

function walkFrom(shell: Shell, state: State, node: SyntaxNode, input: Input): State {
  shell.state = state
  shell.walk(node, input)
  return shell.state
}

/** A `cd` is taken to succeed, except by a command that runs because something before it failed. */
function walkAndOr(shell: Shell, { commands, operators }: AndOr, input: Input): void {
  let onFailure = shell.state
  let succeeded = shell.state
  let stopped: State | null = null
  for (const [index, command] of commands.entries()) {
    const isFallback = operators[index - 1] === '||'
    const after = walkFrom(shell, isFallback ? onFailure : succeeded, command, input)
    succeeded = isFallback ? merge(succeeded, after) : after
    stopped = isFallback || !stopped ? after : merge(stopped, after)
    onFailure = merge(onFailure, after)
  }
  shell.state = merge(succeeded, stopped ?? succeeded)
}

function walkPipeline(shell: Shell, { commands, prefixes }: Pipeline, input: Input): void {
  const before = shell.state
  const showingNames = stagesShowingNames(commands)
  for (const [index, command] of commands.entries()) {
    const previous = commands[index - 1]
    const paths =
      previous?.type === 'Command' && previous.name?.text === 'find' ? shell.effects.printedPaths : undefined
    shell.effects.printedPaths = undefined
    const walk = (): State => walkFrom(shell, before, command, previous ? { piped: true, paths } : input)
    if (index < showingNames) walkShowingNames(shell, walk)
    else walk()
  }
  // zsh runs the last stage in this shell and bash does not; after `!`, success means that it failed.
  const isCertain = commands.length === 1 && prefixes.every((prefix) => prefix.type === 'Time')
  if (!isCertain) shell.state = merge(before, shell.state)
}

function walkIf(shell: Shell, node: If, input: Input): void {
  let untaken = shell.state
  const ends = [node, ...node.elif].map((branch) => {
    const tested = walkFrom(shell, untaken, branch.clause, input)
    untaken = merge(untaken, tested)
    return walkFrom(shell, tested, branch.then, input)
  })
  shell.state = ends.reduce(merge, node.else ? walkFrom(shell, untaken, node.else, input) : untaken)
}

function walkCase(shell: Shell, node: Case, input: Input): void {
  shell.walk(node.word)
  const before = shell.state
  let after = before
  let fallsThrough = false
  for (const item of node.items) {
    after = merge(after, walkFrom(shell, fallsThrough ? after : before, item, input))
    fallsThrough ||= item.terminator !== ';;'
  }
  shell.state = after
}

function knowledge({ cwds, trail, values, changed, functions }: State): string {
  return [cwds.join('\0'), trail === null, values.size, changed.size, functions.size].join()
}

/** Walks a loop's body until another round could show nothing new. */
function repeat(shell: Shell, round: () => void): void {
  for (let settled = false; !settled; ) {
    const before = shell.state
    round()
    const after = merge(before, shell.state)
    const moved = after.cwds.join('\0') !== before.cwds.join('\0')
    shell.state = moved ? { ...after, cwds: [UNKNOWN] } : after
    settled = knowledge(shell.state) === knowledge(before)
  }
}

function walkFor(shell: Shell, node: Pick<For, 'name' | 'wordlist' | 'body'>, input: Input, inOrder: boolean): void {
  const items = node.wordlist?.flatMap((word) => expandWord(shell, word)) ?? []
  const round = (value: string): void => {
    assign(shell, node.name.value, value)
    shell.walk(node.body, input)
  }
  if (inOrder && items.length > 0 && items.length <= MAX_UNROLLED && items.every(isLiteral)) {
    for (const item of items) round(item)
    return
  }
  // The body sees an unknown value, so the paths in the list would go unnoticed.
  for (const path of items.filter((item) => /[./]/.test(item))) noteRead(shell, path)
  // Each match of one glob is taken for the glob. What is made of it stays in the glob's folder, or is unknown.
  const [glob = UNKNOWN] = items.length === 1 && !items.some(isUnknown) ? items : []
  repeat(shell, () => round(glob))
}

/** After `break`, `continue` or `return`, what follows in the block may or may not have run. */
function walkBlock(shell: Shell, statements: readonly SyntaxNode[], input: Input): void {
  let early: State | null = null
  for (const statement of statements) {
    const jumps = shell.jumps
    shell.walk(statement, input)
    if (shell.jumps > jumps) early = merge(early ?? shell.state, shell.state)
  }
  if (early) shell.state = merge(early, shell.state)
}

/** Finds the effects of one node of the syntax tree, and leaves `shell.state` as the node would. */
export function walkNode(shell: Shell, node: SyntaxNode, input: Input): void {
  const children = (): void => forEachChild(node, (child) => shell.walk(child, input))
  const handlers: { [Type in SyntaxNode['type']]?: (node: Extract<SyntaxNode, { type: Type }>) => void } = {
    Script: ({ errors, commands }) => {
      if (errors?.length) shell.effects.opaque('it could not be parsed')
      walkBlock(shell, commands, input)
    },
    CompoundList: ({ commands }) => walkBlock(shell, commands, input),
    Statement: ({ background }) => (background ? isolated(shell, children) : children()),
    Subshell: () => isolated(shell, children),
    Coproc: () => isolated(shell, children),
    Command: (command) => {
      const run = (): void => runSimpleCommand(shell, command, input)
      if (stagesShowingNames([command]) > 0) walkShowingNames(shell, run)
      else run()
    },
    Redirected: ({ command, redirects }) => shell.walk(command, applyRedirects(shell, redirects, input).input),
    AndOr: (list) => walkAndOr(shell, list, input),
    Pipeline: (pipeline) => walkPipeline(shell, pipeline, input),
    If: (branches) => walkIf(shell, branches, input),
    Case: (branches) => walkCase(shell, branches, input),
    For: (loop) => walkFor(shell, loop, input, true),
    Select: (loop) => walkFor(shell, loop, input, false),
    While: () => repeat(shell, children),
    ArithmeticFor: () => repeat(shell, children),
    Function: ({ name, body }) => {
      // The body counts even with no call in sight: the shell may outlive this command.
      update(shell, { functions: new Map([...shell.state.functions, [name.value, body]]) })
      isolated(shell, () => shell.walk(body))
    },
    TestUnary: ({ operator, operand }) => {
      const text = expandText(shell, operand)
      checkSubscript(shell, text)
      if (/^-[defLrswx]$/.test(operator)) noteRead(shell, text)
    },
    Word: (word) => checkSubscript(shell, expandText(shell, word)),
    ArithmeticWord: (word) => {
      checkSubscript(shell, expandText(shell, { ...word, type: 'Word', text: word.value, parts: word.parts }))
      forgetValues(shell)
    },
  }
  const handler = handlers[node.type] as ((node: SyntaxNode) => void) | undefined
  if (handler) handler(node)
  else children()
}
