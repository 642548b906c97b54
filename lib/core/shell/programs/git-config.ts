import type { Call } from '../call.ts'
import { HOME, isLiteral, UNKNOWN } from '../marks.ts'
import { parseGitOptions } from './git-options.ts'

export const GLOBAL_SETTINGS = `${HOME}/.gitconfig`

export const REDIRECTS = 'It changes where a remote leads, and so where later pushes go.'
const NAMES_AN_ADDRESS = /^(?:remote\..+\.(?:push)?url|url\..+\.(?:push)?insteadof)$/i

/** Settings whose value is a command that needs no arguments to do its job. */
const HOLDS_COMMAND = /^(?:core\.(?:pager|editor|sshcommand|askpass)|sequence\.editor|pager\..+)$/
/** Settings that make git run other programs, or load other settings. */
const RUNS_PROGRAMS =
  /^(?:alias\.|include|filter\.|hook\.|protocol\.|instaweb\.|core\.(?:fsmonitor|gitproxy)$|init\.templatedir|interactive\.difffilter|diff\.external|help\.autocorrect|imap\.tunnel|sendemail\.(?:.+\.)?smtpserver$|remote\..+\.vcs$)|(?:command|cmd|program|hook|\.(?:textconv|driver|helper|uploadpack|receivepack|path))$/
/** Settings that make an ordinary command push, overwrite or drop more than its words say. */
const DOES_MORE =
  /^(?:remote\..+\.(?:push|mirror|prunetags)|fetch\.prunetags|gc\.(?:.+\.)?(?:pruneexpire|reflogexpire(?:unreachable)?))$/
/** Settings whose value is a place that git writes to. */
const HOLDS_OUTPUT = /^(?:core\.worktree|format\.outputdirectory|http\.(?:.+\.)?cookiefile|trace2\.\w+target)$/

/** Whether fetching by this refspec changes anything but the copies of remote branches. */
export const reachesLocalRefs = (refspec: string): boolean => /:(?!refs\/remotes\/)./.test(refspec)

function changesWhatGitDoes(key: string, value: string): boolean {
  if (!isLiteral(key) || (DOES_MORE.test(key) && !/^(?:false|never)$/.test(value))) return true
  if (/^remote\..+\.fetch$/.test(key)) return !isLiteral(value) || reachesLocalRefs(value)
  if (/^submodule\..+\.update$/.test(key)) return !isLiteral(value) || value.startsWith('!')
  if (key === 'credential.helper' && /^(?:store|cache|osxkeychain|manager)$/.test(value)) return false
  return RUNS_PROGRAMS.test(key) && !/^(?:true|false|)$/.test(value)
}

/** The effects of giving a setting a value, for one command or for good. */
function applySetting(call: Call, name: string, value: string): void {
  const key = name.toLowerCase()
  if (key === 'core.hookspath') call.guard('It changes which git hooks run.')
  else if (HOLDS_COMMAND.test(key)) call.script(value)
  else if (HOLDS_OUTPUT.test(key)) call.write([value])
  else if (changesWhatGitDoes(key, value)) call.opaque('it changes what git commands do')
}

/** Settings given as `-c name=value`. */
export function applySettings(call: Call, pairs: readonly string[]): void {
  for (const pair of pairs) {
    const [name = '', ...value] = pair.split('=')
    applySetting(call, name, value.join('='))
  }
}

/** Settings given as `--config-env name=VARIABLE`, where the name may itself hold `=`. */
export function applySettingsFromVariables(call: Call, pairs: readonly string[]): void {
  for (const pair of pairs) applySetting(call, pair.replace(/=[^=]*$/, ''), UNKNOWN)
}

export function gitConfig(call: Call): void {
  const leading = parseGitOptions('config', call.args)
  const verb = /^(?:get|list|set|unset|edit|rename-section|remove-section)$/.exec(leading.operands[0] ?? '')?.[0]
  const options = verb ? parseGitOptions('config', call.args.toSpliced(leading.positions[0] ?? 0, 1)) : leading
  const [name = '', value] = options.operands
  const rewrites = verb === 'rename-section' || verb === 'edit' || options.has('-e --edit --rename-section')
  const gets = options.holds('-l --get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool --list')
  const reads = verb
    ? verb === 'get' || verb === 'list'
    : !rewrites && !options.has('--unset --unset-all --remove-section') && (value === undefined || gets)
  const files = options.values('-f --file')
  call.read(files)
  if (reads) return
  call.need('git.commit')
  call.write(files)
  if (NAMES_AN_ADDRESS.test(name)) call.guard(REDIRECTS)
  if (options.has('--global')) call.write([GLOBAL_SETTINGS])
  if (options.has('--system')) call.write(['/etc/gitconfig'])
  applySetting(call, rewrites ? UNKNOWN : name, value ?? '')
}
