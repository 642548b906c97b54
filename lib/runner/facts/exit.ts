import { accessSync, constants, existsSync } from 'node:fs'
import { delimiter, join, resolve } from 'node:path'
import type { Facts } from '../../contract/facts.ts'
import { type Exit, GIT_REMOTE_COMMAND, readGit, remoteOf } from '../../core/classify/exit.ts'
import { git } from './git.ts'
import { attempt, realPath } from './real-path.ts'
import { holds } from './repository.ts'

// What on the disk could make known programs, once outside the sandbox, run something that was written inside it.

type ExitFacts = NonNullable<Facts['exit']>

export interface Surroundings {
  cwd: string
  /** The project's git folder, whose settings and hooks are read-only inside. */
  gitFolder: string
  /** What a contained program can write. */
  writable: string[]
}

const ON_COMMIT = 'pre-commit prepare-commit-msg commit-msg post-commit post-rewrite pre-auto-gc'
const ON_MERGE = `${ON_COMMIT} pre-merge-commit post-merge`
const HOOKS: Record<string, string> = {
  push: 'pre-push',
  fetch: 'pre-auto-gc',
  commit: ON_COMMIT,
  merge: ON_MERGE,
  pull: `${ON_MERGE} pre-rebase post-checkout`,
  checkout: 'post-checkout',
  switch: 'post-checkout',
}
const ON_ANY_CHANGE = 'reference-transaction post-index-change'
/** They never look into a repository that lies in the work tree. */
const STAYS_ON_TOP = /^(?:push|ls-remote|rev-parse|rev-list|merge-base|remote|branch|tag)$/
/** The git commands that gh runs for these. Its others only read the repository's settings. */
const GIT_IN_GH: Record<string, string[]> = {
  'pr create': ['status'],
  'pr checkout': ['checkout', 'pull'],
  'pr merge': ['checkout', 'pull'],
  'pr close': ['checkout'],
  'issue develop': ['checkout', 'pull'],
  'repo sync': ['checkout', 'pull'],
  'repo create': ['push'],
}
const NAMES_A_PROGRAM =
  /^(?:core\.(?:sshcommand|fsmonitor|askpass|gitproxy|editor)|(?:credential|filter|diff|merge|gpg|hook|remote)\.(?:.*\.)?(?:helper|clean|smudge|process|command|textconv|external|driver|program|uploadpack|receivepack))$/

interface GitRun {
  folder: string
  command: string
  rest: string[]
}

/** Each run of git, in every folder that the command may be in by then, since a `cd` can fail or be undone. */
function gitRuns(steps: string[][], cwd: string): GitRun[] {
  const folders = [cwd]
  return steps.flatMap(([program, ...args]) => {
    if (program === 'cd') folders.push(...folders.slice(-8).map((folder) => resolve(folder, args[0] ?? '')))
    const run = program === 'git' ? readGit(args) : null
    const ofGh = Object.entries(GIT_IN_GH).filter(([name]) => name.split(' ').every((word) => args.includes(word)))
    const commands = run ? [run.command] : program === 'gh' ? ofGh.flatMap(([, each]) => each) : []
    return [...new Set(folders.map((folder) => realPath(resolve(folder, ...(run?.folders ?? [])))))]
      .filter((folder) => existsSync(folder))
      .flatMap((folder) => commands.map((command) => ({ folder, command, rest: run?.rest ?? [] })))
  })
}

const isExecutable = (file: string): boolean => attempt(() => accessSync(file, constants.X_OK)) !== null

interface Setting {
  file: string
  name: string
  value: string
}

/** Those of the repository and the user, without the ones that the hook's own git is given. */
function settingsIn(folder: string, top: string): Setting[] {
  const listed = git(folder, ['config', '--list', '--show-origin', '-z']) ?? ''
  return [...listed.matchAll(/(?:^|(?<=\0))file:([^\0]*)\0([^\0\n]*)\n?([^\0]*)/g)].map(
    ([, file = '', name = '', value = '']) => ({ file: resolve(top, file), name, value }),
  )
}

function innerRepository(top: string, withUntracked: boolean): string | undefined {
  const entries = (...options: string[]): string[] => git(top, ['ls-files', '-z', ...options])?.split('\0') ?? []
  return [
    ...entries('--stage').flatMap((entry) => /^160000 [^\t]*\t(.*)/s.exec(entry)?.[1] ?? []),
    ...(withUntracked ? entries('--others', '--exclude-standard').filter((path) => path.endsWith('/')) : []),
  ].find((path) => existsSync(join(top, path, '.git')))
}

function inRepository(folder: string, runs: GitRun[], { gitFolder, writable }: Surroundings): ExitFacts {
  const isWritable = (path: string): boolean => writable.some((each) => holds(each, realPath(path)))
  const isOpen = (path: string): boolean => isWritable(path) && !holds(gitFolder, realPath(path))
  const found = git(folder, ['rev-parse', '--path-format=absolute', '--git-common-dir', '--show-toplevel'])
  const [common = '', top = ''] = found?.split('\n') ?? []
  if (!found || realPath(common) !== gitFolder) return { doubt: `${folder} is not in this project's repository.` }

  const settings = settingsIn(folder, top)
  const hooksPath = settings
    .findLast(({ name }) => name === 'core.hookspath')
    ?.value.replace(/^~(?=\/)/, process.env.HOME ?? '~')
  const hooksFolder = hooksPath ? resolve(top, hooksPath) : join(common, 'hooks')
  const names = runs.flatMap(({ command }) => `${HOOKS[command] ?? ''} ${ON_ANY_CHANGE}`.trim().split(' '))
  const hooks = [...new Set(names)].map((name) => join(hooksFolder, name)).filter(isExecutable)

  const leadsInside = (word: string): boolean => existsSync(resolve(top, word)) && isOpen(resolve(top, word))
  const open = settings.find(
    ({ file, name, value }) =>
      isOpen(file) || (NAMES_A_PROGRAM.test(name) && value.match(/[^\s!'"=]*[./][^\s'"]+/g)?.some(leadsInside)),
  )
  function ofRemote({ command, rest }: GitRun): string | undefined {
    const named = remoteOf(command, rest)
    const urls = settings
      .filter(({ name }) => /^remote\..+\.(?:push)?url$/.test(name) && (!named || name.startsWith(`remote.${named}.`)))
      .map(({ value }) => value.replace(/^file:\/\//, ''))
    if (urls.length === 0) return `${named ?? 'It'} names no remote of this repository.`
    const local = command === 'push' && urls.find((url) => !/^[^/]+:/.test(url) && isWritable(resolve(top, url)))
    return local ? `A contained program can change the hooks of the remote ${local}.` : undefined
  }
  const commands = runs.map(({ command }) => command)
  const inner = commands.some((each) => !STAYS_ON_TOP.test(each)) && innerRepository(top, commands.includes('add'))
  const bringsHooks = isOpen(hooksFolder) && commands.some((each) => /^(?:checkout|switch|merge|pull)$/.test(each))
  const doubt = [
    open && `Git's setting ${open.name} leads to a file that a contained program can change.`,
    inner && `Git would look into ${inner}, a repository whose settings a contained program can change.`,
    bringsHooks && `Git takes its hooks from ${hooksFolder}, which this command may change.`,
    ...runs.filter(({ command }) => GIT_REMOTE_COMMAND.test(command)).map(ofRemote),
  ].find(Boolean)
  return { hooks, doubt: doubt || undefined }
}

/** A program that the shell would find in a folder that a contained program can write. */
function plantedProgram(programs: string[], { cwd, writable }: Surroundings): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).map((folder) => resolve(cwd, folder))
  return programs
    .flatMap((program) => folders.map((folder) => join(folder, program)).find(isExecutable) ?? [])
    .find((file) => writable.some((each) => holds(each, file) || holds(each, realPath(file))))
}

export function lookAtExit({ steps }: Exit, around: Surroundings): ExitFacts {
  const runs = gitRuns(steps, around.cwd)
  const found = [...new Set(runs.map(({ folder }) => folder))].map((folder) =>
    inRepository(
      folder,
      runs.filter((run) => run.folder === folder),
      around,
    ),
  )
  const planted = plantedProgram([...steps.map(([program = '']) => program), 'git', 'ssh'], around)
  const hooks = [...new Set(found.flatMap((each) => each.hooks ?? []))]
  const doubt = planted ? `A contained program can change ${planted}.` : found.find((each) => each.doubt)?.doubt
  return { ...(hooks.length > 0 && { hooks }), ...(doubt && { doubt }) }
}
