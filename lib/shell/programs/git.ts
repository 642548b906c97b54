import type { Call } from '../call.ts'
import { isLiteral, UNKNOWN } from '../marks.ts'
import { type Options, parseLeadingOptions, parseOptions } from '../options.ts'
import { harmless, needs, type Program, subcommands } from '../program.ts'
import { applySettings, gitConfig } from './git-config.ts'
import { mayBePath } from './git-names.ts'

const changes = needs('git.commit')
const destroys = needs('git.destructive')

/** Chooses an entry by the subcommand's options. */
function choose(valued: string, pick: (options: Options, call: Call) => Program): Program {
  return (call: Call) => pick(parseOptions(call.args, valued), call)(call)
}

/** A local change that loses work when one of `flags` is given. */
function destroysWith(flags: string, valued = ''): Program {
  return choose(valued, (options) => (options.has(flags) ? destroys : changes))
}

/** The operands that can be paths. A bare word is more often a branch, and a branch `prod` is no folder. */
function pathsOf(call: Call, operands: readonly string[]): string[] {
  const afterDashes = call.args.includes('--') ? call.args.slice(call.args.indexOf('--') + 1) : []
  return [...operands.filter((word) => /[./]/.test(word)).map((word) => word.replace(/^[^/:]*:/, '')), ...afterDashes]
}

function reads(call: Call): void {
  const options = parseOptions(call.args, '-S -G -L -n -e --grep --author --since --until --format --output')
  call.read(pathsOf(call, options.operands))
  call.output(options.values('--output'))
}

function changesPaths(call: Call): void {
  call.need('git.commit')
  call.mention(parseOptions(call.args).operands)
}

function removesPaths(call: Call): void {
  const options = parseOptions(call.args)
  changesPaths(call)
  if (!options.has('--cached')) call.delete(options.operands)
}

/** Subcommands that talk to a remote can be told which program does the talking. */
function remote(call: Call): void {
  if (
    parseOptions(call.args).has('--upload-pack --receive-pack --exec --template') ||
    call.args.some((arg) => arg.startsWith('ext::'))
  ) {
    call.opaque('it tells git to run another program')
  }
}

function push(call: Call): void {
  const options = parseOptions(call.args, '-o --push-option --repo')
  remote(call)
  call.need('git.push')
  const forces = options.has('-f -d --force --force-with-lease --delete --mirror --prune')
  if (forces || options.operands.some((ref) => /^(?:\+|:.)/.test(ref))) destroys(call)
}

function fetch(call: Call): void {
  const options = parseOptions(call.args, '-c -b -o --config --branch --depth')
  remote(call)
  applySettings(call, options.values('-c --config'))
  call.mention(options.operands.filter((word) => /^\.|\/\./.test(word) && !word.includes(':')))
  // `+main:main` overwrites a local branch. The copies of remote branches are always overwritten.
  const toBranches = options.operands.slice(1).filter((ref) => /:(?!refs\/remotes\/)./.test(ref))
  const overwrites = toBranches.some((ref) => ref.startsWith('+') || options.has('-f --force'))
  call.need(overwrites ? 'git.destructive' : 'git.commit')
}

function checkout(options: Options, call: Call): Program {
  if (options.has('-f -p -2 -3 --force --patch --ours --theirs --pathspec-from-file')) return discardsPaths
  // It moves a branch of that name, if there is one, off its commits.
  if (options.has('-B')) return destroys
  if (options.has('-b -d -t --orphan --track --detach')) return changes
  const dashes = call.args.indexOf('--')
  if (dashes !== -1) return dashes === call.args.length - 1 ? changes : discardsPaths
  return options.operands.length > 1 || options.operands.some(mayBePath) ? discardsPaths : changes
}

function discardsPaths(call: Call): void {
  destroys(call)
  call.mention(pathsOf(call, parseOptions(call.args).operands))
}

const REF_FILTERS = '--contains --no-contains --merged --no-merged --points-at'

function branch(options: Options): Program {
  const overwrites = options.has('-D -M -C -f --force') && options.operands.length > 0
  if (overwrites) return destroys
  if (options.has('-d -m -c -u --delete --move --copy --set-upstream-to --unset-upstream --edit-description')) {
    return changes
  }
  return options.operands.length === 0 || options.has(`-l --list ${REF_FILTERS}`) ? harmless : changes
}

function tag(options: Options): Program {
  const lists = options.operands.length === 0 || options.has(`-l -n -v --list --verify ${REF_FILTERS}`)
  return lists && !options.has('-d --delete') ? harmless : changes
}

/** A subcommand that runs the commands in some of its options. */
function running(valued: string, own: Program): Program {
  return (call: Call) => {
    own(call)
    for (const command of parseOptions(call.args, valued).values(valued.replaceAll(/[*?]/g, ''))) {
      call.within([UNKNOWN]).script(command)
    }
  }
}

/** A subcommand that only reads, and writes its result where `-o` says. */
function exports(fallback: string[]): Program {
  return (call: Call) => {
    const options = parseOptions(call.args, '-o --output --output-directory*')
    const targets = options.values('-o --output --output-directory')
    remote(call)
    if (options.has('--remote')) call.contact(UNKNOWN)
    if (!options.has('--stdout')) call.output(targets.length > 0 ? targets : fallback)
  }
}

const subcommand = subcommands('-m --message', {
  [`status|log|show|diff|blame|annotate|shortlog|describe|rev-parse|rev-list|ls-files|ls-tree|cat-file|merge-base|
    name-rev|for-each-ref|show-ref|show-branch|diff-tree|diff-index|diff-files|range-diff|cherry|whatchanged|
    check-ignore|check-attr|check-ref-format|check-mailmap|patch-id|count-objects|verify-commit|verify-tag|var|version|help|fsck|merge-tree|
    stash list|stash show|worktree list|submodule status|submodule summary|notes list|notes show|bisect log|
    remote get-url|remote show|sparse-checkout list|bundle verify|lfs ls-files|lfs status`]: reads,
  grep: choose('-e -f -A -B -C -m -O?', (options) => (call) => {
    call.read(pathsOf(call, options.operands.slice(options.has('-e -f') ? 0 : 1)))
    if (options.has('-O --open-files-in-pager')) call.opaque('it tells git to run another program')
  }),
  'stash drop|stash clear|reflog expire|reflog delete|reflog drop|prune|filter-repo': destroys,
  'filter-branch': running('--tree-filter --index-filter --env-filter --msg-filter --commit-filter --setup', destroys),
  reflog: reads,
  'push|send-pack|subtree push|lfs push': push,
  'fetch|pull|clone': fetch,
  'ls-remote': (call) => {
    remote(call)
    const [url = ''] = parseOptions(call.args).operands
    if (url.includes(':') || !isLiteral(url)) call.contact(url.replace(/^([^/:]+):(?!\/\/).*/, '$1'))
  },
  config: gitConfig,
  checkout: choose('-b -B --orphan --conflict', checkout),
  switch: destroysWith('-f -C --force --force-create --discard-changes', '-c -C'),
  restore: choose('-s --source', (options) =>
    options.has('-S --staged') && !options.has('-W --worktree') ? changes : discardsPaths,
  ),
  reset: destroysWith('--hard'),
  clean: choose('-e --exclude', (options) =>
    options.has('-n --dry-run') && !options.has('--no-dry-run') ? harmless : discardsPaths,
  ),
  branch: choose('-u --sort --format --points-at', branch),
  tag: choose('-m -F -u -n? --sort --format --message --points-at', tag),
  remote: choose('', (options) => (options.operands.length === 0 ? harmless : changes)),
  gc: choose('', (options) =>
    options.values('--prune').some((when) => /^(?:now|all)$/.test(when)) ? destroys : changes,
  ),
  'worktree remove|submodule deinit|submodule update|checkout-index': destroysWith('-f --force'),
  'worktree add': destroysWith('-B', '-b -B'),
  'update-ref': choose('-m', (options) => {
    const [ref = ''] = options.operands
    return options.has('-d --stdin') || !isLiteral(ref) || /^(?:HEAD$|refs\/heads\/)/.test(ref) ? destroys : changes
  }),
  'read-tree': destroysWith('--reset'),
  'symbolic-ref': choose('-m', (options) =>
    options.operands.length > 1 || options.has('-d --delete') ? changes : harmless,
  ),
  'hash-object': choose('-t', (options) => (options.has('-w') ? changes : reads)),
  apply: choose('', (options) => (call) => {
    if (options.has('--unsafe-paths')) call.write([UNKNOWN])
    if (!options.has('--check --stat --numstat --summary') || options.has('--apply')) changes(call)
  }),
  rebase: running('-x --exec*', changes),
  'bisect run': (call) => {
    changes(call)
    call.run(call.args)
  },
  'submodule foreach': (call) => call.within([UNKNOWN]).script(parseLeadingOptions(call.args).operands.join(' ')),
  submodule: choose('', (options) => (options.operands.length === 0 ? harmless : changes)),
  'difftool|mergetool': running('-x --extcmd', (call) => call.exec()),
  archive: exports([]),
  'format-patch': exports(['.']),
  'bundle create': (call) => call.output(parseOptions(call.args).operands.slice(0, 1)),
  rm: removesPaths,
  mv: changesPaths,
  add: (call) => {
    changes(call)
    call.read(parseOptions(call.args).operands)
  },
  [`commit|merge|cherry-pick|revert|am|init|stash|worktree|notes|bisect|sparse-checkout|update-index|write-tree|
    commit-tree|replace|rerere|repack|pack-refs|maintenance|subtree|lfs|stage`]: changes,
})

export function git(call: Call): void {
  const options = parseLeadingOptions(call.args, '-C -c --git-dir --work-tree --namespace --config-env')
  const there = call.within(options.values('-C')).withArgs(options.operands)
  if (options.has('-C')) there.read(['.'])
  call.read(options.values('--git-dir --work-tree'))
  applySettings(call, [...options.values('-c'), ...options.values('--config-env').map((pair) => pair + UNKNOWN)])
  if (options.values('--exec-path').length > 0) call.opaque('it tells git to run another program')
  const onlyAsksForHelp = options.operands.length === 2 && /^(?:-h|--help)$/.test(options.operands[1] ?? '')
  if (options.operands.length > 0 && !onlyAsksForHelp) subcommand(there)
}
