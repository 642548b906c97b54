import type { Call } from '../call.ts'
import { isLiteral, UNKNOWN } from '../marks.ts'
import { type Options, parseLeadingOptions, parseOptions } from '../options.ts'
import { byName, harmless, needs, unknownEffects } from '../program.ts'
import { applySettings, applySettingsFromVariables, GLOBAL_SETTINGS, gitConfig } from './git-config.ts'
import { mayBePath } from './git-names.ts'
import { type GitOptions, parseGitOptions, valuesAnywhere } from './git-options.ts'
import { otherPush, push } from './git-push.ts'
import { addRemote, checkTransport, clone, fetch, listRemote, redirectRemote, runsPrograms } from './git-remotes.ts'
import { gitGrep } from './searchers.ts'

type Subcommand = (call: Call, options: GitOptions) => void

const changes = needs('git.commit')
const destroys = needs('git.destructive')

function choose(pick: (options: GitOptions, call: Call) => Subcommand): Subcommand {
  return (call, options) => pick(options, call)(call, options)
}

/** A local change that loses work when one of `flags` is given, and writes where the options in `outputs` say. */
function destroysWith(flags: string, outputs = ''): Subcommand {
  return (call, options) => {
    call.need(options.has(flags) ? 'git.destructive' : 'git.commit')
    call.write(options.values(outputs))
  }
}

/** The operands that can be paths. A bare word is more often a branch, and a branch `prod` is no folder. */
function pathsOf(call: Call, operands: readonly string[]): string[] {
  const afterDashes = call.args.includes('--') ? call.args.slice(call.args.indexOf('--') + 1) : []
  return [...operands.filter((word) => /[./]/.test(word)).map((word) => word.replace(/^[^/:]*:/, '')), ...afterDashes]
}

/** Every subcommand that can show a diff takes `--output`. */
const writesDiff = (call: Call): void => call.output(valuesAnywhere(call.args, /^--output(?==|$)/))

const reads = looksAt(() => false)
/** These print the text of the files that they are given, unless they are asked only which files changed. */
const shows = looksAt((options) => !options.has('-s --stat --numstat --name-only --name-status --quiet --check'))
const logs = looksAt((options) => options.has('-p -u --patch'))

function looksAt(showsText: (options: Options) => boolean): (call: Call) => void {
  return (call) => readWith(call, showsText)
}

function readWith(call: Call, showsText: (options: Options) => boolean): void {
  const options = parseOptions(
    call.args,
    '-S -G -L -n -e --grep --author --since --until --format --output --contents*',
  )
  const traced = options.values('-L').flatMap((range) => /.:([^:]+)$/.exec(range)?.[1] ?? [])
  call[showsText(options) ? 'read' : 'list'](pathsOf(call, options.operands))
  call.read([...options.values('--contents'), ...traced])
  writesDiff(call)
}

function discardsPaths(call: Call, options: GitOptions): void {
  // Forced twice, `clean` removes other repositories and worktrees too.
  const forces = call.args.join(' ').match(/(?<=(?:^| )-[a-z]*)f|--fo/gi) ?? []
  if (options.has('-B --recurse-submodules') || forces.length > 1) destroys(call)
  else call.discard(options.has('-x -X -e --exclude'))
  call.mention(pathsOf(call, options.operands))
}

/** With a commit other than HEAD, it also moves the branch off its commits. */
function reset(options: GitOptions): Subcommand {
  if (!options.has('--hard --merge')) return changes
  return options.operands.every((commit) => commit === 'HEAD') ? discardsPaths : destroys
}

function remove(call: Call, options: GitOptions): void {
  changes(call)
  call.mention(options.operands)
  if (options.holds('--cached')) return
  // A pathspec such as `:/` reaches beyond the folder that it is given in.
  call.delete(options.operands.map((path) => (path.startsWith(':') ? UNKNOWN : path)))
  if (options.has('--pathspec-from-file')) call.delete([UNKNOWN])
}

function checkout(options: GitOptions, call: Call): Subcommand {
  if (options.has('-f -p -2 -3 --force --patch --ours --theirs --pathspec-from-file')) return discardsPaths
  // It moves a branch of that name, if there is one, off its commits.
  if (options.has('-B')) return destroys
  const dashes = call.args.indexOf('--')
  if (dashes !== -1) return dashes === call.args.length - 1 ? changes : discardsPaths
  if (options.has('-b') || options.holds('--orphan') || options.holds('-d --detach') || options.holds('-t --track'))
    return changes
  return options.operands.length > 1 || options.operands.some((word) => mayBePath(call, word)) ? discardsPaths : changes
}

const lists = (options: GitOptions): boolean =>
  options.operands.length === 0 ||
  options.holds('-l --list --points-at') ||
  options.has('--contains --no-contains --merged --no-merged')

function branch(options: GitOptions): Subcommand {
  if (options.has('-D -M -C -f --force') && options.operands.length > 0) return destroys
  const edits = '-d -m -c -u --delete-merged --move --copy --set-upstream-to --unset-upstream --edit-description'
  return lists(options) && !options.has(edits) ? harmless : changes
}

function apply(call: Call, options: GitOptions): void {
  call.write(options.values('--build-fake-ancestor'))
  if (options.has('--unsafe-paths')) call.write([UNKNOWN])
  if (options.holds('--check --stat --numstat --summary') && !options.has('--apply')) return
  // `git diff | git apply -R` discards changes, and leaves no patch to bring them back.
  const fromFile = options.operands.some((patch) => patch !== '-' && !patch.startsWith('/dev/'))
  call.need(options.has('-R --reverse') && !fromFile && !options.holds('--cached') ? 'git.destructive' : 'git.commit')
}

/** A worktree in or beside the repository is part of it. Anywhere else it is a write. */
function placesWorktree(operand: number): Subcommand {
  return (call, options) => {
    destroysWith('-B')(call, options)
    const folder = options.operands.slice(operand, operand + 1)
    if (folder.every((path) => isLiteral(path) && /^(?:\.\.\/)?[\w.-]/.test(path) && !path.includes('/..')))
      call.mention(folder)
    else call.write(folder)
  }
}

/** A subcommand that runs the commands that `find` picks from its arguments. */
function running(own: Subcommand, find: (options: GitOptions, call: Call) => string[]): Subcommand {
  return (call, options) => {
    own(call, options)
    for (const command of find(options, call)) call.within([UNKNOWN]).script(command)
  }
}

const TABLE: Record<string, Subcommand> = {
  'show|diff|blame|annotate|cat-file': shows,
  log: logs,
  [`status|shortlog|describe|rev-parse|rev-list|ls-files|ls-tree|merge-base|
    name-rev|for-each-ref|show-ref|show-branch|diff-tree|diff-index|diff-files|range-diff|cherry|whatchanged|
    check-ignore|check-attr|check-ref-format|check-mailmap|patch-id|count-objects|verify-commit|verify-tag|var|version|
    help|merge-tree|reflog|stash list|stash show|worktree list|submodule status|submodule summary|notes list|notes show|
    bisect log|remote get-url|remote show|sparse-checkout list|bundle verify|lfs ls-files|lfs status`]: reads,
  fsck: choose((options) => (options.has('--lost-found') ? changes : reads)),
  grep: (call, options) => {
    gitGrep(call, options, pathsOf(call, options.operands.slice(options.has('-e -f') ? 0 : 1)))
    if (options.has('-O --open-files-in-pager')) runsPrograms(call)
  },
  [`stash drop|stash clear|reflog expire|reflog delete|reflog drop|prune|filter-repo|sparse-checkout clean|
    lfs prune|lfs migrate`]: destroys,
  'filter-branch': running(destroys, (_, { args }) => valuesAnywhere(args, /^--(?:[a-z-]+-filter|setup)$/)),
  push,
  'send-pack|http-push|subtree push|lfs push|lfs pre-push|svn dcommit|p4 submit': otherPush,
  'send-email|imap-send': (call) => call.send(UNKNOWN, true),
  'fetch|pull': fetch,
  clone,
  'ls-remote|fetch-pack': listRemote,
  'remote add': addRemote,
  'remote set-url': redirectRemote,
  'remote|submodule': choose((options) => (options.operands.length === 0 ? harmless : changes)),
  config: gitConfig,
  checkout: choose(checkout),
  switch: choose((options) => {
    if (options.has('-C --force-create')) return destroys
    return options.has('-f --force --discard-changes') ? (call) => call.discard() : changes
  }),
  restore: choose((options) =>
    options.holds('-S --staged') && !options.has('-W --worktree') ? changes : discardsPaths,
  ),
  reset: choose(reset),
  clean: choose((options) => (options.holds('-n --dry-run') ? harmless : discardsPaths)),
  branch: choose(branch),
  tag: choose((options) => {
    if (options.has('-d -f --delete --force') && options.operands.length > 0) return destroys
    return lists(options) || options.holds('-n -v --verify') ? harmless : changes
  }),
  'merge-file': (call, options) => {
    call.exec()
    if (!options.holds('-p --stdout')) call.write(options.operands.slice(0, 1))
  },
  'interpret-trailers|fast-export|mailsplit|index-pack|bugreport|diagnose': (call, { operands }) => {
    call.exec()
    call.write(valuesAnywhere(call.args, /^(?:-o|--output-d[a-z]*|--export-marks)/))
    if (call.args.includes('--in-place')) call.write(operands)
  },
  gc: choose((options) => (options.values('--prune').some((when) => when !== 'never') ? destroys : changes)),
  repack: destroysWith('-a --unpack-unreachable --cruft-expiration', '--expire-to --filter-to'),
  'worktree remove|submodule deinit|submodule update|fast-import': destroysWith('-f --force'),
  'checkout-index': destroysWith('-f --force', '--prefix'),
  'read-tree': destroysWith('--reset', '--index-output'),
  'worktree add': placesWorktree(0),
  'worktree move': placesWorktree(1),
  'update-ref': choose(({ has, operands: [ref = ''] }) =>
    has('-d --stdin') || !isLiteral(ref) || !/^refs\/(?!heads\/|tags\/|stash$)/.test(ref) ? destroys : changes,
  ),
  'symbolic-ref': choose(({ has, operands: [ref = '', target] }) => {
    if (target === undefined) return has('-d --delete') ? changes : harmless
    return /^(?:HEAD$|refs\/remotes\/)/.test(ref) ? changes : destroys
  }),
  'hash-object': choose((options) => (options.has('-w') ? changes : reads)),
  apply,
  rebase: running(changes, (options) => options.values('-x --exec')),
  'bisect run|bisect visualize|bisect view': (call) => {
    changes(call)
    call.run(call.args[0]?.startsWith('-') ? ['git', 'log', ...call.args] : call.args)
  },
  'submodule foreach': (call) => call.within([UNKNOWN]).script(parseLeadingOptions(call.args).operands.join(' ')),
  'for-each-repo': (call) =>
    call.within([UNKNOWN]).run(['git', ...parseLeadingOptions(call.args, '--config*').operands]),
  'difftool|mergetool': running(unknownEffects, (options) => options.values('-x --extcmd')),
  'remote-ext|merge-index|submodule--helper|bisect--helper|instaweb|daemon': runsPrograms,
  archive: (call, options) => {
    checkTransport(call, options)
    if (options.has('--remote')) call.contact(UNKNOWN)
    call.read(options.values('--add-file'))
    // These three are picked out before the rest is read, even where they follow an option that takes a value.
    call.output(valuesAnywhere(call.args, /^(?:-o|--output(?==|$))/))
    if (call.args.some((arg) => /^--(?:exec|remote)/.test(arg)) && !options.has('--exec --remote')) runsPrograms(call)
  },
  'format-patch': (call, options) => {
    const folders = valuesAnywhere(call.args, /^(?:-[knNpqs]*o|--output-d[a-z]*)/)
    writesDiff(call)
    call.output(folders.length > 0 || options.holds('--stdout') ? folders : ['.'])
  },
  'bundle create': (call, options) => call.output(options.operands.slice(0, 1)),
  rm: remove,
  mv: (call, options) => {
    destroysWith('-f --force')(call, options)
    call.mention(options.operands)
  },
  'add|stage': (call, options) => {
    changes(call)
    call.read(options.operands)
  },
  init: (call, options) => {
    changes(call)
    checkTransport(call, options)
    call.write([...options.operands, ...options.values('--separate-git-dir')])
  },
  'maintenance start|maintenance register|maintenance unregister': (call) => call.write([GLOBAL_SETTINGS]),
  [`commit|merge|cherry-pick|revert|am|stash|worktree|notes|bisect|sparse-checkout|update-index|write-tree|
    commit-tree|replace|rerere|pack-refs|maintenance|subtree|lfs`]: (call) => {
    changes(call)
    writesDiff(call)
  },
}

const SUBCOMMANDS = byName(TABLE)
const GROUPS = new Set([...SUBCOMMANDS.keys()].flatMap((name) => name.split(' ').slice(0, -1)))

/** Where the second word stands, as in `git subtree -P lib push`. After an option, `git stash` takes only paths. */
function secondWordAt(group: string, args: readonly string[]): number | undefined {
  if (!GROUPS.has(group) || ((group === 'stash' || group === 'reflog') && args[0]?.startsWith('-'))) return undefined
  return parseOptions(args, '-b -m -P --annotate* --branch* --message* --onto* --prefix* --ref*').positions[0]
}

function runSubcommand(call: Call, [first = '', ...rest]: readonly string[]): void {
  const at = secondWordAt(first, rest)
  const pair = at === undefined ? first : `${first} ${rest[at]}`
  const [name, args] = at !== undefined && SUBCOMMANDS.has(pair) ? [pair, rest.toSpliced(at, 1)] : [first, rest]
  const subcommand = SUBCOMMANDS.get(name)
  if (!isLiteral(pair)) call.opaque('its subcommand is known only when it runs')
  else if (subcommand) subcommand(call.withArgs(args), parseGitOptions(name, args))
  else call.exec()
}

const GLOBAL_VALUED = '-C -c --attr-source --config-env --git-dir --namespace --shallow-file --super-prefix --work-tree'
const GLOBAL_FLAG =
  /^(?:-[hpPv]|--(?:help|version|bare|paginate|(?:exec|html|info|man)-path|list-cmds=.*|(?:no-)?literal-pathspecs|(?:glob|noglob|icase)-pathspecs|no-(?:advice|lazy-fetch|optional-locks|pager|replace-objects)))$/

/** Whether every option before the subcommand is known. Another might take what looks like the subcommand as its value. */
function knowsGlobals(args: readonly string[]): boolean {
  const valued = GLOBAL_VALUED.split(' ')
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] as string
    if (valued.includes(arg)) at++
    else if (!GLOBAL_FLAG.test(arg) && !valued.includes(arg.split('=')[0] as string)) return false
  }
  return true
}

function skipsHooks([command = '', ...args]: readonly string[]): boolean {
  if (!/^(?:commit|merge|pull|push|rebase|am)$/.test(command)) return false
  const options = parseOptions(
    args,
    '-m -F -C -c -t -S? -u? --message* --file* --author --date --trailer --no-verbose?',
  )
  return options.has(command === 'commit' ? '-n --no-verify' : '--no-verify')
}

export function git(call: Call): void {
  const options = parseLeadingOptions(call.args, GLOBAL_VALUED)
  const { operands } = options
  const there = call.within(options.values('-C')).withArgs(operands)
  if (options.has('-C')) there.list(['.'])
  there.list(options.values('--git-dir --work-tree'))
  applySettings(there, options.values('-c'))
  applySettingsFromVariables(there, options.values('--config-env'))
  if (!knowsGlobals(call.args.slice(0, options.positions[0])))
    call.opaque('it gives git an option whose effect is not known')
  const onlyAsksForHelp = operands.length === 2 && /^(?:-h|--help)$/.test(operands[1] ?? '')
  if (operands.length === 0 || onlyAsksForHelp) return
  if (skipsHooks(operands)) call.guard('It skips the repository’s own checks.')
  if (![reads, shows, logs].some((each) => each === SUBCOMMANDS.get(operands[0] ?? '')))
    there.write(options.values('--work-tree'))
  there.noteGit(options.has('-c --config-env --git-dir --work-tree --namespace --bare'))
  runSubcommand(there, operands)
  // Like the variable, these point a discard at another place than the folder that it runs in.
  if (options.has('--git-dir --work-tree')) call.readVariables(['GIT_DIR'])
}
