import { type Options, parseLeadingOptions, parseOptions } from '../options.ts'

const PATHSPEC = '-U --inter-hunk-context --pathspec-from-file --unified'
const TRANSFER = '--depth --server-option --shallow-exclude --shallow-since --upload-pack'
const FETCH = `${TRANSFER} -o --deepen --negotiation-include --negotiation-restrict --negotiation-tip --refmap`

/**
 * The options that take a value, for each subcommand whose options decide its effects. A missing one would let its
 * value pass for a flag, as in `clean -f --exclude -n`, so a test compares these with the installed git.
 * `--name?` is a flag that a longer option begins with.
 */
export const VALUED: Record<string, string> = {
  apply: '-C -p --build-fake-ancestor --directory --exclude --include --whitespace',
  archive: '-o --add-file --add-virtual-file --exec --format --mtime --output --prefix --remote',
  branch: '-u --delete? --delete-merged --forked --format --points-at --set-upstream? --set-upstream-to --sort',
  'bundle create': '--version',
  checkout: `${PATHSPEC} -b -B --conflict --orphan`,
  'checkout-index': '--prefix --stage',
  clean: '-e --exclude',
  clone: `${TRANSFER} -b -c -j -o -u --branch --bundle-uri --config --filter --jobs --origin --ref-format --reference
    --reference-if-able --revision --separate-git-dir --template`,
  config: '-f -t --blob --comment --default --file --type --url --value',
  difftool: '-t -x --extcmd --tool',
  fetch: `${FETCH} -j --filter --jobs --recurse-submodules? --recurse-submodules-default --submodule-prefix`,
  gc: '--expire-to --max-cruft-size',
  grep: '-A -B -C -e -f -m -O? --after-context --before-context --context --max-count --max-depth --threads',
  'hash-object': '-t --path',
  init: '-b --initial-branch --object-format --ref-format --separate-git-dir --template',
  'ls-remote': '-o --exec --server-option --sort --upload-pack',
  'merge-file': '-L --diff-algorithm --marker-size',
  mv: '',
  notes: '--ref',
  pull: `${FETCH} -j? -r? -s -S? -X --cleanup --strategy --strategy-option`,
  push: '-o --exec --push-option --receive-pack --recurse-submodules --repo',
  'read-tree': '--exclude-per-directory --index-output --prefix --super-prefix',
  rebase: '-C -r? -s -S? -x -X --empty --exec --onto --strategy --strategy-option --trailer --whitespace',
  'remote add': '-m -t --master --track',
  repack: `-g --combine-cruft-below-size --cruft? --cruft-expiration --depth --expire-to --filter --filter-to --geometric
    --keep-pack --max-cruft-size --max-pack-size --name-hash-version --threads --unpack-unreachable --window
    --window-memory`,
  reset: PATHSPEC,
  restore: `${PATHSPEC} -s --conflict --source`,
  rm: '--pathspec-from-file',
  'send-pack': '--exec --push-option --receive-pack --remote',
  switch: '-c -C -t? --conflict --create --force? --force-create --orphan',
  'symbolic-ref': '-m',
  tag: '-F -m -n? -u --cleanup --file --format --local-user --message --sort --trailer',
  'update-ref': '-m',
  'worktree add': '-b -B --reason',
  'worktree move': '',
  'worktree remove': '',
}

export interface GitOptions extends Options {
  /** For a flag that makes a command milder: whether it is given, and no `--no-…` takes it back. */
  holds(names: string): boolean
}

/** Reads a subcommand's arguments as git does: any long option may be cut short, or taken back. */
export function parseGitOptions(subcommand: string, args: readonly string[]): GitOptions {
  const valued = (VALUED[subcommand] ?? '').replace(/--[a-z-]+(?=\s|$)/g, '$&*')
  const words = args.map((arg) => (arg === '--end-of-options' ? '--' : arg))
  // In `git config name value --get`, the last word is no option.
  const options = (subcommand === 'config' ? parseLeadingOptions : parseOptions)(words, valued)
  const negations = (names: string): string => (names.match(/--\S+/g) ?? []).join(' ').replaceAll('--', '--no-')
  return { ...options, holds: (names) => options.has(names) && !options.has(negations(names)) }
}

/** The values of an option wherever it stands, for subcommands whose many other options are not listed. */
export function valuesAnywhere(args: readonly string[], option: RegExp): string[] {
  return args.flatMap((arg, at) => {
    const written = option.exec(arg)?.[0]
    if (written === undefined) return []
    return written === arg ? args.slice(at + 1, at + 2) : arg.slice(written.length).replace(/^=/, '')
  })
}
