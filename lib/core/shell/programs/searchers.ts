import type { Call } from '../call.ts'
import { isUnknown, plain } from '../marks.ts'
import { type Options, parseOptions } from '../options.ts'
import type { ProgramTable } from '../program.ts'
import type { Search } from '../questions.ts'

const VALUED = '-e -f -A -B -C -m --regexp --file --after-context --before-context --context --max-count'
const ONLY_NAMES = '-l -c -q --files-with-matches --files-without-match --count --count-matches --quiet --silent'

/** The lines that a search shows. Where its patterns do not tell, it may show any. */
function linesOf(options: Options, usual: Search['syntax'] & string): Omit<Search, 'path'> {
  const patterns = options.has('-e -f --regexp --file') ? options.values('-e --regexp') : options.operands.slice(0, 1)
  const showsOthers = options.has('-v -f -U -z --invert-match --file --passthru --multiline --null-data')
  const extended = options.has('-E -P --extended-regexp --perl-regexp')
  return {
    patterns: showsOthers || patterns.some(isUnknown) ? undefined : patterns.map(plain),
    syntax: options.has('-F --fixed-strings') ? 'fixed' : extended ? 'extended' : usual,
    ignoresCase: options.has('-i -S --ignore-case --smart-case'),
  }
}

const pathsOf = (options: Options): string[] =>
  options.operands.slice(options.has('-e -f --regexp --file --files') ? 0 : 1)
const orHere = (paths: string[]): string[] => (paths.length > 0 ? paths : ['.'])

function grep(syntax: Search['syntax'] & string): (call: Call) => void {
  return (call) => {
    const options = parseOptions(call.args, `${VALUED} -d -D --include --exclude --exclude-dir --directories`)
    const deep =
      options.has('-r -R --recursive --dereference-recursive') || options.values('-d --directories').includes('recurse')
    const paths = deep ? orHere(pathsOf(options)) : pathsOf(options)
    const [include, exclude] = [
      options.values('--include').map(plain),
      options.values('--exclude --exclude-dir').map(plain),
    ]
    call.list(options.values('-f --file'))
    if (options.has(`${ONLY_NAMES} -L`)) call.list(paths)
    else call.search(paths, { deep, include, exclude, ...linesOf(options, syntax) })
  }
}

function ripgrep(call: Call): void {
  const options = parseOptions(
    call.args,
    `${VALUED} -g -t -T -r -j -M -d -E --glob --iglob --type --type-not --replace --max-depth --sort --color --pre* --hostname-bin*`,
  )
  const commands = options.values('--pre --hostname-bin')
  for (const command of commands) call.script(command)
  if (commands.length > 0) call.exec()
  call.list(options.values('-f --file'))
  // With no path, it searches its input if it has one.
  const paths = call.input.piped || call.input.text !== undefined ? pathsOf(options) : orHere(pathsOf(options))
  if (options.has(`${ONLY_NAMES} --files`)) {
    call.list(paths)
    return
  }
  const globs = options.values('-g --glob --iglob').map(plain)
  const wanted = globs.filter((glob) => !glob.startsWith('!'))
  const unrestricted = options.has('-u --unrestricted')
  call.search(paths, {
    ...linesOf(options, 'extended'),
    include: [...wanted, ...options.values('-t --type').map(filesOfType)],
    exclude: globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)),
    // A glob that a file matches overrides both.
    skipsHidden: wanted.length === 0 && !unrestricted && !options.has('-. --hidden'),
    skipsIgnored: wanted.length === 0 && !unrestricted && !call.args.some((arg) => arg.startsWith('--no-ignore')),
  })
}

/** A glob for at least the secret files that one of ripgrep's types takes in. */
export const filesOfType = (type: string): string =>
  /^(?:sh|config|tf|yaml|txt|all|elixir)$/.test(type) ? '*' : `*.${type}`

function silverSearcher(call: Call): void {
  const options = parseOptions(call.args, `${VALUED} -G --pager*`)
  for (const command of options.values('--pager')) call.script(command)
  if (options.has('--pager')) call.exec()
  const paths = orHere(options.operands.slice(1))
  if (options.has(`${ONLY_NAMES} -L`)) call.list(paths)
  else call.search(paths, { ...linesOf(options, 'extended'), ignoresCase: true })
}

export function gitGrep(call: Call, options: Options, paths: string[]): void {
  if (options.has(`${ONLY_NAMES} -L --name-only`)) call.list(paths)
  else
    call.search(orHere(paths), {
      ...linesOf(options, 'basic'),
      skipsIgnored: !options.has('--no-index --no-exclude-standard'),
    })
}

export const SEARCHERS: ProgramTable = {
  'grep|zgrep|ggrep': grep('basic'),
  egrep: grep('extended'),
  fgrep: grep('fixed'),
  rg: ripgrep,
  'ag|ack': silverSearcher,
}
