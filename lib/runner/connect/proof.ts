import { join } from 'node:path'
import { shellLine } from '../../core/shell/shell-line.ts'
import { SETUPS } from '../agents/setups.ts'
import { ownCommand } from '../own-command.ts'
import type { Project } from '../projects.ts'
import { sandboxProblem } from '../sandbox/available.ts'
import { wrappedLine } from '../sandbox/line.ts'
import { programsOf, remarksOnSandbox, usesOwnSandbox } from '../sandbox/remarks.ts'
import { type Launcher, runOn, tryCanaries } from './canaries.ts'
import type { Check } from './remarks.ts'

/** The stand-in for Beckon's port is even granted, and must stay closed all the same. */
const inBeckons: Launcher = (words, stage) => {
  const { home, root, url } = stage
  const wrapped = { command: shellLine(words), root, url, hosts: [], ports: [Number(new URL(url).port)] }
  return runOn(stage, ['/bin/sh', '-c', wrappedLine(wrapped, join(home, '.beckon'))])
}

/** It is the same for every runner. */
let ofBeckons: Promise<Check[]> | undefined

/** Tries each sandbox in which this connection's commands can run. Without one they ask, so that is no failure. */
export async function proveSandboxes(project: Project): Promise<Check[]> {
  const { title, runInOwnSandbox } = SETUPS[project.runner]
  const name = 'Its commands are contained'
  const problem = remarksOnSandbox(project).find(({ isProblem }) => isProblem)?.text ?? null
  if (programsOf(project) !== 'contained') return [{ name, problem: null, skipped: problem ?? '' }]
  const checks: Check[] = problem ? [{ name, problem }] : []
  if (runInOwnSandbox && usesOwnSandbox(project)) {
    const inOwn: Launcher = (words, stage) =>
      runOn(stage, [process.execPath, ownCommand(), 'rehearse', project.runner, stage.url, shellLine(words)])
    checks.push(...(await tryCanaries(`${title}’s own sandbox`, inOwn)))
  }
  if (sandboxProblem(project.root) !== null) return checks
  ofBeckons ??= tryCanaries('Beckon’s sandbox', inBeckons)
  return [...checks, ...(await ofBeckons)]
}
