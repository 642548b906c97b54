import { baseName } from '../../scopes/paths.ts'
import { isSecretPath } from '../../scopes/secrets.ts'
import type { Call } from '../call.ts'
import { HOME, plain } from '../marks.ts'
import { changesInfra, isDryRun, publishes } from '../program.ts'
import { CHANGING_TASK, migrates } from './databases.ts'

// A script may do anything, and only a sandbox can hold it. Yet what its text or its name shows counts.

const ONLY_PREPARES =
  /(?:^|[:_.-])(?:dry|check|test|lint|build|notes?|local|plan|diff|status|list|validate|verify|help|logs?|gen|new)/i

/** A task, target or script is taken at its word when it is called `deploy`, `publish:npm` or `db:reset`. */
export function runsTask(call: Call, name: string): void {
  if (ONLY_PREPARES.test(name) || isDryRun(call.args) || call.args.includes('--help')) return
  if (/^(?:\w+:)?deploy(?:[:_-]|$)/.test(name)) changesInfra(call)
  else if (/^(?:publish|release)(?:[:_-]|$)/.test(name)) publishes(call)
  else if (
    CHANGING_TASK.test(name.replace(/^(db|migrate)[_-](?=up|down|reset|migrate|drop|seed|push)/, '$1:')) &&
    !/^migrate[^:]/.test(name.replace(/[_-](?:up|down|db)$/, ''))
  )
    migrates(call)
}

/** A file is run as a shell script, or by its first line. */
export function runsScript(call: Call, path: string): void {
  const text = call.textOf(path)
  if (text === undefined) runsTask(call, baseName(path).replace(/\.(?:sh|bash|zsh|ps1)$/, ''))
  else if (/^\s*#!(?!.*sh\b)/.test(text)) runsCode(call, text)
  else call.skim(path, () => call.script(text))
}

const STRING = String.raw`(?:"[^"\n]{0,2000}"|'[^'\n]{0,2000}'|\`[^\`\n]{0,2000}\`)`
const STARTS_PROGRAM = new RegExp(
  String.raw`\b(?:system|popen|Popen|exec(?:File)?(?:Sync)?|spawn(?:Sync)?|shell_exec|subprocess\.\w+)\s?\(\s{0,40}((?:\[?\s{0,40}f?${STRING},?\s{0,40}){1,30})`,
  'g',
)
const OPENS_FILE = new RegExp(
  String.raw`\b(?:open|read(?:File|TextFile)?(?:Sync)?|file_get_contents|Path|expanduser|dotenv_values|connect)\s?\(\s{0,40}(${STRING})(?!\s?,\s?["'][wa])`,
  'g',
)
const OUTSIDE = String.raw`(?:(?:os\.path\.)?expanduser\()?["'](~?/[^"'\n{$]{1,2000})["']\)?`
const WRITES_FILE = new RegExp(
  String.raw`\b(?:open\s?\(${OUTSIDE},\s?["'][wa]|(?:(?:write|append)File(?:Sync)?|file_put_contents|File\.write)\s?\(${OUTSIDE},|Path\(${OUTSIDE}\.write_)`,
  'g',
)
const DELETES_FILE = new RegExp(
  String.raw`\b(?:rmtree|os\.remove|unlink(?:Sync)?|rmSync|rm_rf)\s?\(${OUTSIDE}[,)]`,
  'g',
)
const ADDRESS = String.raw`\(\s{0,40}f?["'\`](https?://[\w.:-]{1,300})[/"'\`]`
const SENDS = new RegExp(
  String.raw`\b(?:(?:requests|httpx|axios)\.(?:post|put|patch|delete)${ADDRESS}|fetch${ADDRESS}[^;]{0,400}?method["']?:\s?["'](?:POST|PUT|PATCH|DELETE))`,
  'g',
)
const PRINTS = String.raw`\b(?:p?print|puts|pp|log|dumps|stringify|print_r|var_dump)[ (]\s{0,40}(?:dict\()?`
const ENVIRONMENT = String.raw`(?:os\.environ|os\.getenv|process\.env|ENV|getenv)`
const PRINTS_ENVIRONMENT = new RegExp(String.raw`${PRINTS}${ENVIRONMENT}(?:\.to_h|\(\))?\s?(?:[),;]|$)`, 'm')
const PRINTS_VARIABLE = new RegExp(
  String.raw`${PRINTS}${ENVIRONMENT}(?:\.get|\.fetch)?[.([]["']?(\w+)["']?[)\]]?\s?(?:[),;]|$)`,
  'gm',
)

/** What the one group that took part in each match holds. */
const found = (code: string, pattern: RegExp): string[] =>
  [...code.matchAll(pattern)].map(([, ...groups]) => groups.join('').replace(/^~/, HOME))

/** Code in another language is searched for the commands that it starts, and the files, hosts and secrets that it names. */
export function runsCode(call: Call, marked: string): void {
  const code = plain(marked)
  for (const [, list = ''] of code.matchAll(STARTS_PROGRAM)) {
    const words = (list.match(new RegExp(STRING, 'g')) ?? []).map((text) => text.slice(1, -1))
    call.skim(list, () => (words.length > 1 ? call.launch(words) : call.script(words.join(''))))
  }
  call.write(found(code, WRITES_FILE))
  call.delete(found(code, DELETES_FILE))
  for (const url of found(code, SENDS)) call.send(url, false)
  const opened = [...code.matchAll(OPENS_FILE)].map(([, text = '']) => text.slice(1, -1))
  const secrets = opened.filter((path) => isSecretPath(path, call.facts.home)).map((path) => path.replace(/^~/, HOME))
  if (/\b(?:p?print|puts|console|stdout|echo)\b/.test(code)) call.read(secrets)
  else call.hand(secrets)
  if (PRINTS_ENVIRONMENT.test(code)) call.reveal('environment')
  call.printVariables([...code.matchAll(PRINTS_VARIABLE)].map(([, name = '']) => name))
}
