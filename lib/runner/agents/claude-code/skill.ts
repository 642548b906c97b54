import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { BeckonError } from '../../../contract/errors.ts'
import { parseJson, stringifyJson } from '../../../contract/json.ts'
import { EXIT } from '../../../server/host/cli-error.ts'
import type { HookConnection } from '../../hooks/api.ts'
import type { CallReply, Hook, ToolUse } from '../../hooks/types.ts'
import { textOf } from '../payload.ts'
import { findSkillFolder } from './skill-folder.ts'

/** What `beckon skill activate` reads on its standard input. */
export interface Activation {
  connection: HookConnection
  folder: string
  session: string
  /** What the skill was invoked with. */
  args: string | undefined
}

/** Collects a skill's before-start blocks. A child process does the work, which keeps YAML and zod out of the hook. */
export async function startSkill(hook: Hook, { input, session, cwd }: ToolUse): Promise<CallReply> {
  const folder = findSkillFolder(textOf(input.skill ?? input.command) ?? '', cwd)
  if (!folder || !readFileSync(join(folder, 'SKILL.md'), 'utf8').includes('human-interactions')) return { type: 'pass' }
  const activation: Activation = { connection: hook.api().connection, folder, session, args: textOf(input.args) }
  const { execFile } = await import('node:child_process')
  return new Promise((resolve, reject) => {
    const command = [process.argv[1] ?? '', 'skill', 'activate']
    const child = execFile(process.execPath, command, { maxBuffer: Infinity }, (error, stdout, stderr) => {
      if (!error) return resolve(parseJson(stdout))
      const why = stderr.trim().replace(/^beckon: /, '') || error.message
      reject(error.code === EXIT.unreachable ? new BeckonError('unavailable', why) : new Error(why))
    })
    process.on('exit', () => child.kill())
    child.stdin?.end(stringifyJson(activation))
  })
}
