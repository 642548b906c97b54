import type { Call } from '../call.ts'
import { isLiteral, UNKNOWN } from '../marks.ts'
import { parseOptions } from '../options.ts'

/** Settings whose value is a command that needs no arguments to do its job. */
const HOLDS_COMMAND = /^(?:core\.(?:pager|editor|sshcommand|askpass)|sequence\.editor|pager\..+)$/
/** Settings that make git run other programs, load other settings, or push more than it is told to. */
const CHANGES_WHAT_RUNS =
  /^(?:alias\.|include|filter\.|hook\.|protocol\.|core\.(?:fsmonitor|gitproxy|alternaterefscommand)|init\.templatedir|interactive\.difffilter|diff\.external|gpg\.(?:.*\.)?program|remote\..+\.(?:push|mirror|vcs)$)|\.(?:command|cmd|textconv|driver|helper|uploadpack|receivepack|packobjectshook|path)$/

/** The effects of giving a setting a value, for one command or for good. */
function applySetting(call: Call, name: string, value: string): void {
  const key = name.toLowerCase()
  if (key === 'core.hookspath') call.guard('It changes which git hooks run.')
  else if (/^(?:true|false|)$/.test(value) && isLiteral(key) && !key.endsWith('.mirror')) return
  else if (HOLDS_COMMAND.test(key)) call.script(value)
  else if (key === 'credential.helper' && /^(?:store|cache|osxkeychain|manager)$/.test(value)) return
  else if (!isLiteral(key) || CHANGES_WHAT_RUNS.test(key)) call.opaque('it changes what git commands do')
}

/** Settings given as `-c name=value`. */
export function applySettings(call: Call, pairs: readonly string[]): void {
  for (const pair of pairs) {
    const [name = '', ...value] = pair.split('=')
    applySetting(call, name, value.join('='))
  }
}

export function gitConfig(call: Call): void {
  const options = parseOptions(call.args, '-f --file --blob --type --default --comment')
  const verb = /^(?:get|list|set|unset|edit|rename-section|remove-section)$/.exec(options.operands[0] ?? '')?.[0]
  const [name = '', value] = options.operands.slice(verb ? 1 : 0)
  const removes = options.has('--unset --unset-all --remove-section --rename-section -e --edit')
  const reads = verb
    ? verb === 'get' || verb === 'list'
    : !removes && (value === undefined || options.has('--get --get-all --get-regexp --get-urlmatch -l --list'))
  call.read(options.values('-f --file'))
  if (reads) return
  call.need('git.commit')
  call.write(options.values('-f --file'))
  const renames = verb === 'rename-section' || options.has('--rename-section')
  applySetting(call, renames || verb === 'edit' || options.has('-e --edit') ? UNKNOWN : name, value ?? '')
}
