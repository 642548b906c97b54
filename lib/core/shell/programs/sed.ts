import type { Call } from '../call.ts'
import { GLOB, isUnknown, UNKNOWN } from '../marks.ts'
import { parseOptions } from '../options.ts'

/** Reads a sed script just far enough to find its `r`, `w` and `e` commands and flags. */
class Script {
  private at = 0
  private readonly text: string

  constructor(text: string) {
    this.text = text
  }

  /** Consumes what a sticky pattern matches. */
  take(pattern: RegExp): string {
    pattern.lastIndex = this.at
    const taken = pattern.exec(this.text)?.[0] ?? ''
    this.at += taken.length
    return taken
  }

  /** Consumes up to and including the delimiter; false when it never comes. */
  skipTo(delimiter: string, isRegex: boolean): boolean {
    for (let next = this.take(/./sy); next !== ''; next = this.take(/./sy)) {
      if (next === delimiter) return true
      if (next === '\\') this.take(/./sy)
      else if (next === '[' && isRegex) this.take(/\^?\]?(?:\[:\w+:\]|[^\]\n]){0,200}\]/y)
    }
    return false
  }

  skipAddresses(): boolean {
    for (;;) {
      // A variable among the line numbers, as in "${from},${to}p", is taken for a number.
      this.take(/[\s;{}!,$~+\d]*(?:\uFDD0(?=[,pdqsiac])[,\d]*)*/y)
      const opening = this.take(/\/|\\./sy)
      if (opening === '') return true
      if (!this.skipTo(opening.slice(-1), true)) return false
      this.take(/[IM]*/y)
    }
  }
}

/** False when the script holds something that is not understood. */
function readScript(call: Call, text: string): boolean {
  const script = new Script(text)
  const restOfLine = (): string => script.take(/[^\n]*/y).trim()
  while (script.skipAddresses()) {
    const command = script.take(/./sy)
    if (command === '') return true
    if (command === 's' || command === 'y') {
      const delimiter = script.take(/./sy)
      if (!script.skipTo(delimiter, command === 's') || !script.skipTo(delimiter, false)) return false
      if (script.take(/[gpiImMe\d ]*/y).includes('e')) return false
    } else if (command === 'e') {
      call.script(restOfLine() || UNKNOWN)
      call.exec()
    } else if ('wW'.includes(command)) call.write([restOfLine()])
    else if ('rR'.includes(command)) call.read([restOfLine()])
    else if ('aic'.includes(command)) script.take(/(?:\\.|[^\n])*/sy)
    else if (command === '#') restOfLine()
    else if (':btT'.includes(command)) script.take(/[ \t]*[^\s;]*/y)
    else if (!'=dDgGhHlnNpPqQxzF'.includes(command)) return false
  }
  return false
}

export function sed(call: Call): void {
  // BSD sed takes the backup suffix as a word of its own: -i '' or -i .bak.
  const args = call.args.flatMap((arg, at, all) => {
    const isSuffix = (index: number): boolean =>
      /^-[Enr]*i$/.test(all[index - 1] ?? '') && /^(?:\.\w+)?$/.test(all[index] ?? '-')
    return isSuffix(at) ? [] : isSuffix(at + 1) ? arg + all[at + 1] : arg
  })
  const options = parseOptions(args, '-e -f -l -i? -I? --expression* --file* --line-length')
  const inline = options.has('-e -f --expression --file') ? [] : options.operands.slice(0, 1)
  const files = options.operands.slice(inline.length)
  const text = [...inline, ...options.values('-e --expression')].join('\n').replaceAll(GLOB, '')
  if (!readScript(call, text)) {
    call.opaque(isUnknown(text) ? 'its sed script is known only when it runs' : 'its sed script may run commands')
  }
  if (options.has('-f --file')) call.exec()
  const inPlace = options.has('-i -I --in-place')
  call.read(options.values('-f --file'))
  call[inPlace ? 'list' : 'read'](files)
  if (!inPlace) return
  call.write(files)
  // A backup beside the file is part of the edit; a suffix with `*` or `/` puts it somewhere else.
  if (options.values('-i --in-place').some((suffix) => /[*/]/.test(suffix) || isUnknown(suffix))) call.write([UNKNOWN])
}
