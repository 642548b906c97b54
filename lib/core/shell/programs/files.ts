import { baseName } from '../../scopes/paths.ts'
import { isSecretPath } from '../../scopes/secrets.ts'
import type { Call } from '../call.ts'
import { GLOB, HOME, isUnknown, plain, UNKNOWN } from '../marks.ts'
import { type Options, parseOptions } from '../options.ts'
import type { Program, ProgramTable } from '../program.ts'

function writesOperands(valued = ''): Program {
  return (call: Call) => call.write(parseOptions(call.args, valued).operands)
}

/** Where each source lands in a folder. */
export function inFolder(folder: string, sources: readonly string[]): string[] {
  return sources.map((source) => {
    const name = baseName(source)
    return `${folder}/${isUnknown(name) || name === '..' || name.startsWith(HOME) ? `${GLOB}*` : name}`
  })
}

/** Without a disk to look at, the last operand is taken for a folder only when the command says that it is one. */
function transfer(options: Options): { sources: string[]; targets: string[] } {
  const [folder] = options.values('-t --target-directory').slice(-1)
  const sources = folder === undefined ? options.operands.slice(0, -1) : options.operands
  const target = folder ?? options.operands.at(-1) ?? ''
  if (options.has('--parents')) return { sources, targets: sources.map((source) => `${target}/${source}`) }
  const isFolder = folder !== undefined || sources.length > 1 || target === HOME || /(?:^|\/)\.{0,2}$/.test(target)
  const intoFolder = isFolder && !options.has('-T --no-target-directory')
  return { sources, targets: intoFolder ? inFolder(target, sources) : [target] }
}

const TRANSFER = '-t -S --target-directory* --suffix'

function copy(call: Call): void {
  const options = parseOptions(call.args, TRANSFER)
  const { sources, targets } = transfer(options)
  if (options.has('-r -R -a --recursive --archive')) call.search(sources)
  else call.read(sources)
  if (options.has('-l -s --link --symbolic-link')) link(call)
  else call.write(targets)
}

function link(call: Call): void {
  const options = parseOptions(call.args, TRANSFER)
  const here = options.operands.length === 1 && !options.has('-t --target-directory')
  const { sources, targets } = transfer(here ? { ...options, operands: [...options.operands, '.'] } : options)
  // Whatever writes to the link later writes to these.
  call.mention(sources)
  call.hand(sources)
  call.link(targets)
}

function move(call: Call): void {
  const { sources, targets } = transfer(parseOptions(call.args, TRANSFER))
  // Under another name, a secret would no longer be known for one.
  if (!targets.every((target) => isSecretPath(target)))
    call.read(sources.filter((source) => isSecretPath(plain(source))))
  call.hand(sources)
  call.delete(sources)
  call.write(targets)
}

function install(call: Call): void {
  const options = parseOptions(call.args, `${TRANSFER} -m -o -g --mode --owner --group`)
  const { sources, targets } = transfer(options)
  call.read(sources)
  call.write(options.has('-d --directory') ? options.operands : targets)
  if (options.has('--strip-program')) call.exec()
}

function changeAttributes(call: Call): void {
  // A mode may look like an option: chmod -x file.
  const args = call.args.map((arg) => (/^-[rwxXst]+$/.test(arg) ? `a${arg}` : arg))
  const options = parseOptions(args, '--reference')
  call.write(options.operands.slice(options.has('--reference') ? 0 : 1))
}

function removeFolders(call: Call): void {
  const options = parseOptions(call.args)
  const top = (path: string): string => /^(?:\.{0,2}\/)*[^/]*/.exec(path)?.[0] ?? path
  call.delete(options.has('-p --parents') ? options.operands.map(top) : options.operands)
}

function dd(call: Call): void {
  const valuesOf = (key: string): string[] => call.args.filter((arg) => arg.startsWith(key)).map((arg) => arg.slice(3))
  call.read(valuesOf('if='))
  call.write([...valuesOf('of='), ...call.args.filter((arg) => arg.startsWith(UNKNOWN))])
}

function mktemp(call: Call): void {
  const options = parseOptions(call.args, '-p --suffix')
  const [template] = options.operands
  const inTemp = template === undefined || options.has('-t --tmpdir')
  const [folder = inTemp ? '/tmp' : `${template}/..`] = options.values('-p --tmpdir')
  if (!options.has('-u --dry-run')) call.write([folder])
}

function split(call: Call): void {
  const options = parseOptions(call.args, '-a -b -C -l -n -t --bytes --lines --number --filter*')
  const [input = '-', prefix = 'x'] = options.operands
  call.read([input])
  call.write([`${prefix}${GLOB}*`])
  for (const command of options.values('--filter')) call.script(command)
}

function patch(call: Call): void {
  const options = parseOptions(call.args, '-p -i -d -o -r -B -F --input --directory* --output* --strip')
  const there = call.within(options.values('-d --directory'))
  there.read([...options.operands, ...options.values('-i --input')])
  if (options.has('--dry-run')) return
  const named = [...options.operands.slice(0, 1), ...options.values('-o --output')]
  there.output([...(named.length > 0 ? named : ['.']), ...options.values('-r')])
  // Which files change, and whether any goes, is written in the patch.
  if (named.length === 0) call.exec()
}

export const FILES: ProgramTable = {
  'rm|unlink|rimraf|trash': (call) => call.delete(parseOptions(call.args).operands),
  shred: (call) => call.delete(parseOptions(call.args, '-n -s --iterations --size').operands),
  rmdir: removeFolders,
  'mkdir|mkfifo': writesOperands('-m --mode'),
  touch: writesOperands('-d -r -t --date --reference'),
  truncate: writesOperands('-s -r --size --reference'),
  'sponge|dos2unix|unix2dos': writesOperands(),
  tee: (call) => {
    const { operands, has } = parseOptions(call.args)
    call.write(operands)
    if (call.input.text !== undefined) call.keepText(operands, call.input.text, has('-a --append'))
  },
  'chmod|chown|chgrp': changeAttributes,
  cp: copy,
  ln: link,
  mv: move,
  install,
  dd,
  mktemp,
  split,
  patch,
}
