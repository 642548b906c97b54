import { json } from 'node:stream/consumers'
import { type Command, Option } from 'commander'
import { TRIGGERS } from '../../contract/skills.ts'
import type { Activation } from '../../runner/agents/claude-code/skill.ts'
import { repeated, toJson } from '../flag-values.ts'
import { printJson } from '../output.ts'
import { WAIT_EXIT, withWaitFlags } from '../waiting/flags.ts'

const RUN_HELP = `
It needs an agent's key in BECKON_KEY. Run it in the project's folder.
Exit codes: 0 the skill goes on (for a confirmation: it is approved), ${WAIT_EXIT.denied} declined or incomplete, ${WAIT_EXIT.expired} expired, ${WAIT_EXIT.cancelled} withdrawn.`

function selecting(command: Command): Command {
  return command
    .argument('<dir>', "the skill's folder")
    .addOption(new Option('--trigger <name>', 'the blocks with this trigger').choices(TRIGGERS))
    .option('--phase <name>', 'the on-phase blocks of this phase')
    .option('--id <id>', 'one block')
    .option('--json', 'print JSON')
}

async function activate(): Promise<void> {
  const { activateSkill } = await import('../../runner/agents/claude-code/activate-skill.ts')
  printJson(await activateSkill((await json(process.stdin)) as Activation))
}

export function addSkill(program: Command): void {
  const skill = program.command('skill').description("Check and run an Agent Skill's human interactions")
  skill
    .command('lint')
    .description("List a skill's interactions, and each problem with its line; exits 1 if there is any")
    .argument('<dir>', "the skill's folder")
    .option('--json', 'print {interactions, problems, warnings}, with the JSON Schema of each form')
    .action(async (dir, flags) => (await import('../skills/inspect.ts')).lint(dir, flags))
  selecting(skill.command('options'))
    .description('Print what an agent needs to work out dynamic options: each hint, and the text of each file')
    .action(async (dir, flags) => (await import('../skills/inspect.ts')).showOptionTasks(dir, flags))
  withWaitFlags(selecting(skill.command('run')))
    .description("Put a skill's blocks to a person, wait, and print the answers")
    .option(
      '--options <json>',
      'dynamic options, as {"block.field": ["one", "two"]}; without them, the fallbacks',
      toJson,
    )
    .addOption(new Option('--command <text>', 'the shell command that a confirmation approves').conflicts('action'))
    .option('--action <json>', 'the tool call that a confirmation approves, as {"tool": "name", "args": {}}', toJson)
    .option('--resume <token>', 'from an earlier run, so that its block is not asked again; can be repeated', repeated)
    .option('--to <person>', 'the id or email of who should answer')
    .addHelpText('after', RUN_HELP)
    .action(async (dir, flags) => (await import('../skills/run.ts')).run(dir, flags))
  skill.command('activate', { hidden: true }).description("The hook's step before a skill loads").action(activate)
}
