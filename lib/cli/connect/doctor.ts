import { SETUPS } from '../../runner/agents/setups.ts'
import { examine } from '../../runner/connect/doctor.ts'
import type { Check } from '../../runner/connect/remarks.ts'
import { realPath } from '../../runner/facts/real-path.ts'
import { projectsAround } from '../../runner/projects.ts'
import { CliError, EXIT } from '../../server/host/cli-error.ts'
import { oneLine, printJson } from '../output.ts'

const lineOf = ({ name, problem, skipped }: Check): string =>
  problem ? `  FAIL  ${name}: ${problem}` : skipped ? `  skip  ${name}: ${skipped}` : `  ok    ${name}`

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
    for (const check of checks) console.log(oneLine(lineOf(check)))
  }
}
