import type { Call } from '../call.ts'
import { UNKNOWN } from '../marks.ts'
import { parseOptions } from '../options.ts'
import type { Program, ProgramTable } from '../program.ts'

const TAR_RUNS = `-I -F --use-compress-program --to-command --checkpoint-action --info-script --new-volume-script
  --rsh-command --rmt-command`

function tar(call: Call): void {
  // In the old style, `tar czf out.tgz src`, the letters' values follow in order.
  const [first = '', ...rest] = call.args
  const spelt = /^[a-zA-Z]{1,50}$/.test(first)
    ? [...first].flatMap((letter) => [`-${letter}`, ...('fCTXIFbg'.includes(letter) ? rest.splice(0, 1) : [])])
    : [first]
  const options = parseOptions(
    [...spelt, ...rest],
    '-f -C -T -X -I -F -b -g --file* --directory* --exclude --files-from --strip-components --index-file',
  )
  const archives = options.values('-f --file')
  const there = call.within(options.values('-C --directory'))
  call.read(archives)
  call.output(options.values('-g --listed-incremental --index-file'))
  if (options.has(TAR_RUNS) || archives.some((archive) => /^[^/]{2,}:/.test(archive))) call.exec()
  for (const command of options.values('-I --use-compress-program --to-command')) call.script(command)
  if (options.has('-c -r -u -A --create --append --update --concatenate --delete')) {
    call.output(archives)
    there.search(options.operands, { exclude: options.values('--exclude') })
    if (options.has('--remove-files')) there.delete(options.has('-T --files-from') ? [UNKNOWN] : options.operands)
  } else if (options.has('-x --extract --get') && !options.has('-O --to-stdout')) {
    there.write([options.has('-P --absolute-names') ? UNKNOWN : '.'])
    there.mention(options.operands)
  }
}

function unzip(call: Call): void {
  const options = parseOptions(call.args, '-d -P')
  call.read(options.operands.slice(0, 1))
  if (!options.has('-l -p -t -Z -c -z -v')) call.write([options.has('-:') ? UNKNOWN : (options.values('-d')[0] ?? '.')])
}

function zip(call: Call): void {
  const options = parseOptions(call.args, '-x -i -P -b -n -O -TT --out --unzip-command')
  const [archive = '-', ...files] = options.operands
  call.output([archive, ...options.values('-O --out')])
  call.search(files, { exclude: options.has('-x') ? call.args.slice(call.args.indexOf('-x') + 1) : [] })
  if (options.has('-m --move')) call.delete(files)
  if (options.has('-TT --unzip-command')) call.exec()
}

/** These replace each file with its packed or unpacked form. */
function compressor(ending: string, unpacks: boolean): Program {
  return (call: Call) => {
    const options = parseOptions(call.args, '-S -T --suffix --threads')
    const files = options.operands.filter((file) => file !== '-')
    call.read(files)
    if (options.has('-c -l -t --stdout --to-stdout --list --test')) return
    const twin = (file: string): string =>
      unpacks || options.has('-d --decompress')
        ? file.replace(/\.t[gbx]z$/, '.tar').replace(/\.(?:gz|bz2|xz)$/, '')
        : file + ending
    call.write(options.has('-r --recursive') ? files : files.map(twin))
    if (options.has('-S -N --suffix --name')) call.exec()
    if (!options.has('-k --keep')) call.delete(files)
  }
}

export const ARCHIVES: ProgramTable = {
  'tar|gtar|bsdtar': tar,
  unzip,
  zip,
  gzip: compressor('.gz', false),
  bzip2: compressor('.bz2', false),
  xz: compressor('.xz', false),
  'gunzip|bunzip2|unxz': compressor('', true),
}
