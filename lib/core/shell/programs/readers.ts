import type { Call } from '../call.ts'
import { isUnknown } from '../marks.ts'
import { parseOptions } from '../options.ts'
import { byFlag, harmless, type Program, type ProgramTable, reader, unknownEffects } from '../program.ts'

/** `uniq in out`: the second operand is written. */
function inputThenOutput(valued: string): Program {
  return (call: Call) => {
    const { operands } = parseOptions(call.args, valued)
    call.read(operands.slice(0, 1))
    call.output(operands.slice(1, 2))
  }
}

function jq(call: Call): void {
  // These options take two words: a name, then a value or a file.
  const after = (at: number, pattern: RegExp): boolean => pattern.test(call.args[at] ?? '')
  const pair = /^--(?:arg|argjson|slurpfile|rawfile)$/
  call.read(call.args.filter((_, at) => after(at - 2, /^--(?:slurpfile|rawfile)$/)))
  const args = call.args.filter((_, at) => !after(at - 1, pair) && !after(at - 2, pair))
  call.printVariables(args.flatMap((arg) => arg.match(/(?<=(?:env|\$ENV)\.)\w+/g) ?? []))
  if (args.some((arg) => /^\s*(?:env|\$ENV)\s*(?:\||$)/.test(arg))) call.reveal('environment')
  reader({ valued: '--indent -L', reads: '-f --from-file', patternUnless: '-f --from-file' })(call.withArgs(args))
}

function yq(call: Call): void {
  const options = parseOptions(
    call.args,
    '-o -p -I -s --output-format --input-format --indent --from-file --expression',
  )
  const operands = options.operands.slice(/^(?:e|ea|eval|eval-all)$/.test(options.operands[0] ?? '') ? 1 : 0)
  const files = operands.slice(operands.length < 2 || options.has('--from-file --expression') ? 0 : 1)
  if (options.has('-i --inplace --in-place')) call.write(files)
  else call.read(files)
  if (options.has('-s --split-exp')) call.opaque('the files that yq writes are known only when it runs')
}

function diff(call: Call): void {
  const options = parseOptions(call.args, '-U -C -x -I --exclude --label --from-file --to-file')
  const paths = [...options.operands, ...options.values('--from-file --to-file')]
  if (options.has('-q --brief')) call.list(paths)
  else call.search(paths, { exclude: options.values('-x --exclude') })
}

function withoutOperands(valued: string, changing: string): Program {
  return (call: Call) => {
    const options = parseOptions(call.args, valued)
    if (options.has(changing) || options.operands.some((operand) => !operand.startsWith('+'))) call.exec()
  }
}

export const READERS: ProgramTable = {
  [`basename|dirname|seq|sleep|yes|expr|tr|which|whereis|whoami|id|groups|uname|arch|nproc|uptime|free|ps|pgrep|tty|
    locale|getconf|cal|bc|clear|tput|who|w|lscpu|lsblk|sw_vers|lsof|netstat|vmstat|printf|test|[|factor|top|uuidgen|
    lsb_release`]: harmless,
  'cat|tac|rev|comm|strings|zcat|bzcat|xzcat|zstdcat|more|tsort|nm|objdump|readelf': reader(),
  [`wc|cmp|realpath|readlink|df|md5|md5sum|sha1sum|sha224sum|sha256sum|sha384sum|sha512sum|b2sum|shasum|cksum|sum|
    zipinfo`]: reader({ lists: true }),
  journalctl: (call) => call.args.some((arg) => /^--(?:vacuum|rotate|flush|setup|relinq)/.test(arg)) && call.exec(),
  'vi|vim|nvim|nano|hexyl|batcat': (call) => {
    call.exec()
    reader()(call)
  },
  openssl: (call) => {
    const showsKey =
      /^(?:rsa|ec|pkey|pkcs\d+|base64|enc)$/.test(call.args[0] ?? '') &&
      !call.args.some((arg) => /^-(?:pubout|check|modulus|nokeys)$/.test(arg))
    call.exec()
    if (showsKey) call.read(call.args.filter((_, at) => call.args[at - 1] === '-in'))
  },
  'head|tail': reader({ valued: '-n -c -s --lines --bytes --pid' }),
  'cut|paste|join|column|fold|fmt|expand|unexpand|pr|numfmt': reader({ valued: '-d --delimiter --fields' }),
  'nl|od|hexdump': reader({ valued: '-n -s -w -A -N -t' }),
  stat: reader({ valued: '-c --format --printf', lists: true }),
  ss: reader({ unsafe: '-K -D --kill --diag' }),
  file: reader({ reads: '-f -m', unsafe: '-C --compile', lists: true }),
  'ls|dir|eza|exa': reader({ valued: '-I --ignore', readsCwd: true, lists: true }),
  du: reader({ valued: '-d --max-depth --exclude', readsCwd: true, lists: true }),
  tree: reader({ valued: '-L -I -P', writes: '-o', unsafe: '-R', readsCwd: true, lists: true }),
  diff,
  less: reader({ writes: '-o -O --log-file --LOG-FILE' }),
  bat: reader({ valued: '-l -r --language --line-range --style', runs: '--pager' }),
  'base64|base32': reader({ valued: '-w -b', writes: '-o --output' }),
  iconv: reader({ valued: '-f -t', writes: '-o --output' }),
  shuf: reader({ valued: '-n -i', writes: '-o --output' }),
  sort: reader({ valued: '-k -t -S -T --key --field-separator', writes: '-o --output', runs: '--compress-program' }),
  uniq: inputThenOutput('-f -s -w --skip-fields --skip-chars --check-chars'),
  xxd: inputThenOutput('-c -g -l -o -s -n -len -cols -seek'),
  jq,
  yq,
  date: withoutOperands('-d -r -f -v -I? --date --reference --file', '-s --set'),
  hostname: withoutOperands('', '-F --file -b'),
  printenv: (call) => {
    const names = parseOptions(call.args).operands
    if (names.length === 0 || names.some(isUnknown)) call.reveal('environment')
    call.printVariables(names)
  },
  man: byFlag('-P --pager -H --html -C', unknownEffects, harmless),
}
