import { json } from 'node:stream/consumers'
import { type Command, Option } from 'commander'
import { TRIGGERS } from '../../contract/skills.ts'
import type { Activation } from '../hooks/skill.ts'
import { printJson } from '../output.ts'

const RUN_HELP = `
It reads BECKON_URL, and the agent's key from BECKON_KEY.
Exit codes: 0 the skill goes on, or for a confirmation, the action is approved; 5 declined or incomplete; 6 expired.`

function selecting(command: Command): Command {
  return command
    .argument('<dir>', "the skill's folder")
    .addOption(new Option('--trigger <name>', 'the blocks with this trigger').choices(TRIGGERS))
    .option('--phase <name>', 'the on-phase blocks of this phase')
    .option('--id <id>', 'one block')
    .option('--project <dir>', 'the folder that the agent works in (default: this one)')
    .option('--json', 'print JSON')
}

async function activate(): Promise<void> {
  const { activateSkill } = await import('../skills/activate.ts')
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
  selecting(skill.command('run'))
    .description("Put a skill's blocks to a person, wait, and print the answers")
    .option('--options <json>', 'dynamic options, as {"block.field": ["one", "two"]}; without them, the fallbacks')
    .addOption(new Option('--command <text>', 'the shell command that a confirmation approves').conflicts('action'))
    .option('--action <json>', 'the tool call that a confirmation approves, as {"tool": "name", "args": {}}')
    .option('--resume <token...>', 'resume tokens from earlier runs; a block that one is good for is not asked again')
    .option('--context <markdown>', 'what the person should know, such as the work to review')
    .option('--session <name>', 'the run of the agent that this belongs to')
    .option('--to <person>', 'the id or email of who should answer')
    .option('--timeout <seconds>', 'how long the person has for each block (default: a day)')
    .addHelpText('after', RUN_HELP)
    .action(async (dir, flags) => (await import('../skills/run.ts')).run(dir, flags))
  skill.command('activate', { hidden: true }).description("The hook's step before a skill loads").action(activate)
}
