import type { Call } from '../call.ts'
import { isLiteral, UNKNOWN } from '../marks.ts'
import { parseOptions } from '../options.ts'
import { byFlag, changesInfra, harmless, needs, publishes, subcommands, unknownEffects } from '../program.ts'

const FIELDS = '-f -F --field --raw-field --input'
const UNSEEN_QUERY = new RegExp(`^query=[@${UNKNOWN}]`)

function api(call: Call): void {
  const options = parseOptions(
    call.args,
    `${FIELDS} -X -H -q -t -p --method --header --jq --template --hostname --cache`,
  )
  const [path = ''] = options.operands
  const method = options.values('-X --method').at(-1)?.toUpperCase() ?? (options.has(FIELDS) ? 'POST' : 'GET')
  call.read([
    ...options.values('--input'),
    ...options.values('-F --field').flatMap((field) => field.split('=@')[1] ?? []),
  ])
  if (method === 'GET' || method === 'HEAD') call.exec()
  else if (/\/releases\b/.test(path)) publishes(call)
  else if (/\/(?:merges?|git\/refs|contents)\b/.test(path)) {
    call.need('git.push')
    if (path.includes('/git/refs') && method !== 'POST') call.need('git.destructive')
  } else if (path === 'graphql') {
    const unseen = options.has('--input') || options.values(FIELDS).some((field) => UNSEEN_QUERY.test(field))
    if (unseen || call.args.some((arg) => /\bmutation\b/.test(arg))) call.opaque('it sends a GraphQL mutation')
    else call.exec()
  }
  // Talk on issues and pull requests is ordinary work; anything else changes a repository's set-up.
  else if (/\/(?:issues|pulls)\b/.test(path) && method !== 'DELETE' && isLiteral(method)) call.exec()
  else changesInfra(call)
}

export const gh = subcommands('-R --repo', {
  'version|help': harmless,
  api,
  'release create|release upload|release edit|release delete|release delete-asset|release new': publishes,
  'pr merge|pr update-branch': needs('git.push'),
  'repo sync': byFlag('--force', needs('git.push', 'git.destructive'), needs('git.push')),
  'repo create': byFlag('--push', needs('git.push', 'shell.exec:gh'), unknownEffects),
  'pr close': byFlag('-d --delete-branch', needs('git.push', 'git.destructive'), unknownEffects),
  'pr checkout|co': byFlag('-f --force', needs('git.destructive'), needs('git.commit')),
  'repo clone': needs('git.commit'),
  [`repo delete|repo archive|repo rename|repo edit|repo deploy-key|secret set|secret delete|secret remove|variable set|
    variable delete|workflow run|workflow enable|workflow disable|issue delete|gist delete|run delete`]: changesInfra,
  'extension install|extension upgrade': needs('package.install'),
})
