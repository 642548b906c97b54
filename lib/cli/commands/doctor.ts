import { Argument, type Command } from 'commander'
import { RUNNER_NAMES } from '../../runner/agents/names.ts'
import { projectsAround } from '../../runner/projects.ts'
import { CliError, EXIT } from '../../server/host/cli-error.ts'
import { printJson } from '../output.ts'
import { oneLine } from '../table.ts'

async function doctor(runner: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const { examine } = await import('../../runner/connect/doctor.ts')
  const { SETUPS } = await import('../../runner/agents/index.ts')
  const projects = projectsAround(process.cwd(), runner)
  if (projects.length === 0)
    throw new CliError(`Nothing is connected in this folder. Run "beckon connect ${runner ?? 'RUNNER'}" first.`)
  const items = []
  for (const project of projects)
    items.push({ runner: project.runner, root: project.root, checks: await examine(project) })
  const ok = items.every(({ checks }) => checks.every(({ problem }) => problem === null))
  if (!ok) process.exitCode = EXIT.failed
  if (json) return printJson({ ok, items })
  for (const { runner, root, checks } of items) {
    console.log(oneLine(`${SETUPS[runner].title} in ${root}`))
    for (const { name, problem } of checks)
      console.log(oneLine(problem ? `  FAIL  ${name}: ${problem}` : `  ok    ${name}`))
    console.log(`  Not checked, as only the runner knows: ${SETUPS[runner].next}`)
  }
}

export function addDoctor(program: Command): void {
  program
    .command('doctor')
    .description('Prove that the hook installed in this folder blocks')
    .addArgument(new Argument('[runner]', 'by default, every connected one').choices(RUNNER_NAMES))
    .option('--json', 'print JSON')
    .action(doctor)
}
