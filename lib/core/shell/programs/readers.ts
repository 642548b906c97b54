import type { Call } from '../call.ts'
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
  call.readVariables(args.flatMap((arg) => arg.match(/(?<=(?:env|\$ENV)\.)\w+/g) ?? []))
  reader({ valued: '--indent -L', reads: '-f --from-file', patternUnless: '-f --from-file' })(call.withArgs(args))
}

function yq(call: Call): void {
  const options = parseOptions(
    call.args,
    '-o -p -I -s --output-format --input-format --indent --from-file --expression',
  )
  const operands = options.operands.slice(/^(?:e|ea|eval|eval-all)$/.test(options.operands[0] ?? '') ? 1 : 0)
  const files = operands.slice(operands.length < 2 || options.has('--from-file --expression') ? 0 : 1)
  call.read(files)
  if (options.has('-i --inplace --in-place')) call.write(files)
  if (options.has('-s --split-exp')) call.opaque('the files that yq writes are known only when it runs')
}

function withoutOperands(valued: string, changing: string): Program {
  return (call: Call) => {
    const options = parseOptions(call.args, valued)
    if (options.has(changing) || options.operands.some((operand) => !operand.startsWith('+'))) call.exec()
  }
}

const SEARCH = '-e -A -B -C -m --regexp --after-context --before-context --context --max-count'

export const READERS: ProgramTable = {
  [`basename|dirname|seq|sleep|yes|expr|tr|which|whereis|whoami|id|groups|uname|arch|nproc|uptime|free|ps|pgrep|tty|
    locale|getconf|cal|bc|clear|tput|who|w|lscpu|lsblk|sw_vers|lsof|netstat|vmstat|printf|test|[|factor|top|uuidgen|
    lsb_release`]: harmless,
  [`cat|tac|rev|wc|comm|cmp|realpath|readlink|df|md5|md5sum|sha1sum|sha224sum|sha256sum|sha384sum|sha512sum|b2sum|
    shasum|cksum|sum|strings|zcat|bzcat|xzcat|zstdcat|more|tsort|zipinfo|nm|objdump|readelf`]: reader(),
  'head|tail': reader({ valued: '-n -c -s --lines --bytes --pid' }),
  'cut|paste|join|column|fold|fmt|expand|unexpand|pr|numfmt': reader({ valued: '-d --delimiter --fields' }),
  'nl|od|hexdump': reader({ valued: '-n -s -w -A -N -t' }),
  stat: reader({ valued: '-c --format --printf' }),
  ss: reader({ unsafe: '-K -D --kill --diag' }),
  file: reader({ reads: '-f -m', unsafe: '-C --compile' }),
  'ls|dir|eza|exa': reader({ valued: '-I --ignore', readsCwd: true }),
  du: reader({ valued: '-d --max-depth --exclude', readsCwd: true }),
  tree: reader({ valued: '-L -I -P', writes: '-o', unsafe: '-R', readsCwd: true }),
  diff: reader({ valued: '-U -C -x -I --exclude --label', reads: '--from-file --to-file' }),
  less: reader({ writes: '-o -O --log-file --LOG-FILE' }),
  bat: reader({ valued: '-l -r --language --line-range --style', runs: '--pager' }),
  'base64|base32': reader({ valued: '-w -b', writes: '-o --output' }),
  iconv: reader({ valued: '-f -t', writes: '-o --output' }),
  shuf: reader({ valued: '-n -i', writes: '-o --output' }),
  sort: reader({ valued: '-k -t -S -T --key --field-separator', writes: '-o --output', runs: '--compress-program' }),
  'grep|egrep|fgrep|zgrep': reader({
    valued: `${SEARCH} -d -D --include --exclude --exclude-dir`,
    reads: '-f --file',
    patternUnless: '-e -f --regexp --file',
  }),
  rg: reader({
    valued: `${SEARCH} -g -t -T -r -j -M -d -E --glob --iglob --type --type-not --replace --max-depth --sort --color`,
    reads: '-f --file',
    runs: '--pre --hostname-bin',
    patternUnless: '-e -f --regexp --file --files',
    readsCwd: true,
  }),
  'ag|ack': reader({ valued: `${SEARCH} -G`, runs: '--pager', patternUnless: '', readsCwd: true }),
  uniq: inputThenOutput('-f -s -w --skip-fields --skip-chars --check-chars'),
  xxd: inputThenOutput('-c -g -l -o -s -n -len -cols -seek'),
  jq,
  yq,
  date: withoutOperands('-d -r -f -v -I? --date --reference --file', '-s --set'),
  hostname: withoutOperands('', '-F --file -b'),
  printenv: (call) => call.readVariables(call.args),
  man: byFlag('-P --pager -H --html -C', unknownEffects, harmless),
}
