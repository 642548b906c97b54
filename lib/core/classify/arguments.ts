import type { Facts } from '../../contract/facts.ts'
import { isSecretPath } from '../scopes/secrets.ts'
import { analyzeCommand } from '../shell/analyze.ts'
import { type Analysis, Effects } from '../shell/effects.ts'
import { isChangingSql } from '../shell/programs/databases.ts'
import { APPROVES } from '../shell/programs/forges.ts'
import { analyzeBuiltIn } from './builtin.ts'

// Many MCP tools run whatever they are given. To agree to such a tool is not to agree to all that it can be told.

const RUNS = /exec|run|shell|bash|terminal|process|command/i
const READS = /read|cat|view|open|exec/i
const SHELL = /^(?:shell|(?:ba|z)?sh)$/

/** What the arguments of an unknown tool plainly show, or null. */
export function analyzeArguments(
  tool: string,
  args: Record<string, unknown>,
  cwd: string | undefined,
  facts: Facts = {},
): Analysis | null {
  const name = tool.split('__').at(-1) ?? ''
  const textOf = (...keys: string[]): string =>
    keys.map((key) => args[key]).find((value) => typeof value === 'string') ?? ''
  const command = SHELL.test(textOf('language')) ? textOf('code') : textOf('command', 'cmd')
  const path = textOf('path', 'file_path', 'filePath')
  const effects = new Effects()
  // The tool's own scope stands for whatever else the command may do.
  if (RUNS.test(name) && command) return analyzeCommand(command, cwd, facts, { skims: true })
  if (READS.test(name) && isSecretPath(path, facts.home)) return analyzeBuiltIn('read_file', { path }, cwd, facts)
  if (isChangingSql(textOf('sql', 'statement', 'query')) && !/search|docs|explain/i.test(name))
    effects.need('database.write')
  else if (/review/i.test(name) && args.event === 'APPROVE') effects.guarded = APPROVES
  else return null
  return effects.result()
}
