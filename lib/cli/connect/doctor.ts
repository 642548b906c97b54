import { SETUPS } from '../../runner/agents/setups.ts'
import { examine } from '../../runner/connect/doctor.ts'
import { realPath } from '../../runner/facts/real-path.ts'
import { projectsAround } from '../../runner/projects.ts'
import { CliError, EXIT } from '../../server/host/cli-error.ts'
import { oneLine, printJson } from '../output.ts'

export async function doctor(runner: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const projects = projectsAround(process.cwd(), runner)
  if (projects.length === 0)
    throw new CliError(`Nothing is connected in this folder. Run "beckon connect ${runner ?? 'RUNNER'}" first.`)
  const items = []
  for (const project of projects)
    items.push({ runner: project.runner, root: project.root, checks: await examine(project, realPath(process.cwd())) })
  const ok = items.every(({ checks }) => checks.every(({ problem }) => problem === null))
  if (!ok) process.exitCode = EXIT.failed
  if (json) return printJson({ ok, items })
  for (const { runner, root, checks } of items) {
    console.log(oneLine(`${SETUPS[runner].title} in ${root}`))
    for (const { name, problem } of checks)
      console.log(oneLine(problem ? `  FAIL  ${name}: ${problem}` : `  ok    ${name}`))
  }
}
