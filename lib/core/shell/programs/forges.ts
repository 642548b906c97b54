import { repoOf } from '../../scopes/repos.ts'
import type { Call } from '../call.ts'
import { isLiteral, isUnknown, UNKNOWN } from '../marks.ts'
import { type Options, parseOptions } from '../options.ts'
import {
  byFlag,
  changesInfra,
  harmless,
  installs,
  needs,
  type Program,
  type ProgramTable,
  publishes,
  subcommands,
  unknownEffects,
  withKnownOptions,
} from '../program.ts'

const TEXT = '-t -b -m -d -c -n --title --body --message --description --comment --notes --subject'
const FILES = '-F -T --body-file --notes-file --template'
const OTHER_VALUED = '-B -H -l --base --head --label --assignee --reviewer --milestone --project --reason'
const FIELDS = '-f -F --field --raw-field --input'
export const APPROVES = 'An approving review is the person’s own judgement.'

/** `undefined` is the repository of the folder, and null one that cannot be told. */
const repoNamed = (text: string | undefined): string | null | undefined =>
  text === undefined ? undefined : isLiteral(text) ? repoOf(text) : null

/** A pull request, a comment, a review or an issue. `-R` may stand before the subcommand, so it is passed in. */
function posting(repo: string | undefined): Program {
  return (call: Call) => {
    const options = parseOptions(call.args, `${TEXT} ${FILES} ${OTHER_VALUED} -R --repo`)
    const url = options.operands.find((word) => /^https?:\/\//.test(word))
    const files = options.values(FILES)
    call.read(files)
    call.post(repoNamed(url ?? repo), files.length > 0 || call.args.some(isUnknown))
  }
}

/** It publishes the files that it is given. */
function sharing(call: Call): void {
  const options = parseOptions(call.args, `${TEXT} ${FILES} -R --repo`)
  call.read([...options.operands, ...options.values(FILES)])
  call.upload(true)
  publishes(call)
}

/** Mutations that only say something. Those of the first kind can only be made where the person takes part. */
const IN_A_REVIEW = /^(?:(?:un)?resolveReviewThread|addPullRequestReviewThreadReply)$/
const TALK =
  /^(?:add|update|create|close|reopen|minimize|mark|convert|submit|request|remove)\w*(?:Comment|Issue|PullRequest|Review|Thread|Reaction|Discussion|Label|Assignee|Project)/

function graphql(call: Call, options: Options): void {
  const queries = options.values(FIELDS).filter((field) => field.startsWith('query='))
  const isUnseen = queries.some((query) => /^query=\s*[@\uFDD0]/.test(query))
  if (options.has('--input') || isUnseen) call.opaque('its GraphQL query is known only when it runs')
  for (const query of queries.filter((each) => /\bmutation\b/.test(each))) {
    const names = [...query.matchAll(/\b(\w+)\s*\(\s*input\s*:/g)].map(([, name = '']) => name)
    if (call.args.some((arg) => /\bAPPROVE\b/.test(arg))) call.guard(APPROVES)
    if (names.length === 0) call.opaque('it sends a GraphQL mutation')
    for (const name of new Set(names)) {
      if (/merge|commit|Refs?$|Branch$/i.test(name)) call.need('git.push')
      else if (IN_A_REVIEW.test(name) || TALK.test(name))
        // An id does not say which repository it belongs to.
        call.post(IN_A_REVIEW.test(name) ? undefined : null, call.args.some(isUnknown))
      else changesInfra(call)
    }
  }
}

function api(call: Call): void {
  const options = parseOptions(
    call.args,
    `${FIELDS} -X -H -q -t -p --method --header --jq --template --hostname --cache`,
  )
  const path = `/${options.operands[0] ?? ''}`.replace(/^\/(?:https:\/\/api\.github\.com)?\/*/, '/')
  const method = options.values('-X --method').at(-1)?.toUpperCase() ?? (options.has(FIELDS) ? 'POST' : 'GET')
  const files = [
    ...options.values('--input'),
    ...options.values('-F --field').flatMap((field) => field.split('=@')[1] ?? []),
  ]
  const isUnseen = files.length > 0 || options.values(FIELDS).some(isUnknown)
  const [, owner = '', rest = path] = /^\/(?:repos\/([^/]+\/[^/]+)|projects\/[^/]+)(\/.*)?/s.exec(path) ?? []
  call.read(files)
  // The token goes along.
  if (path.includes('://')) call.send(options.operands[0] ?? UNKNOWN, isUnseen)
  else if (path === '/graphql') graphql(call, options)
  else if (method === 'GET' || method === 'HEAD') return
  else if (/^\/(?:releases|gists|snippets|forks|user\/repos|orgs\/[^/]+\/repos)\b/.test(rest)) {
    call.upload(isUnseen)
    publishes(call)
  } else if (/\/(?:merges?|git\/refs|contents|update-branch|repository)\b/.test(rest)) {
    call.need('git.push')
    if (rest.includes('/git/refs') && method !== 'POST') call.need('git.destructive')
  } else if (
    /^\/(?:issues|pulls|merge_requests|commits\/[^/]+\/comments)\b/.test(rest) &&
    method !== 'DELETE' &&
    isLiteral(method)
  ) {
    const events = options.values(FIELDS).filter((field) => field.startsWith('event='))
    const mayApprove = options.has('--input') || events.some((event) => !/=(?:COMMENT|REQUEST_CHANGES)$/.test(event))
    if (/\/approve\b/.test(rest) || (/\/reviews\b/.test(rest) && mayApprove)) call.guard(APPROVES)
    const isOwn = /^(?:\{owner\}\/\{repo\}|:owner\/:repo)$/.test(owner) || /^\/projects\/:(?:id|fullpath)\//.test(path)
    call.post(options.has('--hostname') ? null : isOwn ? undefined : repoNamed(owner), isUnseen)
  }
  // Anything else changes a repository's set-up.
  else changesInfra(call)
}

const pushes = needs('git.push')

/** The words of GitHub's program, and of GitLab's and Gitea's where they differ. */
function commands(repo: string | undefined): ProgramTable {
  const posts = posting(repo)
  const approves: Program = (call) => {
    call.guard(APPROVES)
    posts(call)
  }
  return {
    api,
    'auth status': harmless,
    'auth|config|alias|completion': unknownEffects,
    [`version|help|status|search|* list|* ls|* view|* status|* diff|* checks|* watch|* trace|* get|* check|* verify|
      * * list|* * view|project item-list|project field-list`]: harmless,
    'release download|run download': (call) => {
      const options = parseOptions(call.args, '-D -O -n -p -R --dir --output --name --pattern --repo')
      call.output(options.has('-D -O --dir --output') ? options.values('-D -O --dir --output') : ['.'])
    },
    'release|gist create|gist new|gist edit|snippet create': sharing,
    'repo create|repo new': byFlag('--push', needs('git.push', 'release.publish'), publishes),
    'repo fork': publishes,
    'pr merge|pr update-branch|pr revert|mr merge|mr accept|mr rebase|pulls merge': pushes,
    'repo sync': byFlag('--force', needs('git.push', 'git.destructive'), pushes),
    'pr close': byFlag('-d --delete-branch', needs('git.push', 'git.destructive'), posts),
    'pr checkout|mr checkout|co': byFlag('-f --force', needs('git.destructive'), needs('git.commit')),
    'repo clone|gist clone': (call) => {
      const [name = '', folder = name.split('/').at(-1) ?? ''] = parseOptions(call.args).operands
      call.need('git.commit')
      call.write([folder])
    },
    'repo set-default': needs('git.commit'),
    'pr review': (call) =>
      (parseOptions(call.args, '-b -F --body --body-file').has('-a --approve') ? approves : posts)(call),
    'pr approve|mr approve|pulls approve': approves,
    'extension install|extension upgrade': installs,
    '* delete|repo|secret|variable|workflow|run|ci|pipeline|job|schedule|cache|ssh-key|gpg-key|deploy-key|codespace|token':
      changesInfra,
    'pr|mr|pulls|issue|issues|comment|label|project|discussion|incident|milestone': posts,
  }
}

function forge(call: Call): void {
  const repo = parseOptions(call.args, `${TEXT} -R --repo`).values('-R --repo').at(-1)
  const asksForHelp =
    call.args.length <= 3 && /^(?:-h|--help)$/.test(call.args.at(-1) ?? '') && !call.args.at(-2)?.startsWith('-')
  if (!asksForHelp) withKnownOptions('', '-R --repo', commands(repo))(call)
}

export const FORGES: ProgramTable = {
  'gh|glab|tea': forge,
  hub: subcommands(
    '',
    { 'pull-request|issue create': posting(undefined), 'create|fork|release create': publishes, api },
    (call) => call.launch(['git', ...call.args]),
  ),
  gt: subcommands('', { 'submit|ss|merge': needs('git.push', 'git.destructive', 'forge.write') }),
  'jira|linear': subcommands('', {
    '* create|* edit|* update|* comment|* move|* assign|* delete': needs('forge.write'),
  }),
}
