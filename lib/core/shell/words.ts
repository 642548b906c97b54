import type { Assignment, HereDoc, ParameterExpansionPart, Word, WordPart } from 'unbash'
import { forEachChild } from 'unbash'
import { expandBraces } from '../scopes/glob.ts'
import { GLOB, HOME, isUnknown, UNKNOWN, withoutMarks } from './marks.ts'
import { isolated, type Shell } from './state.ts'
import { temporaryFile } from './temporary.ts'
import { assign, forgetValues, lookUp } from './variables.ts'

/** Where an unquoted value falls into several words. */
const SPLIT = '\uFDD3'
/** Literal braces and commas are swapped for these while the others are expanded. */
const DISGUISES: Record<string, string> = { '{': '\uFDD4', '}': '\uFDD5', ',': '\uFDD6' }

function disguise(text: string): string {
  return text.replace(/[{},]/g, (character) => DISGUISES[character] as string)
}

function reveal(text: string): string {
  return text.replace(/[\uFDD4-\uFDD6]/g, (mask) => '{},'.charAt(mask.charCodeAt(0) - 0xfdd4))
}

function markGlobs(text: string): string {
  return text.replace(/(?<!\uFDD1)[*?[]/g, `${GLOB}$&`)
}

function variable(shell: Shell, name: string, quoted: boolean): string {
  const value = lookUp(shell, name)
  const { secrets } = shell.effects
  if (isUnknown(value)) secrets.expanded.push(...secrets.inVariable(name))
  if (quoted) return value
  return shell.state.changed.has('IFS') ? UNKNOWN : markGlobs(value).replace(/[ \t\n]+/g, SPLIT)
}

function parameter(shell: Shell, part: ParameterExpansionPart, quoted: boolean): string {
  const { operation, index, prefix } = part
  const { expanded } = shell.effects.secrets
  const before = expanded.length
  const value = variable(shell, part.parameter, quoted)
  if (!operation && !index && !prefix) return value
  // `${#KEY}` and `${KEY:+set}` show nothing of the value.
  if (/^\$\{(?:#\w+\}|\w+:?\+)/.test(part.text)) expanded.length = before
  if (/^\$\{TMPDIR:?-\/tmp\/?\}$/.test(part.text)) return value || '/tmp'
  forEachChild(part, (child) => shell.walk(child))
  // An index or an offset is arithmetic, which can assign, unless it is a plain number.
  const isPlain = /^\$\{\w+(?:\[[\d@*]+\]|(?::[ -]*\d+){1,2})\}$/.test(part.text)
  if ((index || operation?.type === 'Slice') && !isPlain) forgetValues(shell)
  if (operation?.type === 'Default' && operation.operator.endsWith('=')) assign(shell, part.parameter, UNKNOWN)
  if (operation?.type === 'Transform' && operation.operand.value === 'P') {
    shell.effects.opaque('it expands a variable as a prompt, which can run commands')
  }
  return UNKNOWN
}

function expandPart(shell: Shell, part: WordPart, quoted: boolean): string {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
      return part.value
    case 'AnsiCQuoted':
      return withoutMarks(part.value)
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.map((child) => expandPart(shell, child, true)).join('')
    case 'SimpleExpansion':
      return variable(shell, part.text.slice(1), quoted)
    case 'ParameterExpansion':
      return parameter(shell, part, quoted)
    case 'Glob':
    case 'ExtendedGlob': {
      const inner = (part.parts ?? []).map((child) => expandPart(shell, child, true)).join('')
      if (inner.includes(UNKNOWN)) return UNKNOWN
      return quoted ? part.text : GLOB + (part.type === 'Glob' ? part.text : '*')
    }
    case 'BraceExpansion':
      return reveal(braceGroup(shell, part))
    case 'ArithmeticExpansion':
      forEachChild(part, (child) => shell.walk(child))
      return UNKNOWN
    case 'CommandExpansion':
    case 'ProcessSubstitution':
      return substitution(shell, part, quoted)
  }
}

function substitution(shell: Shell, part: Extract<WordPart, { script: unknown }>, quoted: boolean): string {
  const { script, text } = part
  if (!script) shell.effects.opaque('it could not be parsed')
  // `${ …; }` runs in this very shell.
  else if (text.startsWith('${')) shell.walk(script)
  else isolated(shell, () => shell.walk(script, { piped: text.startsWith('>') }))
  if (part.type === 'ProcessSubstitution') return '/dev/fd/63'
  const made = shell.state.functions.has('mktemp') ? null : temporaryFile(shell, text)
  if (made !== null) return made
  const isPwd = (text === '$(pwd)' || text === '`pwd`') && !shell.state.functions.has('pwd')
  return isPwd ? variable(shell, 'PWD', quoted) : UNKNOWN
}

function braceGroup(shell: Shell, group: Extract<WordPart, { type: 'BraceExpansion' }>): string {
  const inner = group.parts
    ?.map((part) => (part.type === 'Literal' ? markGlobs(part.value) : withBraces(shell, part)))
    .join('')
  if (group.text.includes('\\')) return UNKNOWN
  return inner === undefined ? markGlobs(group.text) : `{${inner}}`
}

function withBraces(shell: Shell, part: WordPart): string {
  return part.type === 'BraceExpansion' ? braceGroup(shell, part) : disguise(expandPart(shell, part, false))
}

function expandTilde(shell: Shell, word: Word, value: string): string {
  if (!/^(?:\w+=)?~|^\{.*~/s.test(word.text)) return value
  return value.replace(/^(\w+=)?~([^/]*)/, (_, name = '', user: string) => {
    if (user === '') return name + lookUp(shell, 'HOME')
    return name + (/^[a-z_][\w.-]*$/i.test(user) ? HOME + user : UNKNOWN)
  })
}

/** The arguments that a word becomes. Commands inside it are analysed on the way. */
export function expandWord(shell: Shell, word: Word): string[] {
  const parts = word.parts
  if (!parts) return [expandTilde(shell, word, word.value)]
  const text = parts.map((part) => withBraces(shell, part)).join('')
  const hasBraces = parts.some((part) => part.type === 'BraceExpansion')
  shell.spend(hasBraces ? text.length * 256 : text.length)
  const keepsEmpty = /['"]/.test(word.text) && !text.includes(SPLIT)
  return (expandBraces(text) ?? [UNKNOWN])
    .flatMap((each) => expandTilde(shell, word, reveal(each)).split(SPLIT))
    .filter((each) => keepsEmpty || each !== '')
}

/** A word where the shell neither splits nor globs. */
export function expandText(shell: Shell, word: Word): string {
  const text = word.parts?.map((part) => expandPart(shell, part, true)).join('') ?? word.value
  shell.spend(text.length)
  return expandTilde(shell, word, text)
}

export function expandAssignment(shell: Shell, assignment: Assignment): string {
  const { value, index, append } = assignment
  if (index) shell.walk(index)
  if (value.type === 'ArrayValue') shell.walk(value)
  const text = value.type === 'Word' ? expandText(shell, value) : UNKNOWN
  return index || append ? UNKNOWN + text : text
}

export function expandHereDoc(shell: Shell, { body, delimiter }: HereDoc): string {
  if (delimiter?.quoted) return body.text
  return body.parts?.map((part) => expandPart(shell, part, true)).join('') ?? body.text.replace(/\\([$`\\])/g, '$1')
}
