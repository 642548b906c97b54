import { baseName } from '../scopes/paths.ts'
import { Call, type Invocation } from './call.ts'
import { joinPath } from './effects.ts'
import { isLiteral } from './marks.ts'
import { reachesFurther } from './programs/further.ts'
import { findProgram, isShellBuiltin } from './programs/index.ts'
import { runsScript } from './programs/scripts.ts'
import { unknownProgram } from './programs/unknown.ts'
import { programsAreInDoubt } from './variables.ts'

const SYSTEM_PROGRAM = /^\/(?:usr\/(?:local\/)?|opt\/homebrew\/)?s?bin\/[^/]+$/
const COST_OF_A_RUN = 400
const COST_OF_A_WORD = 100

const knows = (name: string): boolean => findProgram(name) !== undefined

/** Finds the effects of running `argv` as a program. */
export function dispatch(
  argv: readonly string[],
  { shell, cwd, input }: Pick<Invocation, 'shell' | 'cwd' | 'input'>,
  launcher?: string,
): void {
  const [first, ...args] = argv
  // In a sandbox it matters little from which folder a program comes.
  const written = shell.effects.facts.contained ? first?.replace(/^[^/]*\uFDD0[^/]*(?=\/)/, '.') : first
  if (!written) return
  shell.spend(argv.reduce((sum, word) => sum + word.length + COST_OF_A_WORD, COST_OF_A_RUN))
  if (!isLiteral(written) || /[\p{Cc}*]/u.test(written)) {
    shell.effects.opaque('the program that it runs is known only when it runs')
    return
  }
  const name = SYSTEM_PROGRAM.test(written) ? baseName(written) : written
  const call = new Call({ shell, name: launcher ?? name, args, cwd, input, dispatch, knows })
  const program = findProgram(baseName(name.replaceAll('\\', '/')))
  // `./ls` is not the `ls` of the table. It may be like it, so the table's effects count as well.
  const isElsewhere = /[/\\]/.test(name)
  if (isElsewhere) shell.effects.note('read', joinPath(cwd, name))
  if (isElsewhere || (programsAreInDoubt(shell.state) && !isShellBuiltin(written))) call.exec()
  if (isElsewhere) runsScript(call, name)
  const onlyAsksAbout = args.length === 1 && (args[0] === '--version' || args[0] === '--help')
  if (!program) unknownProgram(call)
  else if (!onlyAsksAbout) program(call)
  if (!args.includes('--help') || args.length > 4) reachesFurther(call, baseName(name))
}
