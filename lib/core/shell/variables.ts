import { joinPath } from './effects.ts'
import { HOME, isUnknown, UNKNOWN } from './marks.ts'
import { runInNewShell, type Shell, type State, update } from './state.ts'

/** Variables that load code into whatever runs next. */
const LOADS_CODE =
  /^(?:LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES|BASH_ENV|BASH_FUNC_.*|BASH_ALIASES|BASH_CMDS|ZDOTDIR|PS4|GIT_ALLOW_PROTOCOL|GIT_CONFIG_(?:PARAMETERS|KEY_\d+))$/
/** Variables after which a known name may be another program, or read other settings. */
const REDIRECTS_PROGRAMS =
  /^(?:PATH|HOME|XDG_CONFIG_HOME|LD_LIBRARY_PATH|DYLD_\w+|GIT_EXEC_PATH|GIT_CONFIG(?:_GLOBAL|_SYSTEM)?|GIT_TEMPLATE_DIR|GIT_TRACE\w*|RIPGREP_CONFIG_PATH|TAR_OPTIONS|CURL_HOME|WGETRC|LESS|(?:https?|all)_proxy|(?:HTTPS?|ALL)_PROXY)$/
/** Variables that change how the shell reads later words. */
const CHANGES_WORDS = /^(?:IFS|CDPATH|PWD|OLDPWD|DIRSTACK|TMPDIR)$/
/** Variables that hold a command for some program to run. */
const HOLDS_COMMAND =
  /^(?:(?:GIT_|GH_|MAN|PSQL_)?PAGER|(?:GIT_|GH_|GIT_SEQUENCE_|KUBE_)?EDITOR|VISUAL|BROWSER|GIT_SSH(?:_COMMAND)?|(?:GIT|SSH|SUDO)_ASKPASS|PROMPT_COMMAND|RSYNC_RSH)$/
const HOLDS_FILTER = /^(?:GIT_EXTERNAL_DIFF|GIT_PROXY_COMMAND|LESSOPEN|LESSCLOSE)$/
/** Variables that name a place for git to write. */
const HOLDS_OUTPUT = /^GIT_(?:INDEX_FILE|WORK_TREE|OBJECT_DIRECTORY)$/
/** The shell sets these by itself, whatever was assigned. */
const VOLATILE = /^(?:_|REPLY|OLDPWD|PWD|RANDOM|SECONDS|LINENO|OPTARG|BASH\w*)$/

/** In `changed`, it means that no variable's value is certain, whatever was assigned. */
export const ANY_VARIABLE = '*'

const MAX_VALUES = 200
const MAX_VALUE_LENGTH = 16_384

/** Bash runs the substitution in `a[$(…)]` when it reads such text as a number or a variable's name. */
export function checkSubscript(shell: Shell, text: string): void {
  if (/\w\[[^\]]{0,200}(?:\$\(|`)/.test(text)) shell.effects.opaque('it hides a command in an array subscript')
}

export function assign(shell: Shell, name: string, value: string): void {
  const { state, effects } = shell
  effects.variables.add(name)
  checkSubscript(shell, value)
  if (LOADS_CODE.test(name) && value !== '') effects.opaque(`${name} loads other code into what it runs`)
  if (HOLDS_COMMAND.test(name)) runInNewShell(shell, value, state.cwds)
  if (HOLDS_FILTER.test(name) && value !== '') runInNewShell(shell, `${value} ${UNKNOWN}`, state.cwds)
  if (HOLDS_OUTPUT.test(name) && value !== '')
    for (const cwd of state.cwds) effects.change('write', joinPath(cwd, value))
  const values = new Map(state.values)
  values.delete(name)
  if (!VOLATILE.test(name) && value.length <= MAX_VALUE_LENGTH && values.size < MAX_VALUES) values.set(name, value)
  const matters = (REDIRECTS_PROGRAMS.test(name) && value !== '/dev/null') || CHANGES_WORDS.test(name)
  update(shell, { values, changed: matters ? new Set([...state.changed, name]) : state.changed })
}

export function forgetValues(shell: Shell): void {
  update(shell, { values: new Map() })
}

export function lookUp(shell: Shell, name: string): string {
  const { values, changed, cwds } = shell.state
  shell.effects.variables.add(name)
  if (changed.has(ANY_VARIABLE)) return UNKNOWN
  const value = values.get(name)
  if (value !== undefined || changed.has(name)) return value ?? UNKNOWN
  if (name === 'HOME') return HOME
  if (name === 'TMPDIR') {
    const { temp, home, contained } = shell.effects.facts
    // A sandbox sets it. Elsewhere it is empty if the runner's side looked and found none.
    return temp ?? (home && !contained ? '' : '/tmp')
  }
  const [cwd = UNKNOWN] = cwds
  return name === 'PWD' && cwds.length === 1 && !cwd.startsWith('.') && !isUnknown(cwd) ? cwd : UNKNOWN
}

export function programsAreInDoubt(state: State): boolean {
  return [...state.changed].some((name) => REDIRECTS_PROGRAMS.test(name))
}
