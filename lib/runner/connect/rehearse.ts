import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { beckonHome } from '../../server/host/home.ts'
import { RUNNERS } from '../agents/index.ts'
import type { RunnerName } from '../agents/names.ts'
import { SETUPS } from '../agents/setups.ts'
import { textIn } from '../facts/repository.ts'
import type { Hook } from '../hooks/types.ts'
import { type Project, projectsFile } from '../projects.ts'
import { replaceFile, savePrivate } from '../replace-file.ts'
import { sandboxPolicy } from '../sandbox/policy.ts'
import { isStage, NOT_TRIED, runOn } from './canaries.ts'
import { applyEdit } from './edits.ts'

function noBeckon(): never {
  throw new Error('A rehearsal has no Beckon.')
}

/**
 * Gives a stand-in project the sandbox settings that `connect` writes, and has the installed runner run a command there
 * as the hook would hand it over. Settings follow the home and the environment, so this needs a process of its own.
 */
export async function rehearse(runner: RunnerName, url: string, command: string): Promise<string> {
  const [root, setup] = [process.cwd(), SETUPS[runner]]
  if (![homedir(), dirname(beckonHome()), dirname(root)].every(isStage)) throw new Error('Only doctor runs this.')
  const started = await runOn({ root, env: process.env }, [setup.program, '--version'])
  if (!/^[^\n]{0,20}\d+\.\d+\.\d+/m.test(started))
    return `${NOT_TRIED} "${setup.program}" is not on the PATH, or does not start from another home.`

  const project: Project = { runner, root, git: join(root, '.git'), url, agent_id: 'none', key: 'none' }
  savePrivate(projectsFile(), [project])
  for (const edit of setup.edits?.([project]) ?? [])
    replaceFile(edit.file, applyEdit(textIn(edit.file), edit, { runner, ...setup }).text)
  const hook: Hook = { runner: RUNNERS[runner], project, root, worktrees: [root], api: noBeckon }
  const use = { session: 'rehearsal', cwd: root, id: undefined, name: setup.shellTool, input: { command } }
  const ways = hook.runner.sandbox?.({ hook, use, command, cwd: root, root, policy: sandboxPolicy({ root }) })
  const input = ways?.inside?.({ hosts: [], ports: [] })
  return (input && setup.runInOwnSandbox?.(input)) ?? 'Managed settings keep the sandbox from holding a command.'
}
