import { baseName } from '../../scopes/paths.ts'
import type { Call } from '../call.ts'
import { UNKNOWN } from '../marks.ts'
import { type Options, parseLeadingOptions } from '../options.ts'
import type { Program } from '../program.ts'
import { runsCode, runsTask } from './scripts.ts'

const MOVES = '-C -F -r --dir --cwd --prefix --filter --recursive --workspace --workspaces --directory'

/** Where options may send a tool to another folder, relative paths in what it launches are not known. */
export function mayMove(program: Program): Program {
  const moves = MOVES.split(' ')
  return (call: Call) => {
    const isMoved = call.args.some((arg) => moves.includes(arg.split('=')[0] ?? '') || /^(?:-w|workspaces?)$/.test(arg))
    const leading = call.args[0] ?? ''
    program(isMoved && /^(?:-|workspace)/.test(leading) ? call.within([UNKNOWN]) : call)
  }
}

/** `npx`, `uv run` and their like: the tool's known effects count beside `shell.exec:LAUNCHER`. */
export function launcher(valued: string): Program {
  return (call: Call) => {
    const options = parseLeadingOptions(
      call.args,
      `${valued} -C -F --dir --cwd --prefix --filter --workspace --directory`,
    )
    const there = options.has(`${MOVES} -w`) ? call.within([UNKNOWN]) : call
    const [tool = '', ...args] = options.operands
    call.exec()
    for (const script of options.values('-c --call')) there.script(script)
    if (options.has('--shell-mode')) there.script(options.operands.join(' '))
    there.launch([tool.replace(/(?<=.)(?:@|==)[^/]{0,100}$/, ''), ...(args[0] === '--' ? args.slice(1) : args)])
  }
}

/** Code that is inline or in a file is `shell.exec`; code that comes down a pipe could be anything. */
export function interpret(call: Call, options: Options, inline: string): void {
  const [file = '-', ...args] = options.operands
  const hasInline = options.has(inline)
  if (!hasInline && ((file === '-' && call.input.piped) || /^\/dev\/(?:fd|stdin)/.test(file))) {
    call.opaque('it runs code from a pipe')
    return
  }
  call.withArgs([...call.args, ...(call.input.text === undefined ? [] : [call.input.text])]).exec()
  const code = hasInline ? options.values(inline) : [(file === '-' ? call.input.text : call.textOf(file)) ?? '']
  for (const text of code) runsCode(call, text)
  if (hasInline) return
  call.read([file])
  if (/^(?:deploy|publish)\.\w+$/.test(baseName(file))) runsTask(call, baseName(file).split('.')[0] ?? '')
  // Scripts that are programs of the table.
  if (/^(?:beckon(?:\.js)?|manage\.py|setup\.py|artisan|rails|rake|console)$/.test(baseName(file)))
    call.launch([baseName(file), ...args])
}

/** `versionFlag` alone only prints the version. */
export function interpreter(valued: string, inline: string, versionFlag = '-v'): Program {
  return (call: Call) => {
    if (call.args.join(' ') !== versionFlag)
      interpret(call, parseLeadingOptions(call.args, `${valued} ${inline}`), inline)
  }
}
