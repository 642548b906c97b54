import type { Call } from '../call.ts'
import { isLiteral, UNKNOWN } from '../marks.ts'
import { parseLeadingOptions } from '../options.ts'
import { type Program, type ProgramTable, subcommands } from '../program.ts'
import { launcher } from './launchers.ts'
import { runsScript, runsTask } from './scripts.ts'

/** A program that runs the rest of its arguments, after `skip` operands of its own, and adds no scope. */
function wrapper(valued = '', skip = 0): Program {
  return (call: Call) => call.run(parseLeadingOptions(call.args, valued).operands.slice(skip))
}

function sudo(call: Call): void {
  const options = parseLeadingOptions(
    call.args,
    '-u -g -h -p -C -D -R -T -U -r -t --user --group --prompt --chdir* --chroot',
  )
  const moves = options.has('-i --login') ? [UNKNOWN] : options.values('-D --chdir')
  if (options.has('-R --chroot')) call.opaque('it runs under another root directory')
  if (options.has('-e --edit')) call.write(options.operands)
  else if (options.has('-s -i --shell --login') && options.operands.length === 0) call.within(moves).run(['sh'])
  else call.within(moves).run(options.operands)
}

function env(call: Call): void {
  const options = parseLeadingOptions(call.args, '-u -C -S -a -P --unset --chdir* --split-string* --argv0')
  const there = call.within(options.values('-C --chdir'))
  const command = options.operands.slice(options.operands[0] === '-' ? 1 : 0)
  const split = options.values('-S --split-string')
  if (options.has('-P')) call.exec()
  if (split.length === 0 && command.every((word) => /^[^=/]+=/.test(word)) && !options.has('-i'))
    call.reveal('environment')
  if (split.length > 0) there.script(['env', ...split, ...command].join(' '))
  else there.run(command)
}

/**
 * A command with an unknown item in place of each `token`. In a shell's script the item is taken for a word, though a
 * strange one could be code, so that shell counts as a program.
 */
export function withItems(call: Call, command: readonly string[], token: string): string[] {
  const script = /^(?:ba|z|da)?sh$/.test(command[0] ?? '') && /^-\w*c$/.test(command[1] ?? '') ? 2 : -1
  if (command[script]?.includes(token)) call.need(`shell.exec:${command[0]}`)
  // In single quotes a variable would pass for plain text.
  const isQuoted = (command[script] ?? '').split("'").some((part, at) => at % 2 === 1 && part.includes(token))
  return command.map((arg, at) => arg.replaceAll(token, () => (at === script && !isQuoted ? '"$1"' : UNKNOWN)))
}

function xargs(call: Call): void {
  const options = parseLeadingOptions(
    call.args,
    '-a -d -E -I -J -L -n -P -s -i? -e? -l? --arg-file --delimiter --max-args* --max-procs* --max-chars --process-slot-var',
  )
  call.read(options.values('-a --arg-file'))
  if (options.operands.length === 0) return
  const token = options.has('-I -J -i --replace') && (options.values('-I -J -i --replace').at(-1) || '{}')
  // A found name with a space falls apart, and its second half may name any file here.
  const keepsNames = options.has('-0 --null') || call.facts.contained
  const items = (keepsNames && !options.has('-a --arg-file') && call.input.paths) || [UNKNOWN]
  // Its input goes to the arguments, so the command has none.
  call.run(token ? withItems(call, options.operands, token) : [...options.operands, ...items])
}

function shell(call: Call): void {
  const args = call.args.map((arg) => arg.replace(/^\+(?=[a-zA-Z]+$)/, '-'))
  const options = parseLeadingOptions(args, '-o -O --rcfile --init-file')
  const [first = '-'] = options.operands
  if (options.has('--rcfile --init-file')) call.exec()
  if (options.has('-c')) call.script(first)
  else if (first === '-' || options.has('-s')) call.script(call.input.text ?? UNKNOWN)
  else if (first.startsWith(UNKNOWN) || /^\/(?:dev|proc)\//.test(first)) call.script(UNKNOWN)
  else {
    call.read([first])
    // With -n alone it only checks the syntax.
    if (call.args[0] === '-n' && call.args[1] === first) return
    call.exec()
    runsScript(call.withArgs(options.operands.slice(1)), first)
  }
}

/** Shells whose language the parser does not read, and programs that build command lines of their own. */
function foreignShell(call: Call): void {
  const [file = '-'] = call.args
  if (/\.(?:fish|ps1|csh|bat|cmd)$/.test(file) && isLiteral(file)) call.exec()
  else call.opaque('it runs commands in a language that is not analysed')
}

function flock(call: Call): void {
  const [lock = '', ...command] = parseLeadingOptions(call.args, '-w -E --timeout --wait --conflict-exit-code').operands
  if (command.length > 0) call.write([lock])
  if (command[0] === '-c' || command[0] === '--command') call.script(command[1] ?? '')
  else call.run(command)
}

export const WRAPPERS: ProgramTable = {
  'nohup|setsid|busybox|command|chronic|unbuffer|noglob': wrapper(),
  exec: wrapper('-a'),
  nice: wrapper('-n --adjustment'),
  ionice: wrapper('-c -n --class --classdata'),
  stdbuf: wrapper('-i -o -e --input --output --error'),
  caffeinate: wrapper('-t -w'),
  taskset: wrapper('', 1),
  'timeout|gtimeout': wrapper('-k -s --kill-after* --signal*', 1),
  'sudo|doas': sudo,
  env,
  xargs,
  flock,
  time: (call) => {
    const options = parseLeadingOptions(call.args, '-f -o --format --output*')
    call.write(options.values('-o --output'))
    call.run(options.operands)
  },
  watch: (call) => {
    const options = parseLeadingOptions(call.args, '-n -d? --interval')
    if (options.has('-x --exec')) call.run(options.operands)
    else call.script(options.operands.join(' '))
  },
  'strace|ltrace|xvfb-run': (call) => {
    call.exec()
    call.launch(parseLeadingOptions(call.args, '-e -o -p -s -n').operands)
  },
  sshpass: wrapper('-p -f -d -P'),
  // They set up tools or credentials for the command after the dashes.
  'mise|op|doppler|infisical|aws-vault|dotenvx': (call) => {
    call.exec()
    if (call.args.includes('--')) call.launch(call.args.slice(call.args.indexOf('--') + 1))
    else if (call.args[0] === 'run') runsTask(call, call.args[1] ?? '')
  },
  direnv: subcommands('', { 'exec *': launcher('') }),
  'bash|sh|dash|zsh|ksh|ash': shell,
  'fish|csh|tcsh|pwsh|powershell|cmd|su|runuser|chroot|nsenter|parallel|script|at': foreignShell,
  source: (call) => {
    call.load(call.args.slice(0, 1))
    call.exec()
    runsScript(call.withArgs(call.args.slice(1)), call.args[0] ?? '')
  },
}
