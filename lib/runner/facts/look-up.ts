import { homedir } from 'node:os'
import type { JsonObject } from '../../contract/common.ts'
import type { Facts } from '../../contract/facts.ts'
import { analyzeBuiltIn } from '../../core/classify/builtin.ts'
import { normalizePath } from '../../core/scopes/paths.ts'
import { gitNameKey, type Search, scriptKey } from '../../core/shell/questions.ts'
import { kindOfName, repoAt } from './git-names.ts'
import { readScripts } from './named-scripts.ts'
import { realPath } from './real-path.ts'
import { secretsIn } from './secrets.ts'

/** A script may name another, which names a third. */
const MAX_ROUNDS = 6
const MAX_ANSWERS = 50

/** Answers the questions that have no answer yet. Gives whether there was any. */
function answer<Question, Answer>(
  answers: Map<string, Answer | null>,
  questions: Question[],
  keyOf: (question: Question) => string,
  find: (question: Question) => Answer | null,
): boolean {
  let learnt = false
  for (const question of questions) {
    const key = keyOf(question)
    if (answers.has(key) || answers.size >= MAX_ANSWERS || key.length > 4096) continue
    answers.set(key, find(question))
    learnt ||= answers.get(key) !== null
  }
  return learnt
}

function known<Answer>(answers: Map<string, Answer | null>): Record<string, Answer> | undefined {
  const found = [...answers].flatMap(([key, value]) => (value === null ? [] : [[key, value] as const]))
  return found.length > 0 ? Object.fromEntries(found) : undefined
}

/**
 * The facts that the text of a call asks for, from this machine. `shows` is what a runner's search tool would show.
 * Nothing of the call is run.
 */
export function lookUp(tool: string, args: JsonObject, cwd: string, shows?: 'names' | Search): Facts {
  const home = normalizePath(realPath(homedir()))
  const temp = process.env.TMPDIR || (process.platform === 'win32' ? process.env.TEMP : undefined)
  const place: Facts = { home, temp: temp ? normalizePath(realPath(temp)) : undefined }
  if (shows === 'names') return { names_only: true, ...place }
  const scripts = new Map<string, ReturnType<typeof readScripts>>()
  let questions = analyzeBuiltIn(tool, args, cwd, place)?.questions
  const read = (script: Parameters<typeof scriptKey>[0]): ReturnType<typeof readScripts> =>
    readScripts({ ...script, folder: atHome(script.folder) })
  const atHome = (path: string): string => path.replace(/^~(?=\/|$)/, () => home)
  for (let round = 0; round < MAX_ROUNDS && answer(scripts, questions?.scripts ?? [], scriptKey, read); round++)
    questions = analyzeBuiltIn(tool, args, cwd, { scripts: known(scripts), ...place })?.questions
  if (!questions) return place

  const [names, repos] = [new Map<string, 'commit' | 'path' | null>(), new Map<string, string | null>()]
  answer(names, questions.gitNames, gitNameKey, ({ folder, name }) => kindOfName(atHome(folder), name))
  answer(repos, questions.repos, String, (folder) => repoAt(atHome(folder)))
  const searches = (shows ? [shows] : questions.searches).map((search) => ({ ...search, path: atHome(search.path) }))
  const secrets = secretsIn(searches, home)
  return {
    scripts: known(scripts),
    git_names: known(names),
    repos: known(repos),
    secrets: secrets.length > 0 ? secrets : undefined,
    ...place,
  }
}
