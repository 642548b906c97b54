import { shellLine } from '../../core/shell/shell-line.ts'
import { beckonHome } from '../../server/host/home.ts'
import { RUNNERS } from '../agents/index.ts'
import type { RunnerName } from '../agents/names.ts'
import { ownCommand } from '../own-command.ts'
import type { Link } from '../projects.ts'

const word = (text: string): string => shellLine([text])

/**
 * The script through which a runner starts Beckon. While Node and Beckon are where they were, it starts no other
 * process. It never takes a program from the project, where an agent can write.
 */
export function launcherScript(runner: RunnerName, hooksFile: string, links: Link[]): string {
  const { startVariable } = RUNNERS[runner]
  const connected = links.flatMap(({ root, git }) =>
    root === null ? '*' : [root, git ?? []].flat().map((folder) => `${word(`${folder}/`)}*`),
  )
  const mend = `Install it again, or remove its hook: delete the entries that name hooks/beckon.sh from ${hooksFile}.`
  // Node reads these at every start, which takes longer than all that the hook does.
  const isPlainHttp = links.every(({ url }) => url.startsWith('http:'))
  const certificates = isPlainHttp ? '[ "$1" = hook ] && unset NODE_EXTRA_CA_CERTS\n' : ''
  return `# Written by "beckon connect ${runner}", and taken out by "beckon connect --remove --all".
export BECKON_HOME=${word(beckonHome())}
unset NODE_OPTIONS
${certificates}node=${word(process.execPath)}
beckon=${word(ownCommand())}
[ -x "$node" ] && [ -f "$beckon" ] && exec "$node" "$beckon" "$@"

# One of them has moved, as in an upgrade.
here=$(cd "${startVariable ? `\${${startVariable}:-.}` : '.'}" 2>/dev/null; pwd -P)
installed() (
  set -f
  IFS=:
  folders=$PATH:/opt/homebrew/bin:/usr/local/bin:/usr/bin
  for folder in $folders; do
    case $folder/ in [!/]* | / | */node_modules/*) continue ;; "$here"/*) [ "$here" = "$HOME" ] || continue ;; esac
    [ -f "$folder/$1" ] && [ -x "$folder/$1" ] && printf %s "$folder/$1" && exit
  done
  exit 1
)
if [ -f "$beckon" ]; then
  node=$(installed node) && exec "$node" "$beckon" "$@"
  missing='Node, which Beckon needs,'
else
  beckon=$(installed beckon) && exec "$beckon" "$@"
  missing=Beckon
fi

# Calls stay blocked, but only where Beckon was connected.
for folder in "$here" "$(cd "$here" && git rev-parse --path-format=absolute --git-common-dir 2>/dev/null)"; do
  case $folder/ in ${connected.join(' | ')})
    printf 'beckon: %s is no longer installed, so this call is blocked. %s\\n' "$missing" ${word(mend)} >&2
    exit 2
  esac
done
[ "$1" = mcp ] || echo '{}'
`
}
