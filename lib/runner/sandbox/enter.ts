import { existsSync, lstatSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { shellLine } from '../../core/shell/shell-line.ts'
import { attempt } from '../facts/real-path.ts'
import { textIn } from '../facts/repository.ts'
import type { ShellCall } from '../hooks/types.ts'
import { nameFor } from '../name-for.ts'
import { projectsFile } from '../projects.ts'
import { replaceFile } from '../replace-file.ts'
import { type Policy, runningCode } from './policy.ts'

// What a command does first inside a runner's own sandbox, since no setting of theirs can.

/** What the hook leaves for contained commands: they can read it, and cannot change it. */
export const notesFolder = ({ cache }: Policy): string => join(dirname(cache), '.notes')
export const helperFile = (): string => join(runningCode(), 'dist/cli/sandbox-helper.cjs')

/** With this text, the file that could lead git to other hooks and settings leads nowhere, and can be kept read-only. */
export const OWN_FOLDER = '.\n'
export const commonDirFiles = ({ neverEmpty }: Policy): string[] =>
  neverEmpty.filter((file) => basename(dirname(file)) === '.git')

const word = (text: string): string => shellLine([':', text]).slice(2)
const standInsFile = ({ hook, root, policy }: ShellCall): string =>
  join(policy.cache, `stand-ins-${hook.runner.name}-${nameFor(root)}`)

/** The runner's flags can turn off what its files demand, and no hook is told. So the command looks for itself. */
function guard(sign: string): string {
  const why = `Beckon: this did not run. It was allowed as contained, and the sandbox that "beckon connect" set up is not in force. Tell the user to start a new session, with no flag that overrides the sandbox.`
  return `if [ -z "\${${sign}-}" ] || cat ${word(projectsFile())} >/dev/null 2>&1; then echo ${word(why)} >&2; exit 126; fi`
}

const userIgnores = (): string =>
  `cat "$(git config --path core.excludesFile || echo ${word(join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git/ignore'))})" 2>/dev/null`

/** Has git pass over the paths in `file` as well. */
const ignoring = (file: string): string =>
  `export GIT_CONFIG_PARAMETERS="\${GIT_CONFIG_PARAMETERS:+$GIT_CONFIG_PARAMETERS }"${word(`'core.excludesFile=${file.replaceAll("'", "'\\''")}'`)}`

/** A sandbox mounts an empty stand-in on each protected path that does not exist. `git add -A` would fail on it, or add it. */
function hidingStandIns(call: ShellCall): string {
  const [root, file] = [word(call.root), word(standInsFile(call))]
  return `(draft=$(mktemp ${file}.XXXXXX) && {
  cut -d' ' -f5 /proc/self/mountinfo | sed 's/\\\\040/ /g' | grep -F ${root}/ | while IFS= read -r place; do
    if [ -c "$place" ] || { [ -f "$place" ] && [ ! -s "$place" ]; }; then printf '%s\\n' "\${place#${root}}"; fi
  done
  ${userIgnores()}; :
} >|"$draft" && mv -f "$draft" ${file})
${ignoring(standInsFile(call))}`
}

/** While a contained command runs, such as a server, its stand-ins are on the disk for a command outside to add too. */
function passingOverStandIns(call: ShellCall, folder: string): string {
  const { command, root } = call
  const isEmpty = (path: string): boolean =>
    attempt(() => lstatSync(path).isFile() && lstatSync(path).size === 0) ?? false
  const listed = /\badd\b/.test(command) && attempt(() => lstatSync(standInsFile(call)).isFile())
  const paths = (listed ? textIn(standInsFile(call)) : '').split('\n').filter((path) => isEmpty(join(root, path)))
  if (paths.length === 0) return ''
  const file = join(folder, `${basename(standInsFile(call))}-now`)
  return `{ ${shellLine(['printf', '%s\\n', ...paths])}; ${userIgnores()}; } >|${word(file)}\n${ignoring(file)}\n`
}

export const withoutStandIns = (call: ShellCall): string =>
  passingOverStandIns(call, notesFolder(call.policy)) + call.command

const portsFolder = ({ cache }: Policy): string => join(cache, 'ports')
const relayLine = (policy: Policy, more = ''): string =>
  `NODE_OPTIONS= ${shellLine([process.execPath, helperFile(), 'ports', portsFolder(policy)])}${more} </dev/null 2>/dev/null`

function sharingPorts(policy: Policy): string {
  const [folder, relay] = [word(portsFolder(policy)), relayLine(policy)]
  // Most commands have ended before it would start.
  const start = `if [ -n "$(ls ${folder})" ]; then : "$(${relay} &)"; else ( (sleep 0.3; ${relay}) </dev/null >/dev/null 2>&1 &); fi`
  // The relay ends with the command, and may still hold a server's last reply.
  return `${start}\ntrap ${word(`[ -z "$(ls ${folder})" ] || sleep 0.2`)} EXIT`
}

/** For a command in Beckon's sandbox, while others run in the runner's own: it reaches their servers, and adds no stand-in. */
export function besideOwnSandbox(call: ShellCall): string {
  const { policy } = call
  const hasServers = attempt(() => readdirSync(portsFolder(policy)).length > 0)
  return passingOverStandIns(call, policy.cache) + (hasServers ? `: "$(${relayLine(policy, ' $$')} &)"\n` : '')
}

const ENTERING = /^\. \S.*\/\.notes\/enter-[\da-f]+\.sh'? \|\| exit\n/

/** The command, after a line that readies its shell. `sign` is a variable that only the runner's sandbox sets. */
export function entered(call: ShellCall, sign: string): string {
  const { policy, command } = call
  const variables = { ...policy.variables, NO_PROXY: 'localhost,127.0.0.1,::1', no_proxy: 'localhost,127.0.0.1,::1' }
  const isName = (name: string): boolean => /^[a-z_]\w*$/i.test(name)
  const script = [
    guard(sign),
    ...policy.removed.filter(isName).map((name) => `unset ${name}`),
    ...Object.entries(variables).flatMap(([name, value]) => (isName(name) ? `export ${name}=${word(value)}` : [])),
    ...(process.platform === 'linux' ? [hidingStandIns(call), sharingPorts(policy)] : []),
    ':\n',
  ].join('\n')
  const file = join(notesFolder(policy), `enter-${nameFor(script)}.sh`)
  if (textIn(file) !== script) replaceFile(file, script, 0o600)
  attempt(() => mkdirSync(portsFolder(policy), { recursive: true, mode: 0o700 }))
  for (const each of commonDirFiles(policy))
    if (!existsSync(each)) attempt(() => writeFileSync(each, OWN_FOLDER, { flag: 'wx' }))
  return `. ${word(file)} || exit\n${command}`
}

export const withoutEntering = (command: string): string => command.replace(ENTERING, '')
