import { isSecretPath } from '../../scopes/secrets.ts'
import type { Call } from '../call.ts'
import { GLOB, UNKNOWN } from '../marks.ts'
import { parseOptions } from '../options.ts'
import type { ProgramTable } from '../program.ts'
import { withItems } from './wrappers.ts'

const TAKES_VALUE =
  /^-(?:i?(?:name|path|regex|wholename|lname)|x?type|(?:max|min)depth|[acm](?:time|min|newer)|newer\w*|size|user|group|perm|printf|regextype)$/

/** A glob for whatever find may come upon under its starting points. */
function matchesOf(starts: readonly string[], expression: readonly string[]): string[] {
  const narrows = expression.includes('-name') && !expression.some((word) => /^(?:-o|-or|-not|!|,)$/.test(word))
  const name = expression[expression.indexOf('-name') + 1] ?? ''
  const suffix = narrows && /^[\w.*-]+$/.test(name) && name !== '..' ? `/${GLOB}**/${name}` : ''
  return starts.map((start) => start + suffix)
}

function find(call: Call): void {
  const args = call.args.slice(
    Math.max(
      call.args.findIndex((arg) => !/^-(?:[HLPEXdsx-]|O\d)$/.test(arg)),
      0,
    ),
  )
  const count = args.findIndex((arg) => /^[-(!]/.test(arg))
  const given = count === -1 ? args : args.slice(0, count)
  const expression = args.slice(given.length)
  const starts = given.length > 0 ? given : ['.']
  call.list(starts)
  // A later step may read what it finds.
  const names = expression.filter(
    (_, at) => /^-i?name$/.test(expression[at - 1] ?? '') && !/^(?:-not|!)$/.test(expression[at - 2] ?? ''),
  )
  call.list(starts.flatMap((start) => names.map((name) => `${start}/${name}`)).filter((path) => isSecretPath(path)))
  // Followed links and a list from a file can lead anywhere.
  const roams = call.args.some((arg) => /^-(?:L|follow|files0-from)$/.test(arg))
  const matches = roams ? [UNKNOWN] : matchesOf(starts, expression)
  const printsMore = expression.some((word) => /^-(?:exec|ok|f?ls|f?printf|fprint)/.test(word))
  if (!printsMore) call.printPaths(matches)
  for (let at = 0; at < expression.length; at++) {
    const word = expression[at] as string
    if (TAKES_VALUE.test(word)) at++
    else if (word === '-delete') call.delete(matches)
    else if (/^-(?:fprint[0f]?|fls)$/.test(word)) call.write([expression[++at] ?? ''])
    else if (/^-(?:exec|ok)(?:dir)?$/.test(word)) {
      const command: string[] = []
      while (
        ++at < expression.length &&
        expression[at] !== ';' &&
        !(expression[at] === '+' && command.at(-1) === '{}')
      ) {
        command.push(expression[at] as string)
      }
      const from = word.endsWith('dir') ? call.within([UNKNOWN]) : call
      for (const match of matches) {
        from.run(
          withItems(call, command, '{}').map((arg, index) => (command[index] === '{}' && index > 0 ? match : arg)),
        )
      }
    }
  }
}

function fd(call: Call): void {
  const at = call.args.findIndex((arg) => /^(?:-[HIisuaLpgF]*[xX]|--exec)/.test(arg))
  const own = at === -1 ? call.args : call.args.slice(0, at)
  const paths = parseOptions(own, '-e -t -d -E -S --extension --type --max-depth --exclude --size').operands.slice(1)
  call.list(paths.length > 0 ? paths : ['.'])
  if (at === -1) return
  const attached = (call.args[at] as string).replace(/^(?:--exec(?:-batch)?=?|-[HIisuaLpgF]*[xX])/, '')
  const command = [...(attached ? [attached] : []), ...call.args.slice(at + 1)]
  if (command.slice(0, -1).includes(';')) call.opaque('fd is given several commands to run')
  call.run([...command.map((arg) => arg.replace(/\{[/.]*\}/g, UNKNOWN)), UNKNOWN])
}

export const FINDERS: ProgramTable = { 'find|gfind': find, 'fd|fdfind': fd }
