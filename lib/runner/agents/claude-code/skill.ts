import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseJson, stringifyJson } from '../../../contract/json.ts'
import { EXIT } from '../../../server/host/cli-error.ts'
import { type Server, Unreachable } from '../../hooks/api.ts'
import type { Hook } from '../../hooks/settings.ts'
import type { ToolUse, Verdict } from '../../hooks/types.ts'
import { textOf } from '../payload.ts'
import { findSkillFolder } from './skill-folder.ts'

/** What `beckon skill activate` reads on its standard input. */
export interface Activation {
  server: Server
  folder: string
  session: string
  /** What the skill was invoked with. */
  args: string | undefined
  deadline: number
}

/** Collects a skill's before-start blocks. A child process does the work, which keeps YAML and zod out of the hook. */
export async function startSkill(hook: Hook, { input, session, cwd }: ToolUse): Promise<Verdict> {
  const folder = findSkillFolder(textOf(input.skill ?? input.command) ?? '', cwd)
  if (!folder || !readFileSync(join(folder, 'SKILL.md'), 'utf8').includes('human-interactions')) return { type: 'pass' }
  const activation: Activation = {
    server: hook.server(),
    folder,
    session,
    args: textOf(input.args),
    deadline: hook.deadline,
  }
  const { execFile } = await import('node:child_process')
  return new Promise((resolve, reject) => {
    const command = [process.argv[1] ?? '', 'skill', 'activate']
    const child = execFile(process.execPath, command, { maxBuffer: Infinity }, (error, stdout, stderr) => {
      if (!error) return resolve(parseJson(stdout))
      const why = stderr.trim().replace(/^beckon: /, '') || error.message
      reject(error.code === EXIT.unreachable ? new Unreachable(why) : new Error(why))
    })
    process.on('exit', () => child.kill())
    child.stdin?.end(stringifyJson(activation))
  })
}
