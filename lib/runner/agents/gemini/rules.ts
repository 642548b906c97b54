import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { plain } from '../../../core/shell/marks.ts'
import { readSteps } from '../../../core/shell/steps.ts'
import { attempt } from '../../facts/real-path.ts'
import { textIn } from '../../facts/repository.ts'
import { isRuledOn } from '../../sandbox/ways.ts'

// The hook has no time to load a parser, so the person's rules are picked out of the text.

const SYSTEM = process.platform === 'darwin' ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli'
const STRING = String.raw`"(?:[^"\\]|\\.)*"|'[^']*'`
const FOR_SHELL = /^(?:run_shell_command|ShellTool)\((.+)\)$/

const filesIn = (folder: string): string[] =>
  (attempt(() => readdirSync(folder)) ?? []).map((name) => join(folder, name))

/** The strings of each such key, in TOML or JSON, whether it holds one or a list. */
function stringsOf(text: string, key: string): string[] {
  const values = new RegExp(String.raw`\b(?:${key})"?\s*[=:]\s*(${STRING}|\[(?:${STRING}|[^\]"'])*)`, 'g')
  return [...text.matchAll(values)]
    .flatMap(([, value = '']) => value.match(new RegExp(STRING, 'g')) ?? [])
    .map((each) => attempt((): string => JSON.parse(each)) ?? each.slice(1, -1))
}

/** Whether a rule of the person's may forbid this command, or have Gemini CLI ask. `own` is its user-wide folder. */
export function hasRuleOn(command: string, own: string, root: string): boolean {
  const rules = [own, SYSTEM, ...filesIn(join(own, 'extensions'))]
    .flatMap((folder) => filesIn(join(folder, 'policies')))
    .flatMap((file) =>
      textIn(file)
        .replace(/^\s*#.*/gm, '')
        .split('[[rule]]'),
    )
    .filter((rule) => /decision\s*=\s*["'](?:deny|ask_user)/.test(rule))
    .join('\n')
  const settings = [own, SYSTEM, join(root, '.gemini')]
    .map((folder) => textIn(join(folder, 'settings.json')))
    .join('\n')
  const listed = (key: string): string[] => stringsOf(settings, key).flatMap((tool) => FOR_SHELL.exec(tool)?.[1] ?? [])
  const patterns = [
    ...stringsOf(rules, 'argsPattern'),
    ...stringsOf(rules, 'commandRegex').map((pattern) => `"command":"(?:${pattern})`),
  ]
  const matches = (pattern: string): boolean =>
    [command, ...readSteps(command).steps.map((words) => words.map(plain).join(' '))].some(
      (line) => attempt(() => new RegExp(pattern).test(`\0"command":${JSON.stringify(line)}\0`)) ?? true,
    )
  return (
    listed('core').length > 0 ||
    isRuledOn(command, [...stringsOf(rules, 'commandPrefix'), ...listed('exclude|confirmationRequired')]) ||
    patterns.some(matches)
  )
}
